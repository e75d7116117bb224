/* Reads the small values of a recipe that options and workload files share. */
#include "mitibench/recipe.h"

#include "mitibench/number.h"
#include "mitibench/regex.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool is_whole_number(const char *text, double least, double most, double *number)
{
    return number_parse(text, number) && *number == floor(*number) && *number >= least && *number <= most;
}

static bool check_condition(const struct server_condition *condition, struct error *err)
{
    double port;
    if (condition->kind == CONDITION_PORT && !strchr(condition->text, '{') &&
        !is_whole_number(condition->text, 1, 65535, &port))
        return error_refuse(err, "a port is {port} or a number from 1 to 65535, not '%s'", condition->text);
    if (condition->kind != CONDITION_OUTPUT)
        return true;
    struct regex *regex = regex_compile(condition->text, REGEX_EXACT_CASE, err);
    regex_free(regex);
    return regex != NULL;
}

bool server_condition_parse(const char *when, struct server_condition *condition, struct error *err)
{
    static const char *const prefixes[] = {
        [CONDITION_PORT] = "port:", [CONDITION_SOCKET] = "socket:", [CONDITION_OUTPUT] = "output:"};
    for (int kind = 0; kind < COUNT_OF(prefixes); kind++) {
        const size_t length = strlen(prefixes[kind]);
        if (strncasecmp(when, prefixes[kind], length) != 0 || !when[length])
            continue;
        *condition = (struct server_condition){(enum condition_kind)kind, when + length};
        return check_condition(condition, err);
    }
    return error_refuse(err, "expected port:N, socket:PATH or output:REGEX, not '%s'", when);
}

const bool *exit_statuses_parse(struct arena *arena, const char *list, struct error *err)
{
    bool *statuses = ARENA_ARRAY(arena, bool, EXIT_STATUSES);
    const struct strings words = text_words(arena, text_replace(arena, list, ",", " "));
    statuses[0] = true;
    EACH (word, words) {
        double status;
        if (!is_whole_number(*word, 0, EXIT_STATUSES - 1, &status)) {
            error_refuse(err, "expected exit statuses from 0 to 255, as in 1,2, not '%s'", *word);
            return NULL;
        }
        statuses[(int)status] = true;
    }
    return statuses;
}

static const char *const side_names[] = {
    [TOGGLED_SERVER] = "server", [TOGGLED_CLIENT] = "client", [TOGGLED_BOTH] = "both"};

const char *toggled_side_name(enum toggled_side side)
{
    return side_names[side];
}

enum toggled_side toggled_side_from_name(const char *name)
{
    for (int side = 0; side < COUNT_OF(side_names); side++)
        if (text_equal(name, side_names[side]))
            return (enum toggled_side)side;
    return TOGGLED_SERVER;
}
