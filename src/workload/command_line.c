/* Splits a command line as a POSIX shell would, or hands it to one, and fills in its placeholders. */
#include "mitibench/command_line.h"

#include "mitibench/regex.h"

#include <string.h>

static const char NAME_CHARACTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
static const char OPERATORS[] = "|&;<>()`\n";
/* Reserved words, and the built-in commands that no system has as programs. */
static const char SHELL_WORDS[] =
    "! { } . : alias break case cd command continue do done elif else esac eval "
    "exec exit export fi for getopts hash if read readonly return set shift "
    "source then times trap type ulimit umask unalias unset until wait while";

/* The length of a "{name}" at the start of the text, or 0. */
static size_t placeholder_length(const char *text)
{
    const size_t length = *text == '{' ? strspn(text + 1, NAME_CHARACTERS) : 0;
    return length && text[1 + length] == '}' ? length + 2 : 0;
}

static const char *placeholder_name(struct arena *arena, const char *text)
{
    const size_t length = placeholder_length(text);
    return length ? arena_copy_bytes(arena, text + 1, length - 2) : NULL;
}

static bool is_shell_variable(const char *text, const char *brace)
{
    return brace > text && brace[-1] == '$';
}

/* NULL unless the placeholder of one of the values stands `at` that place of the text. */
static const char *value_at(struct arena *arena, const char *text, const char *at,
                            const struct named_texts *values)
{
    const char *name = is_shell_variable(text, at) ? NULL : placeholder_name(arena, at);
    return name ? named_get(values, name) : NULL;
}

void placeholders_list(struct arena *arena, const char *text, struct strings *names)
{
    for (const char *at = text; at && *at; at++)
        if (placeholder_length(at) && !is_shell_variable(text, at))
            strings_add_once(arena, names, placeholder_name(arena, at));
}

bool placeholders_include(const char *text, const char *name)
{
    struct arena scratch = {0};
    struct strings names = {0};
    placeholders_list(&scratch, text, &names);
    const bool is_included = strings_find(&names, name) >= 0;
    arena_free(&scratch);
    return is_included;
}

const char *placeholders_fill(struct arena *arena, const char *text, const struct named_texts *values)
{
    struct strings pieces = {0};
    const char *rest = text;
    for (const char *at = text; *at; at++) {
        const char *value = value_at(arena, text, at, values);
        if (!value)
            continue;
        strings_add(arena, &pieces, arena_copy_bytes(arena, rest, (size_t)(at - rest)));
        strings_add(arena, &pieces, value);
        rest = at + placeholder_length(at);
    }
    strings_add(arena, &pieces, rest);
    return strings_join(arena, &pieces, "");
}

/* A line that is being cut into words. */
struct splitter {
    struct arena *arena;
    struct strings words;
    struct strings pieces;     /* of the present word; it has begun if there is any, even an empty one */
    const char *operators;     /* the characters that end a word and are no part of one */
    char quote;                /* that is open, or 0 */
    bool is_after_output;      /* the next word is where output goes */
    bool has_bash_redirection; /* &>, which another shell reads as two commands */
    bool has_syntax;           /* that only a shell can carry out */
};

static void add_bytes(struct splitter *splitter, const char *bytes, size_t length)
{
    strings_add(splitter->arena, &splitter->pieces, arena_copy_bytes(splitter->arena, bytes, length));
}

static void end_word(struct splitter *splitter)
{
    if (!splitter->pieces.count)
        return;
    if (!splitter->is_after_output)
        strings_add(splitter->arena, &splitter->words, strings_join(splitter->arena, &splitter->pieces, ""));
    splitter->is_after_output = false;
    splitter->pieces.count = 0;
}

/* This and the next return how many bytes they took. */
static size_t split_escape(struct splitter *splitter, const char *at)
{
    const bool keeps_backslash = splitter->quote && !strchr("$`\"\\\n", at[1]);
    if (keeps_backslash)
        add_bytes(splitter, at, 2);
    else if (at[1] != '\n')
        add_bytes(splitter, at + 1, 1);
    return 2;
}

static size_t split_character(struct splitter *splitter, const char *at)
{
    if (*at == splitter->quote) {
        splitter->quote = 0;
    } else if (splitter->quote == '\'') {
        add_bytes(splitter, at, 1);
    } else if (*at == '\\' && at[1]) {
        return split_escape(splitter, at);
    } else if (splitter->quote) {
        splitter->has_syntax = splitter->has_syntax || strchr("$`", *at);
        add_bytes(splitter, at, 1);
    } else if (strchr("'\"", *at)) {
        splitter->quote = *at;
        add_bytes(splitter, at, 0);
    } else if (strchr(" \t", *at) || strchr(splitter->operators, *at)) {
        splitter->has_syntax = splitter->has_syntax || strchr(splitter->operators, *at);
        end_word(splitter);
        splitter->has_bash_redirection = splitter->has_bash_redirection || text_starts(at, "&>");
        splitter->is_after_output = splitter->is_after_output || *at == '>';
    } else {
        const bool is_special_first = !splitter->pieces.count && strchr("#~", *at);
        splitter->has_syntax = splitter->has_syntax || is_special_first || strchr("$*?[", *at);
        add_bytes(splitter, at, 1);
    }
    return 1;
}

static bool starts_as_shell(struct arena *arena, const char *line)
{
    static struct regex *assignment;
    const char *first = line + strspn(line, " \t");
    return text_has_word(SHELL_WORDS, arena_copy_bytes(arena, first, strcspn(first, " \t"))) ||
           regex_matches(regex_fixed(&assignment, "\\A[a-z_]\\w*="), first);
}

static struct splitter split(struct arena *arena, const char *line, const struct named_texts *values,
                             const char *operators)
{
    struct splitter splitter = {
        .arena = arena, .operators = operators, .has_syntax = starts_as_shell(arena, line)};
    for (const char *at = line; *at;) {
        const char *value = value_at(arena, line, at, values);
        if (value && *value)
            strings_add(arena, &splitter.pieces, value);
        at += value ? placeholder_length(at) : split_character(&splitter, at);
    }
    end_word(&splitter);
    return splitter;
}

bool command_line_needs_shell(const char *line)
{
    struct arena scratch = {0};
    const bool has_syntax = split(&scratch, line, &(struct named_texts){0}, OPERATORS).has_syntax;
    arena_free(&scratch);
    return has_syntax;
}

struct strings command_line_operands(struct arena *arena, const char *line, const struct named_texts *values)
{
    return split(arena, line, values, OPERATORS).words;
}

struct strings command_line_flags(struct arena *arena, const char *flags)
{
    return split(arena, flags, &(struct named_texts){0}, "\n").words;
}

/* Where a place in a script lies, which decides how a variable is quoted there. */
enum place { PLACE_BARE, PLACE_BACKQUOTED, PLACE_SINGLE, PLACE_DOUBLE, PLACE_ARITHMETIC };

/* A line that is being made into a script. The values go into shell variables, so that even a place that is
 * misjudged cannot turn one into syntax. */
struct script {
    struct arena *arena;
    VECTOR(enum place) places; /* those that are open, the innermost last */
    struct strings assignments, pieces;
    bool has_here_document;
};

static enum place present_place(const struct script *script)
{
    return script->places.count ? script->places.items[script->places.count - 1] : PLACE_BARE;
}

static void enter(struct script *script, enum place place)
{
    *VECTOR_ADD(script->arena, script->places) = place;
}

static void leave(struct script *script)
{
    script->places.count = int_max(script->places.count - 1, 0);
}

static void follow_unquoted(struct script *script, const char *at)
{
    const enum place place = present_place(script);
    if (*at == '\'')
        enter(script, PLACE_SINGLE);
    else if (*at == '"')
        enter(script, PLACE_DOUBLE);
    else if (*at == '(')
        enter(script, place == PLACE_ARITHMETIC ? PLACE_ARITHMETIC : PLACE_BARE);
    else if (*at == ')')
        leave(script);
    else if (text_starts(at, "<<") && place != PLACE_ARITHMETIC)
        script->has_here_document = true;
}

/* Follows the quotes and brackets at one place of the line, and returns how many bytes to copy. */
static size_t follow(struct script *script, const char *line, const char *at)
{
    const enum place place = present_place(script);
    if (place == PLACE_SINGLE) {
        if (*at == '\'')
            leave(script);
        return 1;
    }
    if (*at == '\\' && at[1])
        return 2;
    if (text_starts(at, "$((")) {
        enter(script, PLACE_ARITHMETIC);
        return 2;
    }
    if (text_starts(at, "$(")) {
        enter(script, PLACE_BARE);
        return 2;
    }
    if (*at == '#' && place == PLACE_BARE && (at == line || strchr(" \t\n;&|", at[-1])))
        return strcspn(at, "\n");
    if ((*at == '`' && place == PLACE_BACKQUOTED) || (*at == '"' && place == PLACE_DOUBLE))
        leave(script);
    else if (*at == '`')
        enter(script, PLACE_BACKQUOTED);
    else if (place != PLACE_DOUBLE)
        follow_unquoted(script, at);
    return 1;
}

static bool add_reference(struct script *script, const char *name, const char *value, struct error *err)
{
    static const char *const forms[] = {[PLACE_BARE] = "${@:+\"$@\"}",
                                        [PLACE_BACKQUOTED] = "${@:+\"$@\"}",
                                        [PLACE_SINGLE] = "'\"${@}\"'",
                                        [PLACE_DOUBLE] = "${@}",
                                        [PLACE_ARITHMETIC] = "${@}"};
    static struct regex *whole_number;
    struct arena *arena = script->arena;
    const enum place place = present_place(script);
    if (script->has_here_document)
        return error_refuse(err, "{%s} cannot stand after a here-document's <<; write that text with printf",
                            name);
    if (place == PLACE_ARITHMETIC && !regex_matches(regex_fixed(&whole_number, "\\A-?\\d+\\z"), value))
        return error_refuse(err, "{%s} stands in $(( )), so it takes whole numbers only", name);
    const char *variable = arena_printf(arena, "mitibench_%d", script->assignments.count + 1);
    strings_add(arena, &script->assignments,
                arena_printf(arena, "%s=%s; ", variable, text_shell_quote(arena, value)));
    strings_add(arena, &script->pieces, text_replace(arena, forms[place], "@", variable));
    return true;
}

static const char *make_script(struct arena *arena, const char *line, const struct named_texts *values,
                               struct error *err)
{
    struct script script = {.arena = arena};
    for (const char *at = line; *at;) {
        const char *value = value_at(arena, line, at, values);
        if (value && !add_reference(&script, placeholder_name(arena, at), value, err))
            return NULL;
        const size_t length = value ? placeholder_length(at) : follow(&script, line, at);
        if (!value)
            strings_add(arena, &script.pieces, arena_copy_bytes(arena, at, length));
        at += length;
    }
    return arena_printf(arena, "%s%s", strings_join(arena, &script.assignments, ""),
                        strings_join(arena, &script.pieces, ""));
}

bool command_line_parse(struct arena *arena, const char *line, const struct named_texts *values,
                        struct strings *words, struct error *err)
{
    const struct splitter splitter = split(arena, line, values, OPERATORS);
    if (!splitter.has_syntax) {
        *words = splitter.words;
        if (splitter.quote)
            return error_refuse(err, "a %c is never closed in: %s", splitter.quote, line);
        return words->count || error_refuse(err, "there is no program in the command '%s'", line);
    }
    if (splitter.has_bash_redirection)
        return error_refuse(err, "sh may read &> as the start of a background job; write >FILE 2>&1 in: %s",
                            line);
    const char *script = make_script(arena, line, values, err);
    *words = text_words(arena, "sh -c");
    strings_add(arena, words, script);
    return script != NULL;
}

/* Placeholders stay outside the quotes, so that an empty value can leave its word out. */
static const char *quote_word(struct arena *arena, const char *word)
{
    struct strings pieces = {0};
    const char *rest = word;
    for (const char *at = word; *at; at++) {
        const size_t length = placeholder_length(at);
        if (!length)
            continue;
        if (at > rest)
            strings_add(arena, &pieces,
                        text_shell_quote(arena, arena_copy_bytes(arena, rest, (size_t)(at - rest))));
        strings_add(arena, &pieces, arena_copy_bytes(arena, at, length));
        rest = at + length;
    }
    if (*rest || !pieces.count)
        strings_add(arena, &pieces, text_shell_quote(arena, rest));
    return strings_join(arena, &pieces, "");
}

const char *command_line_of_words(struct arena *arena, const struct strings *words)
{
    struct strings quoted = {0};
    EACH (word, *words)
        strings_add(arena, &quoted, quote_word(arena, *word));
    const char *line = strings_join(arena, &quoted, " ");
    return starts_as_shell(arena, line) ? arena_printf(arena, "''%s", line) : line;
}
