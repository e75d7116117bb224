/* Replaces private words in a text.
 * A secret or user name that one text gives away by its place is a known word from then on, and is also
 * replaced where nothing marks it. */
#include "redactor.h"

#include "secrets.h"

#include "mitibench/file.h"
#include "mitibench/regex.h"

#include <ctype.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* A shorter secret is hidden only beside its name: elsewhere it is more likely an ordinary word or number. */
enum { SHORTEST_KNOWN_SECRET = 6, LONGEST_KNOWN_WORD = 1024, MOST_FOUND_WORDS = 2000 };

enum word_kind {
    WORD_SECRET,
    WORD_HOME,
    WORD_WORKING_FOLDER,
    WORD_OTHER_FOLDER,
    WORD_HOST,
    WORD_USER,
    WORD_KINDS
};

struct word_node {
    char byte;
    bool ends[WORD_KINDS];
    const char *host; /* whose neutral name replaces a WORD_HOST */
    struct word_node *child, *sibling;
};

static struct word_node *add_word(struct redactor *redactor, const char *word, enum word_kind kind)
{
    struct word_node **link = &redactor->words[(unsigned char)*word], *node = NULL;
    for (; *word; word++, link = &node->child) {
        while (*link && (*link)->byte != *word)
            link = &(*link)->sibling;
        if (!*link)
            *link = ARENA_ARRAY(&redactor->arena, struct word_node, 1);
        node = *link;
        node->byte = *word;
    }
    if (node && !node->ends[kind] && (kind == WORD_SECRET || kind == WORD_USER))
        redactor->found_words++;
    if (node)
        node->ends[kind] = true;
    return node;
}

static void add_found_word(struct redactor *redactor, const char *word, enum word_kind kind)
{
    if (redactor->found_words < MOST_FOUND_WORDS && strlen(word) <= LONGEST_KNOWN_WORD)
        add_word(redactor, word, kind);
}

static void add_user(struct redactor *redactor, const char *name)
{
    if (!text_empty(name) && !text_equal(name, "root"))
        add_found_word(redactor, name, WORD_USER);
}

static void add_folder(struct redactor *redactor, const char *folder, enum word_kind kind)
{
    if (!folder || *folder != '/')
        return;
    size_t length = strlen(folder);
    while (length && folder[length - 1] == '/')
        length--;
    add_word(redactor, arena_copy_bytes(&redactor->arena, folder, length), kind);
}

void redactor_add_working_folder(struct redactor *redactor, const char *folder)
{
    add_folder(redactor, folder, WORD_WORKING_FOLDER);
}

static void add_host_spelling(struct redactor *redactor, const char *spelling, const char *host)
{
    if (!*spelling || text_equal(spelling, "localhost"))
        return;
    const char *const cases[] = {spelling, text_lower(&redactor->arena, spelling)};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct word_node *node = add_word(redactor, cases[i], WORD_HOST);
        if (!node->host || text_equal(cases[i], host))
            node->host = host;
    }
}

/* "me@db.example.org" is also known as "db.example.org" and "db". */
void redactor_add_host(struct redactor *redactor, const char *host)
{
    if (!host)
        return;
    struct arena *arena = &redactor->arena;
    host = arena_copy(arena, host);
    const char *at = strrchr(host, '@'), *name = at ? at + 1 : host;
    if (at)
        add_user(redactor, arena_copy_bytes(arena, host, (size_t)(at - host)));
    add_host_spelling(redactor, host, host);
    add_host_spelling(redactor, name, host);
    if (name[strspn(name, "0123456789.")])
        add_host_spelling(redactor, arena_copy_bytes(arena, name, strcspn(name, ".")), host);
}

static void add_account(struct redactor *redactor, const struct passwd *account)
{
    if (!account)
        return;
    add_user(redactor, account->pw_name);
    add_folder(redactor, account->pw_dir, WORD_HOME);
}

/* From the file, since a directory service may take minutes to list its users. */
static void add_local_people(struct redactor *redactor)
{
    enum { FIRST_PERSON = 1000, LAST_PERSON = 60000 };
    FILE *stream = fopen("/etc/passwd", "re");
    if (!stream)
        return;
    for (const struct passwd *account = fgetpwent(stream); account; account = fgetpwent(stream))
        if (account->pw_uid >= FIRST_PERSON && account->pw_uid <= LAST_PERSON)
            add_account(redactor, account);
    fclose(stream);
}

static void forget_texts(struct redactor *redactor)
{
    json_decref(redactor->shown_by_original);
    json_decref(redactor->original_by_shown);
    json_decref(redactor->repeats);
}

void redactor_restart(struct redactor *redactor)
{
    forget_texts(redactor);
    redactor->shown_by_original = json_object();
    redactor->original_by_shown = json_object();
    redactor->repeats = json_object();
}

struct redactor *redactor_new(const char *history_folder)
{
    struct redactor *redactor = memory_resize(NULL, sizeof *redactor);
    *redactor = (struct redactor){0};
    redactor->hosts = host_names_open(&redactor->arena, history_folder);
    redactor_restart(redactor);
    struct utsname names;
    if (uname(&names) == 0)
        redactor_add_host(redactor, names.nodename);
    add_folder(redactor, "/root", WORD_HOME);
    add_folder(redactor, getenv("HOME"), WORD_HOME);
    add_user(redactor, getenv("SUDO_USER"));
    add_account(redactor, getpwuid(getuid()));
    add_local_people(redactor);
    return redactor;
}

void redactor_free(struct redactor *redactor)
{
    if (!redactor)
        return;
    forget_texts(redactor);
    host_names_close(&redactor->hosts);
    arena_free(&redactor->arena);
    free(redactor);
}

/* Other machines' homes are known only by their look. */
static void find_homes(struct redactor *redactor, const char *text)
{
    static struct regex *home;
    regex_fixed(&home,
                "(?:(?:/var|/usr|/export|/nfs)?/(?-i:home\\d*+|Users)/|(?<![^\\s=:'\"])~(?=[a-z]\\w*+/))"
                "([\\w\\x80-\\xff][\\w\\x80-\\xff.@-]*+(?<!\\.)|\\w++)");
    if (!strchr(text, '/'))
        return;
    for (enum regex_outcome outcome = regex_search(home, text, strlen(text), 0); outcome == REGEX_HIT;
         outcome = regex_next(home)) {
        const char *folder = regex_group(&redactor->arena, home, 0);
        redactor->has_found = true;
        if (strlen(folder) <= LONGEST_KNOWN_WORD)
            add_word(redactor, folder, WORD_HOME);
        add_user(redactor, regex_group(&redactor->arena, home, 1));
    }
}

/* In `--password={p}`, the secret is the parameter p. */
static void add_secret(struct redactor *redactor, const char *secret)
{
    static struct regex *placeholder;
    struct arena *arena = &redactor->arena;
    redactor->has_found = true;
    if (regex_matches(regex_fixed(&placeholder, "\\{([\\w-]++)\\}"), secret)) {
        if (redactor->secret_parameters.count < MOST_FOUND_WORDS)
            strings_add_once(arena, &redactor->secret_parameters, regex_group(arena, placeholder, 1));
    } else if (strlen(secret) >= SHORTEST_KNOWN_SECRET || strchr(secret, ' ')) {
        add_found_word(redactor, secret, WORD_SECRET);
    }
}

static void add_marked_secrets(struct redactor *redactor, const char *text, const bool *hidden)
{
    for (size_t start = 0; text[start];) {
        size_t end = start;
        while (hidden[end])
            end++;
        const size_t next = end > start ? end : start + 1;
        while (start < end && strchr("\\'\" ", text[start]))
            start++;
        while (start < end && strchr("\\'\" ", text[end - 1]))
            end--;
        if (start < end)
            add_secret(redactor, arena_copy_bytes(&redactor->arena, text + start, end - start));
        start = next;
    }
}

static bool splits_word(const char *text, size_t at)
{
    return at && isalnum((unsigned char)text[at - 1]) && isalnum((unsigned char)text[at]);
}

/* Also after an option's letter, as in -I/usr/include. */
static bool starts_path(const char *text, size_t at)
{
    return !at || !(isalnum((unsigned char)text[at - 1]) || strchr("._-~", text[at - 1])) ||
           (at >= 2 && text[at - 2] == '-' && (at == 2 || strchr(" '\"=", text[at - 3])));
}

static bool ends_folder(const char *rest)
{
    rest += strspn(rest, ".");
    return !isalnum((unsigned char)*rest) && *rest != '_' && *rest != '-';
}

/* A user may be called "build" or "test", so the word counts only in a path or as a login. */
static bool names_user(const char *text, size_t start, size_t end)
{
    static struct regex *before;
    enum { FARTHEST = 256 };
    const size_t from = start > FARTHEST ? start - FARTHEST : 0;
    regex_fixed(&before, "(?:/\\S*+|(?: -u|user|username)[ =]?)\\z");
    return text[end] == '@' || text[end] == '/' || regex_search(before, text, start, from) != REGEX_MISS;
}

static bool fits(enum word_kind kind, const char *text, size_t start, size_t end)
{
    if (kind == WORD_HOME || kind == WORD_WORKING_FOLDER || kind == WORD_OTHER_FOLDER)
        return starts_path(text, start) && ends_folder(text + end);
    if (kind == WORD_SECRET)
        return true;
    return !splits_word(text, start) && !splits_word(text, end) &&
           (kind == WORD_HOST || names_user(text, start, end));
}

struct match {
    const struct word_node *node; /* NULL when there is none */
    enum word_kind kind;
    size_t end;
};

/* The longest known word at text[start], among the kinds from `first` to `last`. */
static struct match find_word(const struct redactor *redactor, const char *text, size_t start,
                              enum word_kind first, enum word_kind last)
{
    struct match match = {0};
    const struct word_node *node = redactor->words[(unsigned char)text[start]];
    for (size_t at = start; node && text[at]; at++, node = node->child) {
        while (node && node->byte != text[at])
            node = node->sibling;
        if (!node)
            break;
        for (enum word_kind kind = first; kind <= last && match.end <= at; kind++)
            if (node->ends[kind] && fits(kind, text, start, at + 1))
                match = (struct match){node, kind, at + 1};
    }
    return match;
}

/* One flag for each byte, and a false one after them. */
static bool *find_secrets(struct redactor *redactor, struct arena *arena, const char *text)
{
    bool *hidden = arena_alloc(arena, strlen(text) + 1);
    secrets_mark(text, &redactor->secret_parameters, hidden);
    add_marked_secrets(redactor, text, hidden);
    for (size_t at = 0; text[at]; at++) {
        const struct match match = find_word(redactor, text, at, WORD_SECRET, WORD_SECRET);
        for (size_t i = at; i < match.end; i++)
            hidden[i] = true;
    }
    return hidden;
}

static const char *replacement_of(struct redactor *redactor, struct match match, const char *workload)
{
    static const char *const fixed[] = {[WORD_HOME] = "~",
                                        [WORD_WORKING_FOLDER] = ".",
                                        [WORD_OTHER_FOLDER] = HIDDEN_FOLDER,
                                        [WORD_USER] = "USER"};
    if (!match.node)
        return NULL;
    if (match.kind != WORD_HOST)
        return fixed[match.kind];
    if (workload && strcasestr(workload, match.node->host))
        return NULL;
    return host_names_neutral(&redactor->hosts, match.node->host);
}

static const char *redact(struct redactor *redactor, const char *text, const char *workload)
{
    struct arena scratch = {0};
    struct strings pieces = {0};
    find_homes(redactor, text);
    const bool *hidden = find_secrets(redactor, &scratch, text);
    size_t copied = 0;
    for (size_t at = 0; text[at];) {
        const struct match match = find_word(redactor, text, at, WORD_HOME, WORD_USER);
        const char *replacement = hidden[at] ? SECRET_MASK : replacement_of(redactor, match, workload);
        if (!replacement) {
            at++;
            continue;
        }
        strings_add(&scratch, &pieces, arena_copy_bytes(&scratch, text + copied, at - copied));
        strings_add(&scratch, &pieces, replacement);
        if (!hidden[at])
            at = match.end;
        else
            while (hidden[at])
                at++;
        copied = at;
    }
    strings_add(&scratch, &pieces, text + copied);
    const char *redacted = copied ? strings_join(&redactor->arena, &pieces, "") : text;
    arena_free(&scratch);
    return redacted;
}

void redactor_add_folder_of(struct redactor *redactor, const char *path)
{
    /* Every machine has these, and other paths in the session pass through them. */
    static const char common[] =
        "/bin /boot /dev /dev/shm /mnt /opt /srv /tmp /usr /usr/bin /usr/local/bin /usr/src "
        "/var /var/tmp";
    if (!path || *redact(redactor, path, NULL) != '/')
        return;
    char *folder = arena_copy_bytes(&redactor->arena, path, strcspn(path, "{"));
    *strrchr(folder, '/') = '\0';
    if (*folder && !text_has_word(common, folder))
        add_folder(redactor, folder, WORD_OTHER_FOLDER);
}

void redactor_add_boot_args(struct redactor *redactor, const char *text)
{
    static const char host_names[] = "hostname systemd.hostname";
    static const char addresses[] =
        "ip nfsaddrs nfsroot netconsole netroot nameserver BOOTIF ifname rd.route "
        "inst.repo inst.ks url root cifsroot";
    struct arena *arena = &redactor->arena;
    const struct strings parameters = text_words(arena, text);
    EACH (parameter, parameters) {
        const size_t length = strcspn(*parameter, "=");
        if (!(*parameter)[length])
            continue;
        const char *name = arena_copy_bytes(arena, *parameter, length), *value = *parameter + length + 1;
        if (text_has_word(host_names, name) && !strchr(value, '{'))
            redactor_add_host(redactor, value);
        else if (text_has_word(host_names, name) || (text_has_word(addresses, name) && strpbrk(value, ".:{")))
            add_secret(redactor, value);
    }
}

const char *redact_text(struct redactor *redactor, const char *text)
{
    return text ? redact(redactor, text, NULL) : NULL;
}

/* The number goes before the machine of a label `setting: machine`. */
static const char *make_distinct(struct redactor *redactor, const char *original, const char *plain)
{
    const char *colon = strstr(plain, ": "), *tail = colon ? colon : plain + strlen(plain), *shown = plain;
    while (json_object_get(redactor->original_by_shown, shown)) {
        const json_int_t repeats = json_integer_value(json_object_get(redactor->repeats, plain)) + 1;
        json_object_set_new_nocheck(redactor->repeats, plain, json_integer(repeats));
        shown =
            arena_printf(&redactor->arena, "%.*s (%d)%s", (int)(tail - plain), plain, (int)repeats + 1, tail);
    }
    json_object_set_new_nocheck(redactor->original_by_shown, shown, json_string_nocheck(original));
    json_object_set_new_nocheck(redactor->shown_by_original, original, json_string_nocheck(shown));
    return shown;
}

const char *redact_distinct(struct redactor *redactor, const char *text, const char *workload)
{
    if (text_empty(text))
        return text;
    const char *known = json_text(redactor->shown_by_original, text);
    return known ? known : make_distinct(redactor, text, redact(redactor, text, workload));
}

const char *redact_parameter(struct redactor *redactor, const char *name, const char *value)
{
    if (!value || (!secret_is_name(name) && strings_find(&redactor->secret_parameters, name) < 0))
        return redact_distinct(redactor, value, NULL);
    /* The same value may be no secret under another name. */
    const char *key = arena_printf(&redactor->arena, "%s\n%s", SECRET_MASK, value);
    const char *known = json_text(redactor->shown_by_original, key);
    if (known)
        return known;
    add_secret(redactor, value);
    return make_distinct(redactor, key, SECRET_MASK);
}
