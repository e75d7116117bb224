/* Marks the secrets in a text.
 * Where the end of a value is in doubt, too much is hidden rather than too little. */
#include "secrets.h"

#include "mitibench/regex.h"

#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-"
#define QUOTING "\\'\""

bool secret_is_name(const char *name)
{
    static struct regex *secret, *harmless;
    regex_fixed(&secret, "passw(?:or)?d|passphrase|secret|credential|authorization|(?<![a-z])pw(?![a-z])|"
                         "(?:token|key|(?<!by)pass|pwd|auth|cookie)(?!(?-i:[a-z]))");
    regex_fixed(
        &harmless,
        "(?:size|length|count|bits|-stdin|--preserve-credentials)\\z|\\A--no-|\\A(?-i:(?:OLD)?PWD)\\z");
    return regex_matches(secret, name) && !regex_matches(harmless, name);
}

static void mark(bool *hidden, size_t start, size_t end)
{
    for (size_t i = start; i < end; i++)
        hidden[i] = true;
}

/* The closing quote, which is the first `length` bytes of `quote`; else the end of the text. */
static const char *find_closing(const char *text, const char *quote, size_t length)
{
    while (*text) {
        if (length == 1 && *quote == '\'' && text_starts(text, "'\\''"))
            text += strlen("'\\''");
        else if (strncmp(text, quote, length) == 0)
            break;
        else if (*quote == '"' && text[0] == '\\' && text[1])
            text += 2;
        else
            text++;
    }
    return text;
}

/* Punctuation ends a value only before a space or the next NAME=, since a password may hold it too. */
static const char *find_word_end(const char *text)
{
    for (; *text && !strchr(" \t\n", *text); text++) {
        if (text[0] == '\\' && text[1] == ' ')
            text++;
        else if (!text[strspn(text, "'\"`")] || (strchr(":;'\"`", *text) && text[1] == ' ') ||
                 (strchr(",;&", *text) && text[1 + strspn(text + 1, NAME_CHARACTERS)] == '='))
            break;
    }
    return text;
}

/* Whether the quote at text[at] opens the script of `sh -c`. */
static bool opens_script(const char *text, size_t at)
{
    static struct regex *option;
    enum { LONGEST = 8 };
    const size_t from = at > LONGEST ? at - LONGEST : 0;
    return regex_search(regex_fixed(&option, " -[a-z]*c \\z"), text, at, from) == REGEX_HIT;
}

/* Of the value at text[value], whose name starts at text[name]. */
static size_t find_value_end(const char *text, size_t name, size_t value)
{
    const char *start = text + value;
    const size_t quoting = strspn(start, QUOTING);
    const char *end = find_word_end(start);
    if (quoting && !(quoting == 1 && *start == '\\')) {
        end = find_closing(start + quoting, start, quoting);
        end = *end ? find_word_end(end + quoting) : end;
    }
    while (text[name] == '-' && *end == ',') /* only a label lists several NAME=VALUE */
        end = find_word_end(end + 1);
    if (name && strchr("'\"", text[name - 1]) && !opens_script(text, name - 1)) {
        /* '--password=two words' */
        const char *closing = find_closing(start, text + name - 1, 1);
        end = closing > end ? closing : end;
    }
    return (size_t)(end - text);
}

/* The length of what separates a name from its value, as in NAME=V, --name V, X-Name: V and "name": V; else
 * 0. */
static size_t measure_separator(const char *text, size_t name, size_t end)
{
    const char *after = text + end;
    if (*after == '=')
        return 1;
    const size_t spaces = strspn(after, " \t");
    if (spaces && after[spaces] == '=')
        return spaces + 1 + strspn(after + spaces + 1, " \t");
    if (text[name] == '-' && !text_starts(after + spaces, "--"))
        return spaces;
    /* Unquoted, "Pass: 2" is an option in a test's description. */
    const size_t quoting = strspn(after, QUOTING);
    const bool is_quoted = name && strchr("'\"", text[name - 1]);
    if (after[quoting] == ':' && (is_quoted || end - name > strlen("token")))
        return quoting + 1 + strspn(after + quoting + 1, " \t");
    return 0;
}

static void mark_named(const char *text, const struct strings *more_names, bool *hidden)
{
    struct arena scratch = {0};
    for (size_t at = 0; text[at];) {
        const size_t length = strspn(text + at, NAME_CHARACTERS);
        const size_t separator = length ? measure_separator(text, at, at + length) : 0;
        const char *name = separator ? arena_copy_bytes(&scratch, text + at, length) : NULL;
        if (name && (secret_is_name(name) || strings_find(more_names, name) >= 0)) {
            const size_t value = at + length + separator;
            at = find_value_end(text, at, value);
            const bool starts_counter = at == value + 1 && text[value] == '0'; /* pass=0 */
            if (!starts_counter)
                mark(hidden, value, at);
        } else {
            at += length ? length : 1;
        }
    }
    arena_free(&scratch);
}

#define VALUE "(?:'[^']*+'?|\"[^\"]*+\"?|[^\\s'\"])(?:\\S*[^\\s'\"])?"
#define LATER_OPTION "\\b[^|;&\\n]{0,400}? '?"

/* Secrets that are known by their place. Each pattern matches just what is to be hidden. */
static void mark_unnamed(const char *text, bool *hidden)
{
    static struct {
        const char *sign; /* spares most texts the search */
        const char *pattern;
        struct regex *compiled;
    } rules[] = {
        {"@", "://\\K(?:[^\\s/:@]*+:\\S*|[^\\s/]+)(?=@)", NULL},
        /* No host follows the @ that closes a template's `:@PORT@;`. */
        {"@", "(?<![\\w:/.-])[\\w.-]++:(?!//)\\K\\S+(?=@(?!;))", NULL},
        {" ", "\\b(?:bearer|authorization: *+(?:basic|token)) ++\\K[\\w.~+/=-]++", NULL},
        {" -", " (?-i:-u|--user|--proxy-user)[ =]?(?:'[^\\s:']*+:\\K[^']++|[\\w.@-]*+:\\K" VALUE ")", NULL},
        {"-p", "\\b(?:mysql|mariadb)[\\w-]*+" LATER_OPTION "(?-i:-p)\\K" VALUE, NULL},
        {"-p", "\\bsshpass -p *+\\K" VALUE, NULL},
        {"-a", "\\b(?:redis|valkey)-(?:cli|benchmark)" LATER_OPTION "(?-i:-a) ++\\K" VALUE, NULL},
        {"-", "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", NULL},
        {"", "(?:/dev/disk/by-[a-z]++/|UUID=)\\K[^\\s'\",]++", NULL},
    };
    const size_t length = strlen(text);
    for (int i = 0; i < COUNT_OF(rules); i++) {
        if (!strstr(text, rules[i].sign))
            continue;
        struct regex *regex = regex_fixed(&rules[i].compiled, rules[i].pattern);
        enum regex_outcome outcome = regex_search(regex, text, length, 0);
        for (; outcome == REGEX_HIT; outcome = regex_next(regex))
            mark(hidden, regex_start(regex), regex_end(regex));
        if (outcome == REGEX_GAVE_UP)
            mark(hidden, 0, length);
    }
}

void secrets_mark(const char *text, const struct strings *more_names, bool *hidden)
{
    mark_named(text, more_names, hidden);
    mark_unnamed(text, hidden);
}
