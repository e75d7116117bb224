/* The values of a boot toggle beyond on and off, such as spectre_v2=ibrs, and the words of a boot line. */
#ifndef MITIBENCH_BOOT_MODE_H
#define MITIBENCH_BOOT_MODE_H

#include "mitibench/toggle.h"

/* "on", "off" or a mode, as labels spell it; NULL when the toggle has no such value on any architecture.
 * Letter case is ignored, '-' and '_' are alike, and '+' may stand for a mode's comma. */
const char *toggle_value_find(struct arena *arena, const struct toggle *toggle, const char *typed);
/* "off", "on", then its modes. With NULL for the architecture, those of every one. */
struct strings toggle_values(struct arena *arena, const struct toggle *toggle, const char *architecture);
/* The words for the kernel's command line: empty for the kernel's default, and NULL for a mode that the
 * architecture lacks. */
const char *toggle_value_parameter(struct arena *arena, const struct toggle *toggle, const char *value,
                                   const char *architecture);

/* What is known of a mode before any boot. All is empty for "on" and "off". */
struct mode_traits {
    bool may_switch_smt_off;
    bool suits_unaffected_cpu; /* the kernel chooses, or is forced */
    bool is_boot_line_only;    /* no file of the kernel tells it from a neighbouring mode */
    const char *cpu_flag;      /* without which the kernel falls back; NULL when it needs none */
};

struct mode_traits boot_mode_traits(const struct toggle *toggle, const char *mode, const char *architecture);

/* Its texts are static, or belong to the caller's arena or the machine. */
struct mode_reading {
    bool is_in_force;
    const char *reported;  /* what the kernel says, as a phrase with its text in quotes */
    const char *mechanism; /* for a setting: that, after BOOT_LINE_ONLY where it does not prove the mode */
};

struct mode_reading boot_mode_read(struct arena *arena, const struct toggle *toggle, const char *mode,
                                   const struct machine *machine);
/* Whether the machine has that mode, or that side of a machine or boot toggle. */
bool toggle_has_value(const struct toggle *toggle, const char *value, const struct machine *machine);

/* As the kernel splits a line: double quotes keep spaces, and are dropped. Takes NULL. */
struct strings boot_line_words(struct arena *arena, const char *line);
/* What stands before '='. To the kernel, '-' and '_' are alike there, so it has only '_'. */
const char *boot_word_name(struct arena *arena, const char *word);
/* Whether the word sets what the toggle's own parameter does, as nopti does for pti. */
bool boot_word_belongs_to(struct arena *arena, const char *word, const struct toggle *toggle);

#endif
