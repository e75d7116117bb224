/* One setting of the toggles and parameters on one machine. While it is measured, it is also called an arm.
 */
#ifndef MITIBENCH_CONFIGURATION_H
#define MITIBENCH_CONFIGURATION_H

#include "mitibench/kernel_identity.h"
#include "mitibench/machine.h"

enum { MAX_CONFIGURATIONS = 4096, MAX_PLAN_CONFIGURATIONS = 64 };

/* The one toggle whose "on" is the unprotected side, and that changes which CPUs there are. */
#define SMT_TOGGLE "smt"

/* A mechanism starts with this where a build toggle leaves no sure trace in the code. */
#define COMMAND_LINE_ONLY "only the compiler's command line was checked"
/* And with this where no file of the kernel proves a mode. */
#define BOOT_LINE_ONLY "checked on the boot line alone"

/* One toggle in one configuration. */
struct setting {
    const char *name;      /* as it was typed, which may be an alias */
    const char *requested; /* "on", "off", or a boot toggle's mode */
    const char *read_back; /* what was found in a trial; NULL before the first */
    const char *mechanism; /* what "on" does on that machine; for a mode, what the kernel reported */
    bool inherited;        /* the machine is fixed in this state, so it is read back but not set */
};

/* Its texts belong to its session. Configurations of one session need not name the same toggles. */
struct configuration {
    const char *label;
    const char *host;              /* in a fleet; the label then ends in ": HOST". Otherwise NULL */
    const struct machine *machine; /* never NULL */
    VECTOR(struct setting) toggles;
    struct named_texts parameters;
    const struct kernel_identity *kernel; /* that mitibench boots for it; otherwise NULL */
    const char *qemu;                     /* the version that runs its guests; otherwise NULL */

    const char *date; /* as an imported file gives it */
    double seconds;   /* how long its tests ran, or NAN */
    double price;     /* dollars, or NAN */
    int subruns;      /* that were planned to run it */
    bool unfinished;  /* some of its boots are still to come */
};

struct configurations {
    struct configuration *items;
    int count, capacity;
};

/* Two configurations of one session, by their indexes. The cost is that of `other`. */
struct arm_pair {
    int baseline, other;
};

struct arm_pairs {
    struct arm_pair *items;
    int count, capacity;
};

/* NULL when it does not name that toggle. */
struct setting *configuration_setting(const struct configuration *configuration, const char *name);
bool configuration_switches_smt(const struct configuration *configuration);
bool configurations_have_same_parameters(const struct configuration *a, const struct configuration *b);
bool setting_is_unprotected(const struct setting *setting);
/* Whether it asks for something other than "on" and "off". */
bool setting_is_mode(const struct setting *setting);
/* The form that the journal and the report share. Returns a new reference. */
json_t *configuration_to_json(const struct configuration *configuration);

#endif
