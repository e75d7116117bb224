#include "../support/unit.h"

#include "mitibench/plan.h"

static struct arena arena;
static struct error err;

static bool set(struct plan *plan, const char *name, const char *text)
{
    const struct field *field = plan_field_find(name);
    require(field);
    return plan_set(&arena, plan, field, text, &err);
}

static bool read_plan(const char *text, struct plan *plan)
{
    json_t *object = json_parse(text, &err);
    require(object);
    const bool read = plan_from_json(&arena, object, plan, &err);
    json_decref(object);
    return read;
}

TEST(the_default_plan_sets_nothing)
{
    const struct plan plan = plan_default();
    assert_string_equal(plan_command_line(&arena, &plan), "mitibench run");
    assert_true(isnan(plan.seed) && isnan(plan.budget));
}

TEST(every_field_survives_json)
{
    static const char *const samples[] = {
        [FIELD_TEXT] = "007",         [FIELD_LIST] = "a=\"é\",2", [FIELD_FLAG] = "yes",
        [FIELD_DURATION] = "1m 0.1s", [FIELD_SIZE] = "1.5 GiB",   [FIELD_NUMBER] = "0.3"};
    struct plan plan = plan_default(), back;
    plan.workloads = text_words(&arena, "alu syscall");
    plan.command = text_split(&arena, "sh|-c||echo 'a'", "|");
    plan.directory = "/some where";
    for (const struct field *field = plan_fields; field < plan_fields + plan_field_count; field++) {
        const char *text = samples[field->type];
        if (field->type == FIELD_CHOICE)
            text = text_split(&arena, field->argument, "|").items[0];
        else if (field->type == FIELD_INTEGER)
            text = arena_printf(&arena, "%.0f", field->most);
        assert_true(set(&plan, field->name, text));
        assert_int_equal(plan_get(&arena, &plan, field).count, 1);
    }
    json_t *object = plan_to_json(&plan);
    char *saved = json_dumps(object, 0);
    assert_true(read_plan(saved, &back));
    free(saved);
    json_decref(object);
    assert_string_equal(plan_command_line(&arena, &back), plan_command_line(&arena, &plan));
    assert_string_equal(back.directory, "/some where");
    assert_true(back.seed == 4294967295.0 && back.budget == plan.budget);
}

TEST(a_list_grows_and_null_restores_the_default)
{
    struct plan plan = plan_default();
    assert_true(set(&plan, "vary", "ssbd") && set(&plan, "vary", "seccomp") && set(&plan, "rounds", "9"));
    assert_int_equal(plan.vary.count, 2);
    assert_true(set(&plan, "vary", NULL) && set(&plan, "rounds", NULL));
    assert_string_equal(plan_command_line(&arena, &plan), "mitibench run");
}

TEST(a_bad_value_is_named_and_changes_nothing)
{
    static const char *const bad[][2] = {{"rounds", "0"},        {"rounds", "2.5"},      {"rounds", "100001"},
                                         {"rounds", ""},         {"budget", "soon"},     {"budget", "0"},
                                         {"timeout", "31d"},     {"margin", "nan"},      {"seed", "-1"},
                                         {"seed", "4294967296"}, {"size", "quick full"}, {"size", ""},
                                         {"metric", "wall"}};
    for (int i = 0; i < COUNT_OF(bad); i++) {
        struct plan plan = plan_default();
        assert_false(set(&plan, bad[i][0], bad[i][1]));
        assert_int_equal(err.kind, ERROR_REFUSED);
        assert_contains(err.message, bad[i][0]);
        assert_contains(err.message, arena_printf(&arena, "not '%s'", bad[i][1]));
        assert_string_equal(plan_command_line(&arena, &plan), "mitibench run");
    }
}

TEST(a_typed_file_may_vary_in_spelling)
{
    struct plan plan;
    assert_true(read_plan("{\"Workloads\": \"alu\",\r\n\"SIZE\": \"Full\", \"budget\": 90, \"rounds\": "
                          "\"7\", \"higher_is_better\": true, \"name\": null}",
                          &plan));
    assert_string_equal(plan_command_line(&arena, &plan),
                        "mitibench run alu --size full --budget 90s --rounds 7 --higher-is-better");
}

TEST(a_bad_file_names_the_cause)
{
    static const char *const bad[][2] = {{"{\"format\": 2}", "upgrade"},
                                         {"{\"varry\": \"ssbd\"}", "\"varry\": no such key"},
                                         {"{\"vary\": [\"ssbd\", {}]}", "\"vary\": expected a text"},
                                         {"{\"size\": [\"quick\", \"full\"]}", "one value"},
                                         {"{\"higher-is-better\": \"no\"}", "true or false"},
                                         {"{\"rounds\": 0}", "from 1 to"},
                                         {"[\"alu\"]", "JSON object"}};
    struct plan plan;
    for (int i = 0; i < COUNT_OF(bad); i++) {
        assert_false(read_plan(bad[i][0], &plan));
        assert_contains(err.message, bad[i][1]);
    }
}

TEST(the_command_line_is_quoted)
{
    struct plan plan = plan_default();
    plan.command = text_split(&arena, "sh|-c|echo $HOME", "|");
    assert_true(set(&plan, "name", "it's; ok"));
    assert_string_equal(plan_command_line(&arena, &plan),
                        "mitibench run --name 'it'\\''s; ok' -- sh -c 'echo $HOME'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_plan_sets_nothing),
        cmocka_unit_test(every_field_survives_json),
        cmocka_unit_test(a_list_grows_and_null_restores_the_default),
        cmocka_unit_test(a_bad_value_is_named_and_changes_nothing),
        cmocka_unit_test(a_typed_file_may_vary_in_spelling),
        cmocka_unit_test(a_bad_file_names_the_cause),
        cmocka_unit_test(the_command_line_is_quoted),
    };
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
