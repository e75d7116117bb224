/* What mitigations were measured to cost the built-in loops, and what follows for another program's events.
 */
#ifndef MITIBENCH_CALIBRATION_H
#define MITIBENCH_CALIBRATION_H

#include "mitibench/history.h"
#include "mitibench/toggle.h"

enum calibration_loop {
    LOOP_CALL,
    LOOP_CALL_HEAVY,
    LOOP_SWITCH,
    LOOP_SWITCH_HEAVY,
    LOOP_KERNEL_CODE,
    CALIBRATION_LOOPS
};

/* Nanoseconds an iteration of one loop. All are NAN while the history lacks it. */
struct loop_price {
    double cost, low, high; /* of the mitigation, with its interval */
    double whole;           /* of the iteration, with the mitigation on */
    bool is_confirmed;      /* as a cost, or as no difference */
};

/* One toggle, or several that were switched as one. */
struct calibration {
    struct strings toggles;
    struct loop_price prices[CALIBRATION_LOOPS];
    int session; /* the number of the newest that they came from */
};

struct calibrations {
    struct calibration *items;
    int count, capacity;
    bool is_emulated; /* they are an emulator's, and so are the figures that they serve */
};

/* From the sessions, measured or imported, of machines with this CPU, microcode, kernel and mitigation state.
 * It reads journals, so call it once. A history that is NULL or unreadable gives none. */
struct calibrations calibrations_load(struct arena *arena, const struct history *history,
                                      const struct machine *machine, bool is_emulated);
/* `names` are toggles, joined by '+' in any order. NULL when there is none. */
const struct calibration *calibrations_find(const struct calibrations *calibrations, const char *names);
/* Whether the kernels of two machines report the same mitigations. */
bool machines_mitigate_alike(const struct machine *a, const struct machine *b);

/* What a mitigation charges for. */
enum charge {
    CHARGE_NONE,
    CHARGE_CALLS,
    CHARGE_ENTRIES, /* system calls, faults and interrupts */
    CHARGE_SWITCHES,
    CHARGE_PROCESS_SWITCHES,
    CHARGE_KERNEL_TIME, /* entries, switches and the kernel's code between them */
};

/* Their number in the activity; NAN where it is unknown, or the charge is not by the event. */
double charge_events(enum charge charge, const struct activity *activity);

/* CPU time that a mitigation takes. Without one, both ends are NAN and `why_unavailable` has the remedy. */
struct priced_time {
    double low_seconds, high_seconds;
    const char *why_unavailable;
    int session; /* of the calibration */
};

/* What the toggles `names` cost in `activity`, which may be NULL. */
struct priced_time calibrations_price(struct arena *arena, const struct calibrations *calibrations,
                                      const char *names, enum charge charge, const struct activity *activity);
/* The tight loop of a charge; its heavy one is the next. */
enum calibration_loop charge_light_loop(enum charge charge);
const char *calibration_loop_name(enum calibration_loop loop);

#endif
