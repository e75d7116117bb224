/* What the files of this folder share. */
#ifndef MITIBENCH_HOST_INTERNAL_H
#define MITIBENCH_HOST_INTERNAL_H

#include "mitibench/text.h"
#include "mitibench/toggle.h"

#define CPU_FOLDER "/sys/devices/system/cpu"
#define ARM64 "aarch64"

/* Fills the CPU's name, microcode, flags and the hypervisor. */
void processor_describe(struct arena *arena, const char *root, struct machine *machine);
/* Fills FACT_CPU_FLAGS and FACT_PTI from the kernel's whole list of flags. */
void processor_take_flags(struct arena *arena, const char *flags, struct machine *machine);
/* Some distributions' kernels run PTI without its flag; call this once the vulnerabilities are read. */
void processor_confirm_pti(struct machine *machine);
/* Also true when the architecture is unknown. */
bool processor_is_x86(const struct machine *machine);

/* `status` is the text of a /proc status file, or NULL. */
struct controls controls_parse_status(const char *status);
/* PR_GET_SPECULATION_CTRL's answer for one of the first three controls, or minus errno. */
int controls_get_speculation(enum control control);

/* The bits of that answer, named here because older headers lack some. */
enum {
    SPECULATION_SWITCHABLE = 1,
    SPECULATION_ENABLE = 2,
    SPECULATION_DISABLE = 4,
    SPECULATION_FORCE_DISABLE = 8,
    SPECULATION_DISABLE_NOEXEC = 16,
};

/* Whether `typed` is `name`, in any letter case and with '-' and '_' alike. */
bool toggle_name_is(const char *typed, const char *name);

/* NULL where arm64 has no parameter for it. */
const char *toggle_arm64_setting(const struct toggle *toggle);

struct reading {
    enum switch_state now;
    const char *state; /* NULL where "on", "off" or "unknown" says it all */
};

/* toggle_state(), with the words for a state that is not plainly on or off. */
struct reading toggle_read(struct arena *arena, const struct toggle *toggle, const struct machine *machine);

#endif
