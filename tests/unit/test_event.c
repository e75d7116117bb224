/* Folding events into a session. */
#include "../support/unit.h"

#include "mitibench/event.h"

#include <float.h>
#include <limits.h>

static struct error err;

static bool apply(struct session *session, json_t *event)
{
    const bool applied = event_apply(session, event, &err);
    json_decref(event);
    return applied;
}

static json_t *parse(struct event_line line)
{
    return json_loads(line.text, 0, NULL);
}

static json_t *trial(int configuration, int round, double value)
{
    return parse(event_trial(
        0, &(struct trial){.configuration = configuration, .round = round, .values = {value}}, 1));
}

static struct session *started(void)
{
    struct session *planned_session = session_new(), *session = session_new();
    planned_session->name = "name";
    planned_session->started = "2026-01-01T00:00:00Z";
    session_add_configuration(planned_session, "a");
    session_add_configuration(planned_session, "b");
    session_add_workload_run(planned_session, "w", &(struct heading){.workload = "w"}, 1);
    assert_true(apply(session, event_begin(planned_session)) && apply(session, event_start(0, 5, 100)));
    session_free(planned_session);
    return session;
}

TEST(warm_ups_and_unfinished_rounds_give_no_sample)
{
    struct session *session = started();
    json_t *events[] = {trial(0, 0, 9), trial(0, 1, 8), event_resume("second boot"),
                        trial(1, 2, 3), trial(0, 2, 2), parse(event_round(0, 2, 1.5)),
                        trial(0, 3, 7)};
    for (int i = 0; i < COUNT_OF(events); i++)
        assert_true(apply(session, events[i]));
    EACH (entry, session->results.items[0].entries) {
        assert_int_equal(entry->samples.count, 1);
        assert_true(is_near(entry->samples.items[0].value, 2 + entry->configuration, 0));
        assert_string_equal(entry->samples.items[0].boot, "second boot");
    }
    assert_true(is_near(session->seconds, 1.5, 0));
    session_free(session);
}

TEST(impossible_events_are_refused)
{
    const struct {
        json_t *event;
        const char *cause;
    } cases[] = {
        {trial(0, 2, 1), "twice"},
        {trial(1, 1, 1), "out of order"},
        {trial(2, 2, 1), "not in the plan"},
        {json_pack("{ss si si si s[]}", "event", "trial", "workload", 0, "configuration", 1, "round", 2,
                   "values"),
         "lacks a value"},
        {parse(event_round(0, 3, 1)), "no trials"},
        {event_start(0, 5, 1), "starts twice"},
        {event_state(0, "ssbd", "on", NULL), "not in the plan"},
        {json_pack("{ss}", "event", "begin"), "one \"begin\""},
        {json_array(), "not an event"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct session *session = started();
        assert_true(apply(session, trial(0, 2, 1)));
        assert_false(apply(session, cases[i].event));
        assert_contains(err.message, cases[i].cause);
        session_free(session);
    }
}

TEST(a_line_that_outgrows_its_buffer_is_marked)
{
    struct event_line line = {0};
    for (int i = 0; i < 3; i++)
        event_line_put(&line, "%*d", (int)sizeof line.text / 2, i);
    assert_true(line.is_cut);
    assert_in_range(line.length, 0, sizeof line.text - 1);
}

TEST(the_longest_line_is_whole_and_exact)
{
    const double widest = -DBL_MIN;
    struct trial longest = {INT_MAX,
                            INT_MAX,
                            INT_MAX,
                            {0},
                            {widest, widest, widest, widest, widest, widest, widest, widest, false}};
    for (int i = 0; i < MAX_FIGURES; i++)
        longest.values[i] = widest;
    const struct event_line line = event_trial(INT_MAX, &longest, MAX_FIGURES);
    assert_int_equal(strlen(line.text), line.length);
    json_t *event = parse(line);
    assert_true(json_as_number(json_array_get(json_object_get(event, "values"), MAX_FIGURES - 1)) == widest);
    assert_true(usage_from_json(event).peak_memory_kib == widest);
    json_decref(event);
}

TEST(unknown_events_are_passed_over)
{
    struct session *session = started();
    assert_true(apply(session, json_pack("{ss}", "event", "later")) &&
                apply(session, event_end(STATUS_COMPLETE, 1)));
    assert_int_equal(session->status, STATUS_COMPLETE);
    session_free(session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(warm_ups_and_unfinished_rounds_give_no_sample),
        cmocka_unit_test(impossible_events_are_refused),
        cmocka_unit_test(a_line_that_outgrows_its_buffer_is_marked),
        cmocka_unit_test(the_longest_line_is_whole_and_exact),
        cmocka_unit_test(unknown_events_are_passed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
