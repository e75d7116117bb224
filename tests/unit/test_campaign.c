/* A campaign from boot to boot on a made-up machine, and its way back to the default boot. */
#include "../support/mock_machine.h"

#include "mitibench/environment.h"
#include "mitibench/run.h"
#include "mitibench/subrun_state.h"

#define RETURN "/run/due/mitibench-return.timer"

static void arrive_unprotected(void)
{
    require(begin("grub"));
    boot("second", OPTIONS);
    require(campaign_arrive(&machine, &campaign, &err));
}

/* The return is due, and what can bring it about again stays until the default boot has come. */
static void assert_returns(void)
{
    assert_contains(get(RETURN), "--on-active=60 ");
    assert_contains(get(RETURN), "--property=Restart=always ");
    assert_true(text_ends(get(RETURN), " systemctl reboot\n"));
    assert_string_equal(get("/boot/grub/grubenv"), GRUBENV);
    assert_true(has(UNIT));
    assert_false(has(CAMPAIGN_FOLDER "/journal"));
    boot("last", "root=/dev/sda1");
    require(campaign_arrive(&machine, &campaign, &err));
    assert_int_not_equal(campaign.returns, 0);
    assert_false(has(RETURN));
    assert_null(campaign_warning(&machine));
    assert_as_it_was();
}

static void mock_lock(const char *what, const char *mode)
{
    mock_command(
        "busctl",
        arena_printf(
            &arena,
            "echo "
            "'{\"data\":[[[\"sleep\",\"a\",\"b\",\"block\",0,1],[\"%s\",\"apt\",\"upgrade\",\"%s\",0,42]]]}'",
            what, mode));
}

TEST(each_boot_has_exactly_the_users_environment)
{
    struct stat status;
    setenv("THREADS", " 4 = 'four'\n\xff", 1);
    setenv("EMPTY", "", 1);
    const char *before = environment_mark(&arena).whole;
    require(begin("grub"));
    require(stat(system_path(&machine, CAMPAIGN_FOLDER "/environment"), &status) == 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_null(strstr(get(CAMPAIGN_FOLDER "/state.json"), "four"));
    clearenv();
    setenv("LANG", "of the unit", 1);
    boot("second", OPTIONS);
    require(campaign_arrive(&machine, &campaign, &err));
    assert_string_equal(text_or(getenv("THREADS"), "unset"), " 4 = 'four'\n\xff");
    assert_string_equal(environment_mark(&arena).whole, before);
}

TEST(a_token_serves_once_and_the_boots_run_out)
{
    require(begin("grub"));
    boot("first", OPTIONS);
    assert_false(campaign_arrive(&machine, &campaign, &err));
    assert_true(has(UNIT));
    boot("second", OPTIONS);
    require(campaign_arrive(&machine, &campaign, &err));
    assert_false(has("/boot/grub/custom.cfg"));
    assert_contains(campaign_warning(&machine), "UNPROTECTED: a campaign booted with pti=off.");
    assert_false(arm("t2"));
    assert_contains(err.message, "all the reboots");
    boot("third", OPTIONS);
    assert_false(campaign_arrive(&machine, &campaign, &err));
    assert_returns();
}

TEST(the_default_boot_only_cleans_up)
{
    const int journal = open(history_journal_path(&arena, &history, planned_session->id), O_RDONLY);
    require(begin("grub"));
    assert_true(campaign_holds(machine.root, journal));
    boot("second", "root=/dev/sda1");
    assert_false(campaign_arrive(&machine, &campaign, &err));
    assert_contains(err.message, "`mitibench resume 1`");
    assert_contains(get("/history/sessions/1.jsonl"), "power cut");
    assert_null(strstr(get("/calls"), "systemd-run"));
    assert_false(campaign_holds(machine.root, journal));
    assert_as_it_was();
    close(journal);
}

TEST(a_dead_runner_leads_back_to_the_default_boot)
{
    arrive_unprotected();
    require(campaign_depart(&machine, "it crashed", &err));
    assert_contains(get("/history/sessions/1.jsonl"), "it crashed");
    assert_returns();
}

TEST(an_armed_boot_stays_only_while_its_reboot_is_coming)
{
    arrive_unprotected();
    campaign.boots_left = 1;
    require(arm("t2"));
    put("/run/state", "stopping");
    require(campaign_depart(&machine, "unused", &err));
    put("/run/state", "running");
    put("/run/due/mitibench-reboot.timer", "");
    require(campaign_depart(&machine, "unused", &err));
    assert_contains(get("/boot/grub/grubenv"), "next_entry=");
    boot("second", OPTIONS);
    require(campaign_depart(&machine, "it was killed", &err));
    assert_returns();
}

TEST(a_stop_returns_unless_told_to_stay)
{
    arrive_unprotected();
    assert_contains(campaign_warning(&machine), "at its end, or after `mitibench stop 1`");
    require(campaign_cancel(&machine, &history, planned_session->id + 1, &err));
    assert_false(has(RETURN));
    require(campaign_cancel(&machine, &history, planned_session->id, &err));
    assert_contains(campaign_warning(&machine), "within 60 seconds; `mitibench stop 1 --stay`");
    require(campaign_stay(&machine, &history, planned_session->id, &err) &&
            campaign_depart(&machine, "unused", &err));
    assert_false(has(RETURN));
    assert_contains(campaign_warning(&machine),
                    "UNPROTECTED: a campaign booted with pti=off. No reboot is due");
    require(campaign_cancel(&machine, &history, planned_session->id, &err));
    assert_returns();
}

TEST(a_stop_before_the_unit_starts_is_final)
{
    require(begin("grub"));
    boot("second", OPTIONS);
    require(campaign_cancel(&machine, &history, planned_session->id, &err));
    assert_false(campaign_arrive(&machine, &campaign, &err));
    assert_returns();
}

TEST(a_return_that_cannot_be_scheduled_is_an_error)
{
    arrive_unprotected();
    mock_command("systemd-run", "echo no memory; false");
    assert_false(campaign_cancel(&machine, &history, planned_session->id, &err));
    assert_contains(err.message, "needs `systemctl reboot`");
    assert_contains(err.message, "no memory");
    assert_true(has(UNIT));
}

TEST(parameters_that_stick_cause_no_loop_of_reboots)
{
    arrive_unprotected();
    require(campaign_depart(&machine, "it crashed", &err));
    boot("third", OPTIONS);
    require(campaign_arrive(&machine, &campaign, &err));
    assert_true(has(RETURN));
    boot("fourth", OPTIONS);
    assert_false(campaign_arrive(&machine, &campaign, &err));
    assert_contains(err.message, "reboots keep its parameters");
    require(campaign_depart(&machine, "unused", &err));
    assert_false(has(RETURN));
}

TEST(only_a_lock_that_blocks_shutdown_is_refused)
{
    mock_lock("sleep:shutdown", "block");
    assert_contains(steps(), "refused: 'apt' (process 42) blocks reboots, because of 'upgrade'");
    mock_lock("shutdown", "delay");
    assert_false(text_starts(steps(), "refused"));
    mock_lock("shutdown", "block-weak");
    assert_false(text_starts(steps(), "refused"));
}

TEST(a_first_reboot_that_does_not_happen_leaves_nothing)
{
    require(begin("grub"));
    assert_false(campaign_reboot(&machine, 0, &err));
    assert_contains(get("/calls"), "systemctl reboot\n");
    assert_contains(get("/history/sessions/1.jsonl"), "the reboot did not happen");
    assert_false(has(RETURN));
    assert_as_it_was();
}

TEST(a_later_reboot_that_does_not_happen_keeps_the_way_back)
{
    arrive_unprotected();
    campaign.boots_left = 1;
    require(arm("t2"));
    mock_lock("shutdown", "block");
    assert_false(campaign_reboot(&machine, 0, &err));
    assert_contains(get("/history/sessions/1.jsonl"), "did not happen: 'apt'");
    assert_contains(campaign_warning(&machine), "as soon as it can, but 'apt' (process 42) blocks");
    assert_returns();
}

TEST(more_boots_are_announced_with_the_failed_ones)
{
    struct session *session = planned_session;
    EACH (subrun, session->subruns)
        subrun->state = SUBRUN_DONE;
    session->subruns.items[0].state = SUBRUN_FAILED;
    session->status = STATUS_COMPLETE;
    session->started = "2026-03-01T14:20:00Z";
    json_t *event = more_reopen(session, (struct more){.boots = 3, .gate = {.limit_pct = NAN}}, &err);
    require(event);
    json_decref(event);
    assert_contains(steps(), "Reboot this machine 8 times");
    assert_contains(steps(), arena_printf(&arena, "4 times for %s", session->subruns.items[0].label));
    assert_contains(steps(), arena_printf(&arena, "3 times for %s", session->subruns.items[1].label));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_on_machine(each_boot_has_exactly_the_users_environment),
        cmocka_unit_test_on_machine(a_token_serves_once_and_the_boots_run_out),
        cmocka_unit_test_on_machine(the_default_boot_only_cleans_up),
        cmocka_unit_test_on_machine(a_dead_runner_leads_back_to_the_default_boot),
        cmocka_unit_test_on_machine(an_armed_boot_stays_only_while_its_reboot_is_coming),
        cmocka_unit_test_on_machine(a_stop_returns_unless_told_to_stay),
        cmocka_unit_test_on_machine(a_stop_before_the_unit_starts_is_final),
        cmocka_unit_test_on_machine(a_return_that_cannot_be_scheduled_is_an_error),
        cmocka_unit_test_on_machine(parameters_that_stick_cause_no_loop_of_reboots),
        cmocka_unit_test_on_machine(only_a_lock_that_blocks_shutdown_is_refused),
        cmocka_unit_test_on_machine(a_first_reboot_that_does_not_happen_leaves_nothing),
        cmocka_unit_test_on_machine(a_later_reboot_that_does_not_happen_keeps_the_way_back),
        cmocka_unit_test_on_machine(more_boots_are_announced_with_the_failed_ones),
    };
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
