/* The scanner of trials and rounds against the JSON parser. */
#include "../support/unit.h"

#include "../../src/store/event_scan.h"
#include "mitibench/journal.h"
#include "mitibench/subrun_state.h"

#include <gsl/gsl_rng.h>
#include <sys/mman.h>
#include <unistd.h>

static gsl_rng *dice;

static int roll(int sides)
{
    return (int)gsl_rng_uniform_int(dice, (unsigned long)sides);
}

static double any_number(void)
{
    return roll(3) ? (gsl_rng_uniform(dice) + gsl_rng_uniform(dice) / 4e9) * pow(10, roll(18) - 6)
                   : roll(100000);
}

static json_t *parse(struct event_line line)
{
    return json_loads(line.text, 0, NULL);
}

static struct event_line any_trial(int configuration, int round)
{
    const struct trial trial = {
        configuration,
        round,
        0,
        {any_number()},
        {any_number(), any_number(), roll(9) ? any_number() : NAN, roll(99), 0, 1, 2, any_number(), roll(2)}};
    return event_trial(0, &trial, 1);
}

static char *line_of(struct arena *arena, json_t *event)
{
    char *dumped = json_dumps(event, JSON_COMPACT), *line = arena_printf(arena, "%s\n", dumped);
    free(dumped);
    json_decref(event);
    return line;
}

static void mutate(char *line)
{
    static const char letters[] = "0000123456789..,,e-+E\"{}[]: n";
    const size_t at = (size_t)roll((int)strlen(line) - 1);
    if (roll(2))
        line[at] = letters[roll(COUNT_OF(letters) - 1)];
    else
        memmove(line + at, line + at + 1, strlen(line + at));
}

/* Whatever it takes, written again, is what the parser makes of that line. */
static bool scans_as_parsed(const char *line)
{
    struct scanned scanned;
    if (!event_scan(line, strlen(line) - 1, &scanned))
        return false;
    json_t *parsed = json_loads(line, 0, NULL), *value;
    json_t *again =
        parse(scanned.ends_round ? event_round(scanned.workload_run, scanned.trial.round, scanned.seconds)
                                 : event_trial(scanned.workload_run, &scanned.trial, scanned.figures));
    for (int depth = scanned.depth; depth--;)
        again = event_of_subrun(scanned.path[depth], again);
    require(parsed && json_object_size(parsed) == json_object_size(again));
    const char *key;
    json_object_foreach (parsed, key, value) {
        const json_t *other = json_object_get(again, key);
        bool same = json_array_size(value) == json_array_size(other) &&
                    (json_is_array(value) || json_equal(value, other) ||
                     json_as_number(value) == json_as_number(other));
        for (size_t i = 0; i < json_array_size(value); i++)
            same =
                same && json_as_number(json_array_get(value, i)) == json_as_number(json_array_get(other, i));
        if (!same)
            fail_msg("%s differs in %s", key, line);
    }
    json_decref(parsed);
    json_decref(again);
    return true;
}

TEST(a_line_is_read_to_the_last_bit_or_declined)
{
    enum { LINES = 10000 };
    int taken = 0, taken_printed = 0, taken_mutated = 0;
    for (int i = 0; i < LINES; i++) {
        struct arena arena = {0};
        const struct event_line printed =
            roll(4) ? any_trial(roll(3), roll(500)) : event_round(roll(30), roll(500), any_number());
        taken_printed += scans_as_parsed(printed.text);
        json_t *event = parse(printed);
        for (int depth = roll(3); depth--;)
            event = event_of_subrun(roll(2000), event);
        char *line = line_of(&arena, event);
        taken += scans_as_parsed(line);
        mutate(line);
        taken_mutated += scans_as_parsed(line);
        arena_free(&arena);
    }
    assert_in_range(taken_printed, LINES * 98 / 100, LINES);
    assert_in_range(taken, LINES * 98 / 100, LINES);
    assert_in_range(taken_mutated, LINES / 20, LINES / 2);
}

static json_t *begin(int hosts)
{
    struct session *planned_session = session_new();
    planned_session->kind = hosts ? SESSION_HOSTS : SESSION_LOCAL;
    planned_session->name = planned_session->started = "text";
    for (int i = 0; i < 2 * int_max(hosts, 1); i++)
        session_add_configuration(planned_session, "label");
    for (int i = 0; i < 2 * hosts; i++) {
        struct subrun *subrun =
            i % 2 ? &planned_session->subruns.items[i / 2] : subrun_add(planned_session, "host");
        *VECTOR_ADD(&planned_session->arena, subrun->configurations) = i;
    }
    session_add_workload_run(planned_session, "w", &(struct heading){.workload = "w"}, 1);
    json_t *event = event_begin(planned_session);
    session_free(planned_session);
    return event;
}

static struct strings any_journal(struct arena *arena)
{
    struct strings lines = {0};
    strings_add(arena, &lines, line_of(arena, begin(2)));
    for (int host = 0; host < 2; host++) {
        strings_add(arena, &lines, line_of(arena, event_of_subrun(host, begin(0))));
        strings_add(arena, &lines, line_of(arena, event_of_subrun(host, event_start(0, 3 + roll(9), 1))));
    }
    for (int step = 0; step < 4 * 3 * 2; step++) {
        const int round = 1 + step / 6, turn = step / 2 % 3;
        json_t *event = parse(turn < 2 ? any_trial(roll(60) ? turn : roll(3), roll(60) ? round : roll(5))
                                       : event_round(0, round, any_number()));
        char *line = line_of(arena, roll(200) ? event_of_subrun(roll(100) ? step % 2 : 2, event) : event);
        if (!roll(60))
            mutate(line);
        strings_add(arena, &lines, line);
    }
    return lines;
}

/* A space before each line keeps the scanner from it. */
static json_t *outcome(const struct strings *lines, const char *indent)
{
    struct journal_reader reader = journal_reader_open(memfd_create("journal", 0), 1);
    EACH (line, *lines)
        dprintf(reader.fd, "%s%s", indent, *line);
    journal_reader_catch_up(&reader);
    const struct session *session = reader.session;
    json_t *all = json_pack("[s? i]", session->damage, session->trials);
    EACH (subrun, session->subruns)
        json_array_append_new(
            all, json_pack("[i i f]", subrun->events, subrun->session->trials, subrun->session->seconds));
    EACH (entry, session->results.items[0].entries)
        json_array_append_new(all, entry_to_json(entry, NAN, &entry->samples));
    journal_reader_close(&reader);
    return all;
}

TEST(a_journal_gives_the_same_session_or_the_same_damage)
{
    enum { JOURNALS = 400 };
    int whole = 0;
    for (int i = 0; i < JOURNALS; i++) {
        struct arena arena = {0};
        const struct strings lines = any_journal(&arena);
        json_t *scanned = outcome(&lines, ""), *parsed = outcome(&lines, " ");
        assert_true(json_equal(scanned, parsed));
        whole += json_is_null(json_array_get(scanned, 0));
        json_decref(scanned);
        json_decref(parsed);
        arena_free(&arena);
    }
    assert_in_range(whole, JOURNALS / 10, JOURNALS * 9 / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_is_read_to_the_last_bit_or_declined),
        cmocka_unit_test(a_journal_gives_the_same_session_or_the_same_damage),
    };
    dice = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(dice, 6);
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    gsl_rng_free(dice);
    return failed;
}
