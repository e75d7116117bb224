/* Reads saved lscpu and grep output. Both are "key: value" lines, among prompts and other text;
 * `lscpu --json` has the same keys. */
#include "internal.h"

#include "mitibench/file.h"
#include "mitibench/host.h"
#include "mitibench/json.h"
#include "mitibench/number.h"
#include "mitibench/regex.h"

#include <limits.h>
#include <string.h>

struct entry {
    const char *key;       /* lower case */
    int indent;            /* bytes before the key */
    int value_column;      /* where the value starts on screen */
    struct strings pieces; /* the value, as lscpu wrapped it; a piece may start with a space */
};

enum { WIDEST_PIECE = 1024 };

struct dump {
    VECTOR(struct entry) entries;
    int wraps, wraps_of_width[WIDEST_PIECE + 1]; /* pieces that go on in another line */
    int cut_width;                               /* 0 when lines were wrapped between words */
};

static void continue_entry(struct arena *arena, struct dump *dump, struct entry *entry, char *line)
{
    const int width = text_width(entry->pieces.items[entry->pieces.count - 1]);
    dump->wraps++;
    dump->wraps_of_width[int_min(width, WIDEST_PIECE)]++;
    const bool starts_with_space = line[entry->value_column] == ' ';
    const char *piece = text_trim(line);
    strings_add(arena, &entry->pieces, starts_with_space ? piece - 1 : piece);
}

static struct entry *start_entry(struct arena *arena, struct dump *dump, char *line, int indent)
{
    /* `echo $f $(cat $f)` puts only a space after the file's name. */
    static struct regex *spaced;
    if (regex_matches(regex_fixed(&spaced,
                                  "\\A\\h*+(?-i:(?:[^\\s:]*/)?[a-z0-9_]++(?=\\h++(?:Not affected|Mitigation|"
                                  "Vulnerable|Processor vulnerable|Unknown|KVM:)))"),
                      line))
        line[regex_end(spaced)] = ':';
    char *colon = strchr(line, ':');
    if (!colon)
        return NULL;
    const char *value = text_trim(colon + 1);
    struct entry *entry = VECTOR_ADD(arena, dump->entries);
    entry->indent = indent;
    entry->value_column = text_width(arena_copy_bytes(arena, line, (size_t)(value - line)));
    *colon = '\0';
    entry->key = text_lower(arena, text_trim(line));
    strings_add(arena, &entry->pieces, value);
    return *value ? entry : NULL;
}

/* lscpu cuts either at a fixed column, even within a word, or between words. In the first case nearly all
 * pieces are equally wide, less a trimmed space. */
static int find_cut_width(const struct dump *dump)
{
    const int *counts = dump->wraps_of_width;
    for (int width = 1; width <= WIDEST_PIECE; width++)
        if (counts[width] && 5 * (counts[width] + counts[width - 1]) >= 4 * dump->wraps)
            return width;
    return 0;
}

/* Without grep's colour codes and the no-break space that French puts before a colon; any line end is LF. */
static char *plain_text(struct arena *arena, const char *text)
{
    char *plain = text_replace(arena, text, "\u00a0", " "), *to = plain;
    const char *from = plain;
    while (*from) {
        if (text_starts(from, "\033[")) {
            from += 2 + strspn(from + 2, "0123456789;");
            if (*from) /* the code's final letter */
                from++;
        } else {
            *to++ = (char)(*from == '\r' ? '\n' : *from);
            from++;
        }
    }
    *to = '\0';
    return plain;
}

static struct dump split_entries(struct arena *arena, const char *text)
{
    struct dump dump = {0};
    struct entry *open = NULL;
    char *rest = plain_text(arena, text);
    for (char *line = text_next_line(&rest); line; line = text_next_line(&rest)) {
        const int indent = (int)strspn(line, " \t");
        if (!line[indent])
            continue;
        if (open && indent >= open->value_column)
            continue_entry(arena, &dump, open, line);
        else
            open = start_entry(arena, &dump, line, indent);
    }
    dump.cut_width = find_cut_width(&dump);
    return dump;
}

/* Newer releases of `lscpu --json` nest their fields. */
static void add_json_entries(struct arena *arena, const json_t *fields, int depth, struct dump *dump)
{
    for (size_t i = 0; i < json_array_size(fields); i++) {
        const json_t *field = json_array_get(fields, i);
        char *key =
            text_lower(arena, text_replace(arena, text_or(json_text(field, "field"), ""), "\u00a0", " "));
        key[strcspn(key, ":")] = '\0';
        struct entry *entry = VECTOR_ADD(arena, dump->entries);
        *entry = (struct entry){.key = text_trim(key), .indent = depth};
        strings_add(arena, &entry->pieces, arena_copy(arena, text_or(json_text(field, "data"), "")));
        add_json_entries(arena, json_object_get(field, "children"), depth + 1, dump);
    }
}

static bool read_entries(struct arena *arena, const char *text, struct dump *dump, struct error *err)
{
    static struct regex *lscpu_json;
    if (!regex_matches(regex_fixed(&lscpu_json, "\\{\\s*+\"lscpu\""), text)) {
        *dump = split_entries(arena, text);
        return true;
    }
    json_t *json = json_parse(text + regex_start(lscpu_json), err);
    if (!json)
        return false;
    *dump = (struct dump){0};
    add_json_entries(arena, json_object_get(json, "lscpu"), 0, dump);
    json_decref(json);
    return true;
}

static const char *join_pieces(struct arena *arena, const struct dump *dump, const struct entry *entry)
{
    struct strings texts = {0};
    EACH (piece, entry->pieces) {
        if (texts.count && **piece != ' ' && text_width(piece[-1]) != dump->cut_width)
            strings_add(arena, &texts, " ");
        strings_add(arena, &texts, *piece);
    }
    return strings_join(arena, &texts, "");
}

/* The kernel's file name, or NULL when the entry is about something else. */
static const char *vulnerability_name(struct arena *arena, const char *key, const char *value,
                                      bool in_section)
{
    static struct regex *labelled, *wording, *file_name;
    const char *name = path_name(key);
    if (regex_matches(regex_fixed(&labelled, "^vuln\\S+ +(.+)|vulnerabilities/(.+)"), key))
        name = text_or(regex_group(arena, labelled, 1), name);
    else if (!in_section &&
             !regex_matches(regex_fixed(&wording, "^(?:KVM: )?(?:Not affected|Mitigation|Vulnerable|"
                                                  "Processor vulnerable|Unknown(?::| \\())"),
                            value))
        return NULL;
    name = text_replace(arena, name, " ", "_");
    /* Output of cat has no names, only the texts' own prefixes. */
    return regex_matches(regex_fixed(&file_name, "^(?!(?:kvm|mitigation|vulnerable)$)[a-z0-9_]{1,64}$"), name)
               ? name
               : NULL;
}

static void set_fact(struct arena *arena, enum fact fact, const char *value, struct machine *machine)
{
    long long count;
    const bool is_count = number_parse_integer(value, &count) && count > 0;
    if (fact == FACT_CPU_FLAGS) {
        processor_take_flags(arena, text_lower(arena, value), machine);
    } else if (fact == FACT_SMT) {
        if (is_count) /* of threads in a core */
            machine->facts[fact] = count > 1 ? "on" : "off";
    } else if (fact != FACT_CPUS || is_count) {
        machine->facts[fact] = value;
    }
}

/* Of a list such as "0-3,8"; 0 for any other text. */
static int count_cpus(struct arena *arena, const char *list)
{
    static struct regex *range;
    const struct strings ranges = text_split(arena, list, ",");
    int count = 0;
    EACH (text, ranges) {
        long long first, last;
        if (!regex_matches(regex_fixed(&range, "\\A(\\d{1,4})(?:-(\\d{1,4}))?\\z"), *text) ||
            !number_parse_integer(regex_group(arena, range, 1), &first) ||
            !number_parse_integer(text_or(regex_group(arena, range, 2), *text), &last) || last < first)
            return 0;
        count += (int)(last - first + 1);
    }
    return count;
}

/* A machine with two kinds of cores lists a model for each. */
static void add_model(struct arena *arena, const char *model, struct machine *machine)
{
    enum { MOST_MODELS = 8 };
    struct strings models = text_split(arena, machine->facts[FACT_CPU], " + ");
    if (models.count >= MOST_MODELS || text_equal(model, "-") || text_equal(model, machine->facts[FACT_CPU]))
        return;
    strings_add_once(arena, &models, model);
    machine->facts[FACT_CPU] = strings_join(arena, &models, " + ");
}

static void take_fact(struct arena *arena, const char *key, const char *value, struct machine *machine)
{
    static struct {
        enum fact fact;
        const char *pattern;
        struct regex *compiled;
    } labels[] = {
        {FACT_ARCHITECTURE, "^(?:architecture|architektur|arquitectura)$", NULL},
        {FACT_CPU, "^(?:model name|nom de modèle|modellname|nombre del modelo)$", NULL},
        {FACT_CPUS, "^(?:cpu|processeur)\\(s\\)$", NULL},
        {FACT_SMT, "^(?:thread|hilo)\\(s\\) ", NULL},
        {FACT_HYPERVISOR, "^(?!vuln).*h[yi]pervis", NULL},
        {FACT_MICROCODE, "^microcode(?: version)?$", NULL},
        {FACT_CPU_FLAGS, "^(?:flags|drape?aux|markierungen|indicadores)$", NULL},
    };
    static struct regex *online;
    if (regex_matches(
            regex_fixed(&online, "^on-line cpu.*list$|^liste? .*(?:en ligne|online-cpu)|^lista .*en línea"),
            key) &&
        count_cpus(arena, value))
        machine->facts[FACT_CPUS] = arena_printf(arena, "%d", count_cpus(arena, value));
    for (int i = 0; i < COUNT_OF(labels); i++) {
        const enum fact fact = labels[i].fact;
        if (!regex_matches(regex_fixed(&labels[i].compiled, labels[i].pattern), key))
            continue;
        if (!machine->facts[fact])
            set_fact(arena, fact, value, machine);
        else if (fact == FACT_CPU)
            add_model(arena, value, machine);
    }
}

/* lscpu and sysfs punctuate the same text differently. */
static const char *without_punctuation(struct arena *arena, const char *text)
{
    return text_replace(arena, text_replace(arena, text, ":", ""), ";", "");
}

static bool take_entries(struct arena *arena, const struct dump *dump, struct machine *machine,
                         struct error *err)
{
    enum { MOST_VULNERABILITIES = 256 };
    int section_indent = INT_MAX; /* of the "Vulnerabilities:" heading, while under it */
    EACH (entry, dump->entries) {
        const char *value = join_pieces(arena, dump, entry);
        if (entry->indent <= section_indent)
            section_indent = !*value && text_starts(entry->key, "vuln") ? entry->indent : INT_MAX;
        if (!*value)
            continue;
        const char *name = vulnerability_name(arena, entry->key, value, entry->indent > section_indent);
        if (!name) {
            take_fact(arena, entry->key, value, machine);
            continue;
        }
        const char *earlier = named_get(&machine->vulnerabilities, name);
        if (earlier && !text_equal(without_punctuation(arena, earlier), without_punctuation(arena, value)))
            return error_fail(
                err, "%s is given twice, with different states; save each dump in a file of its own", name);
        if (machine->vulnerabilities.count == MOST_VULNERABILITIES)
            return error_fail(err, "more than %d vulnerabilities; save one machine's dump alone",
                              MOST_VULNERABILITIES);
        named_set(arena, &machine->vulnerabilities, name, value);
    }
    return true;
}

bool host_read_dump(struct arena *arena, const char *path, struct machine *machine, struct error *err)
{
    const char *text = file_read_text(arena, path, MIB, err);
    if (!text)
        return false;
    struct dump dump;
    struct machine read = {0};
    if (!read_entries(arena, text, &dump, err) || !take_entries(arena, &dump, &read, err))
        return error_prefix(err, "%s", path);
    if (!read.vulnerabilities.count && !read.facts[FACT_CPU] && !read.facts[FACT_CPU_FLAGS])
        return error_fail(err,
                          "%s names no CPU and no vulnerability; save the output of lscpu, or of "
                          "grep . " CPU_FOLDER "/vulnerabilities/*",
                          path);
    processor_confirm_pti(&read);
    *machine = read;
    return true;
}
