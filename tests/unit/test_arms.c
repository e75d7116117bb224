/* From the shorthand of a plan to its arms and pairs. */
#include "../support/unit.h"

#include "mitibench/planner.h"

#include "../../src/planner/steps.h"

static struct error err;

/* `options` are "NAME VALUE" with "|" between them. Expects "BASELINE>OTHER" for each pair, or the cause of a
 * refusal. */
static void expect(const char *options, const char *expected)
{
    struct session *session = session_new();
    struct arena *arena = &session->arena;
    const struct strings given = text_split(arena, options, "|");
    EACH (option, given) {
        const size_t length = strcspn(*option, " ");
        require(plan_set(arena, &session->plan, plan_field_find(arena_copy_bytes(arena, *option, length)),
                         *option + length + 1, &err));
    }
    if (arms_expand(session, &(struct workloads){0}, &err)) {
        struct strings pairs = {0};
        session_pair_arms(session);
        EACH (pair, session->pairs)
            strings_add(arena, &pairs,
                        arena_printf(arena, "%s>%s", session->configurations.items[pair->baseline].label,
                                     session->configurations.items[pair->other].label));
        assert_string_equal(strings_join(arena, &pairs, " "), expected);
    } else {
        assert_contains(err.message, expected);
    }
    session_free(session);
}

TEST(the_unprotected_side_is_the_baseline)
{
    expect("vary ssbd", "ssbd=off>ssbd=on");
    expect("vary SSBD=on,off", "ssbd=off>ssbd=on");
    expect("vary smt", "smt=on>smt=off");
    expect("vary ssbd+seccomp", "ssbd+seccomp=off>ssbd+seccomp=on");
    expect("each ssbd,seccomp", "all-off>ssbd=on all-off>seccomp=on");
    expect("vary n=9,1|set ssbd=on", "n=9>n=1");
    expect("vary none", "same=A>same=B");
}

TEST(a_toggle_is_compared_with_its_twin_at_each_value)
{
    expect("vary ssbd|vary n=1,32", "ssbd=off,n=1>ssbd=on,n=1 ssbd=off,n=32>ssbd=on,n=32");
    expect("vary n=1,32|vary ssbd", "n=1,ssbd=off>n=1,ssbd=on n=32,ssbd=off>n=32,ssbd=on");
    expect("vary a=1,2|vary b=3,4", "a=1,b=3>a=2,b=3 a=1,b=3>a=1,b=4 a=1,b=3>a=2,b=4");
}

TEST(a_combination_that_cannot_exist_is_dropped)
{
    expect("vary smt|vary stibp", "smt=on,stibp=off>smt=off,stibp=off smt=on,stibp=off>smt=on,stibp=on");
    expect("set smt=off|set stibp=on", "no configuration of this plan can exist");
}

TEST(only_a_backslash_before_a_comma_is_an_escape)
{
    expect("vary f=-O2,-Wl\\,-z\\,now", "f=-O2>f=-Wl,-z,now");
    expect("vary p=\\d+,a\\\\b\\", "p=\\d+>p=a\\\\b\\");
    expect("vary f=a\\,b", "only one value");
    expect("vary a=1,1\\,b=2|vary b=3,2\\,b=3", "two configurations would be labelled 'a=1,b=2,b=3'");
}

TEST(among_modes_off_is_the_baseline_or_else_the_first)
{
    expect("vary tsa=vm,user,off", "tsa=off>tsa=vm tsa=off>tsa=user");
    expect("vary tsa=VM, user", "tsa=vm>tsa=user");
    expect("vary kpti=1,0", "kpti=off>kpti=on");
    expect("vary retbleed=off,stuf", "retbleed has no mode 'stuf'; it takes one of: off on auto");
    expect("vary ssbd=off,auto", "ssbd takes on or off");
    expect("vary mds+pti=off,full", "pti has no mode 'full'");
}

TEST(a_mode_may_have_a_comma)
{
    expect("vary mds=full,full,nosmt", "mds=full>mds=full,nosmt");
    expect("vary spectre_v2=eibrs,retpoline", "spectre_v2=eibrs>spectre_v2=retpoline");
    expect("vary spectre_v2=eibrs,eibrs+retpoline", "spectre_v2=eibrs>spectre_v2=eibrs,retpoline");
    expect("vary spectre_v2=eibrs+retpoline,eibrs\\,retpoline", "given twice");
    expect("vary mitigations=auto,auto,nosmt,no-user-user,no_guest_host",
           "mitigations=auto>mitigations=auto,nosmt,no_user_user,no_guest_host");
    expect("vary mds=full,nosmt", "only one value");
}

TEST(mistakes_are_refused)
{
    expect("vary ssbd,seccomp", "ambiguous");
    expect("vary ssbd|set ssbd=on", "given twice");
    expect("vary n=1,1", "given twice");
    expect("vary a=1,2,3,4,5|vary b=1,2,3,4|vary c=1,2,3,4", "limit of 64");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_unprotected_side_is_the_baseline),
        cmocka_unit_test(a_toggle_is_compared_with_its_twin_at_each_value),
        cmocka_unit_test(a_combination_that_cannot_exist_is_dropped),
        cmocka_unit_test(only_a_backslash_before_a_comma_is_an_escape),
        cmocka_unit_test(among_modes_off_is_the_baseline_or_else_the_first),
        cmocka_unit_test(a_mode_may_have_a_comma),
        cmocka_unit_test(mistakes_are_refused),
    };
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
