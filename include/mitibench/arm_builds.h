/* The builds that a workload's arms run, and the proof that each has what it was asked for. */
#ifndef MITIBENCH_ARM_BUILDS_H
#define MITIBENCH_ARM_BUILDS_H

#include "mitibench/hardening.h"
#include "mitibench/steps.h"

struct arm_build {
    struct compiler compiler;
    const char *flags;   /* with the compiler's identity, as one text */
    const char *request; /* equal for arms that share a build */
    struct build *build; /* NULL if it failed */
    struct error failure;
    bool is_verified;
    struct named_texts
        findings; /* for each build toggle, what the code showed; complete once it is verified */
};

/* A zeroed one is empty. Its texts belong to the arena that it was made in. */
struct arm_builds {
    const struct configurations *configurations;
    struct arm_build *arms; /* one for each of them; NULL without a build */
    double seconds;         /* that making them took */
    struct strings notes;   /* for the reader */
    int watch_fd;           /* sees which binaries a trial opens; 0 while none is watched */
};

/* arm_builds.c */
/* The compiler that a recipe takes in a configuration. */
bool arm_builds_compiler(struct arena *arena, const struct step_context *context, struct compiler *compiler,
                         struct error *err);
/* The folder that is copied; NULL where the cache for its prepared inputs is missing. */
const char *arm_builds_source(struct arena *arena, const struct step_context *context, struct error *err);
/* Gives each context its build. An arm whose build fails keeps the cause, and the others go on. */
enum outcome arm_builds_make(struct arena *arena, struct arm_builds *builds, struct step_context *contexts,
                             int layouts);
void arm_builds_close(struct arm_builds *builds);

/* arm_builds_check.c. Around an arm's first trial; each does nothing for one that is verified. */
bool arm_builds_watch(struct arm_builds *builds, int arm, struct error *err);
/* Reads back the binaries that the trial has opened. */
bool arm_builds_verify(struct arena *arena, struct arm_builds *builds, int arm, struct error *err);
void arm_builds_unwatch(struct arm_builds *builds);

#endif
