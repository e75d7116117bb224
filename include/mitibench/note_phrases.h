/* A journal keeps a note as plain text, so readers tell these kinds of note by a phrase that each holds. */
#ifndef MITIBENCH_NOTE_PHRASES_H
#define MITIBENCH_NOTE_PHRASES_H

/* Information, which weakens no figure. */
#define OTHER_CODE_PHRASE ", and its code differs from that of "
#define SLICES_PHRASE " only computes, so its configurations took turns in slices"
#define DEFAULT_DEFENCE_PHRASE "spectre_v2=on is the kernel's default defence"

/* Warnings that a conclusion must repeat. */
#define OUTSIDE_CEILING_PHRASE "A ceiling does not cover "
#define NO_EFFECT_PHRASE " was accepted by the kernel, with no effect observed"

#endif
