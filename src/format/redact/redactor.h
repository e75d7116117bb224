/* Takes host names, user names, private folders and secrets out of single texts. */
#ifndef MITIBENCH_REDACTOR_H
#define MITIBENCH_REDACTOR_H

#include "host_names.h"

#define HIDDEN_FOLDER "/path/to"

struct redactor {
    struct arena arena; /* of every text that it returns */
    struct host_names hosts;
    struct word_node *words[256]; /* what is to be replaced, as a trie for each first byte */
    int found_words;              /* how many of those are secrets and user names */
    struct strings secret_parameters;
    bool has_found; /* a secret, home or user name in some text */
    /* For redact_distinct(). */
    json_t *shown_by_original, *original_by_shown, *repeats;
};

/* It starts with this machine's name, users and homes. Release it with redactor_free(). */
struct redactor *redactor_new(const char *history_folder);
void redactor_free(struct redactor *redactor);
/* Each takes NULL too. */
void redactor_add_host(struct redactor *redactor, const char *host);
void redactor_add_working_folder(struct redactor *redactor, const char *folder);
/* Hides the folder of an absolute path wherever it stands. Add the working folders first, since a path in
 * one of those or in a home needs no more. */
void redactor_add_folder_of(struct redactor *redactor, const char *path);
/* Hides the host names and network addresses among a kernel's parameters. It does not take NULL. */
void redactor_add_boot_args(struct redactor *redactor, const char *text);
/* Forgets the texts that it has given out, and keeps the secrets and user names that it found in them. */
void redactor_restart(struct redactor *redactor);

/* NULL stays NULL. */
const char *redact_text(struct redactor *redactor, const char *text);
/* The same, but texts that differ stay different, by a number if need be. A host's name is left where it is
 * part of `workload`, which may be NULL: the title "nginx" says nothing about a host called nginx. */
const char *redact_distinct(struct redactor *redactor, const char *text, const char *workload);
const char *redact_parameter(struct redactor *redactor, const char *name, const char *value);

/* boot_line.c */
const char *redact_boot_line(struct arena *arena, const char *line);
const char *redact_boot_id(struct arena *arena, const char *id);

#endif
