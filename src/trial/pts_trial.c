/* The scripts around the trials of a test of Phoronix Test Suite, and what the test leaves in its folder. */
#include "mitibench/executor.h"
#include "mitibench/file.h"
#include "mitibench/pts_test.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <pwd.h>
#include <string.h>
#include <strings.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Some tests run for hours, and a profile does not say. */
static const double TIMEOUT_SECONDS = 12 * 60 * 60;

enum { MAX_LOG_MIB = 64, LOG_TAIL_BYTES = 2000, NO_GROUP = 65534 };

static const char LOG_NAME[] = "mitibench.log";
static const char *const LEFT_BY_A_TRIAL[] = {LOG_NAME,
                                              PTS_STATUS_FILE,
                                              "pts-footnote",
                                              "pts-test-version",
                                              "pts-test-description",
                                              "pts-results-scale",
                                              "pts-results-proportion"};

struct pts_run {
    int folder_fd;      /* the installed folder, which is locked */
    struct arena arena; /* of the latest trial */
    struct recipe recipe;
    struct step_context context; /* of the latest trial's scripts, with that recipe */
    bool owes_post;              /* `pre` has run, and `post` has not */
    bool has_server;             /* a script left processes running under one arm's toggles */
};

/* NULL where there is none, or it is too long. Root reads only what the test's owner could have written. */
static char *read_left_file(const struct executor *executor, const char *name, size_t limit)
{
    struct pts_run *run = executor->pts;
    const uid_t owner = executor->workload->pts->owner;
    struct stat status;
    const int fd = openat(run->folder_fd, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return NULL;
    char *text = NULL;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && (!owner || status.st_uid == owner) &&
        (uintmax_t)status.st_size <= limit) {
        char *bytes = arena_alloc(&run->arena, (size_t)status.st_size + 1);
        const ssize_t length = read(fd, bytes, (size_t)status.st_size);
        text = length < 0 ? NULL : text_valid(&run->arena, bytes, (size_t)length);
    }
    close(fd);
    return text;
}

static const char *read_left_line(const struct executor *executor, const char *name)
{
    char *text = read_left_file(executor, name, KIB);
    return text ? text_or(text_trim(text), NULL) : NULL;
}

static void remove_left_files(const struct pts_run *run)
{
    for (int i = 0; i < COUNT_OF(LEFT_BY_A_TRIAL); i++)
        unlinkat(run->folder_fd, LEFT_BY_A_TRIAL[i], 0);
}

static bool check_status_file(const struct executor *executor, const char *name, struct error *err)
{
    const char *text = read_left_line(executor, name);
    long long status = 0;
    if (text && !number_parse_integer(text, &status))
        return error_fail(err, "its %s holds no exit status", name);
    return status == 0 || error_fail(err, "it exited with status %lld, as its %s says", status, name);
}

enum outcome pts_test_prepare(struct executor *executor, struct error *err)
{
    const struct pts_test *test = executor->workload->pts;
    const char *folder = test->profile->place.installed;
    const int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) {
        error_system(err, "cannot open %s", folder);
        return OUTCOME_FAILED;
    }
    if (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(fd);
        error_fail(err, "another mitibench is running this test, in the same folder; wait for it to end");
        return OUTCOME_FAILED;
    }
    executor->pts = ARENA_ARRAY(&executor->arena, struct pts_run, 1);
    executor->pts->folder_fd = fd;
    executor->version = test->profile->program_version;
    const struct passwd *user = test->owner ? getpwuid(test->owner) : NULL;
    for (int arm = 0; test->owner && arm < executor->configurations->count; arm++) {
        executor->launches[arm].user = test->owner;
        executor->launches[arm].group = user ? user->pw_gid : NO_GROUP;
    }
    return recipe_prepare(executor, err);
}

/* As with the trial, a script's file of its exit status counts before its own. That of `post` is ignored,
 * since it comes from tidying up. */
static enum outcome run_script(struct executor *executor, const char *stage, const char *path,
                               struct error *err)
{
    struct pts_run *run = executor->pts;
    if (!path)
        return OUTCOME_DONE;
    const char *status_file = arena_printf(&run->arena, "%s-" PTS_STATUS_FILE, stage);
    const bool is_post = text_equal(stage, "post");
    const char *step =
        arena_printf(&run->arena, "set +eu\nbash %s %s\nstatus=$?\n[ -s \"$HOME/%s\" ] || exit %s",
                     text_shell_quote(&run->arena, path), executor->workload->pts->arguments, status_file,
                     is_post ? "0" : "$status");
    const char *doing = arena_printf(&run->arena, "running its %s", path_name(path));
    unlinkat(run->folder_fd, status_file, 0);
    run->recipe.cleanup = step;
    enum outcome outcome = is_post ? step_clean_up(&run->context, err)
                                   : step_run(&run->context, doing, step, TIMEOUT_SECONDS, err);
    if (outcome == OUTCOME_DONE && !check_status_file(executor, status_file, err)) {
        error_prefix(err, "while %s", doing);
        outcome = OUTCOME_FAILED;
    }
    unlinkat(run->folder_fd, status_file, 0);
    return outcome;
}

/* The number of CPUs may differ between arms, so the variables are made for each trial. */
static bool describe_scripts(struct executor *executor, const struct timed_process *process,
                             struct error *err)
{
    struct pts_run *run = executor->pts;
    const struct pts_test *test = executor->workload->pts;
    int port;
    arena_free(&run->arena);
    run->context = executor->contexts[process->arm];
    run->context.recipe = &run->recipe;
    run->recipe = *executor->workload->recipe;
    run->recipe.directory = test->profile->place.installed;
    run->recipe.environment = pts_variables(&run->arena, test->profile, run->context.base.cpu != ANY_CPU);
    if (test->owner) /* the scratch folder is root's */
        named_set(&run->arena, &run->recipe.environment, "TMPDIR", "/tmp");
    if (!server_choose_port(&port, err))
        return false;
    named_set(&run->arena, &run->recipe.environment, "RANDOM_AVAILABLE_PORT",
              arena_printf(&run->arena, "%d", port));
    return true;
}

static bool describe_trial(const struct executor *executor, struct timed_process *process, struct error *err)
{
    const struct pts_run *run = executor->pts;
    struct recipe recipe = *executor->workload->recipe;
    struct step_context context = run->context;
    context.recipe = &recipe;
    EACH (variable, run->recipe.environment)
        *VECTOR_ADD(&process->arena, recipe.environment) = *variable;
    named_set(&process->arena, &recipe.environment, "LOG_FILE",
              path_join(&process->arena, run->recipe.directory, LOG_NAME));
    process->timeout = TIMEOUT_SECONDS;
    process->always_verifies = process->keeps_leftovers = true;
    return step_launch(&process->arena, &context, recipe.trial, &process->launch, err);
}

enum outcome pts_test_launch(struct executor *executor, struct timed_process *process, struct error *err)
{
    struct pts_run *run = executor->pts;
    const struct pts_profile *profile = executor->workload->pts->profile;
    if (!describe_scripts(executor, process, err))
        return OUTCOME_FAILED;
    remove_left_files(run);
    const enum outcome outcome = run->owes_post ? run_script(executor, "interim", profile->interim, err)
                                                : run_script(executor, "pre", profile->pre, err);
    run->owes_post = true;
    run->has_server = descendants_exist();
    if (outcome != OUTCOME_DONE)
        return outcome;
    /* What a script says of the test stays, but only the trial may give its log and status. */
    unlinkat(run->folder_fd, LOG_NAME, 0);
    unlinkat(run->folder_fd, PTS_STATUS_FILE, 0);
    capture_clear(&executor->supervisor->capture);
    return describe_trial(executor, process, err) ? OUTCOME_DONE : OUTCOME_FAILED;
}

/* A session's headings are fixed before its first trial. */
static bool check_heading_kept(const struct executor *executor, struct error *err)
{
    const struct heading *heading = &executor->workload->figures.items[0].heading;
    const char *unit = read_left_line(executor, "pts-results-scale");
    const char *proportion = read_left_line(executor, "pts-results-proportion");
    if (unit && strcasecmp(unit, heading->unit) != 0)
        return error_fail(
            err, "it changes its unit while it runs (pts-results-scale), which mitibench cannot follow");
    if (proportion && strcasecmp(proportion, heading->direction == DIRECTION_HIGHER ? "HIB" : "LIB") != 0)
        return error_fail(err,
                          "it changes its direction while it runs (pts-results-proportion), which mitibench "
                          "cannot follow");
    return true;
}

static bool check_passes(struct arena *arena, const struct pts_templates *templates, const char *log,
                         struct error *err)
{
    const char *passes = NULL;
    EACH (template, *templates)
        if (!passes)
            passes = pts_log_passes(arena, template, log);
    if (!passes)
        return error_fail(err, "its log does not say whether it passed");
    return !strstr(passes, "FAIL") || error_fail(err, "its result was %s", passes);
}

/* A template that reads zero gives way to a later one. */
static double read_figure(const struct pts_templates *templates, const char *log)
{
    double value = NAN;
    EACH (template, *templates) {
        const double read = pts_log_figure(template, log);
        if (!isnan(read) && (isnan(value) || value == 0))
            value = read;
    }
    return value;
}

static bool read_log(struct executor *executor, const char *log, double values[MAX_FIGURES],
                     struct error *err)
{
    const struct pts_test *test = executor->workload->pts;
    struct arena *arena = &executor->pts->arena;
    struct strings found = {0};
    for (int i = 0; i < executor->workload->figures.count; i++) {
        struct error cause;
        values[i] = read_figure(&test->templates[i], log);
        error_fail(&cause, "its log has no figure for the result %s", test->result_words[i]);
        if (isnan(values[i]))
            extractor_lose_figure(&executor->extractor, i, &cause);
        else
            strings_add(arena, &found, test->result_words[i]);
    }
    if (!found.count)
        return error_fail(err, "its log has no figure where its result template expects one");
    if (isnan(values[0]))
        return error_fail(
            err, "its log has no figure for the result %s; for those that it has, add @%s to its name",
            test->result_words[0], strings_join(arena, &found, ","));
    return values[0] > 0 ||
           error_fail(err, "its figure was %g, and only a figure above zero has a ratio", values[0]);
}

static void take_version(struct executor *executor)
{
    const char *version = read_left_line(executor, "pts-test-version");
    if (version && !text_equal(version, executor->version))
        executor->version = arena_copy(&executor->arena, version);
}

bool pts_test_read_figures(struct executor *executor, struct trial *trial, struct error *err)
{
    const struct pts_test *test = executor->workload->pts;
    if (!check_status_file(executor, PTS_STATUS_FILE, err))
        return false;
    take_version(executor);
    trial->values[0] = trial->usage.elapsed;
    if (test->profile->is_timed)
        return true;
    const char *log = read_left_file(executor, LOG_NAME, (size_t)MAX_LOG_MIB * MIB);
    if (!log)
        return error_fail(err, "it wrote no $LOG_FILE, or one of more than the limit of %d MiB", MAX_LOG_MIB);
    if (test->profile->is_pass_fail)
        return check_passes(&executor->pts->arena, &test->templates[0], log, err);
    return check_heading_kept(executor, err) && read_log(executor, log, trial->values, err);
}

/* The cause is in its log as often as in its output. */
static void keep_failure_output(struct executor *executor)
{
    const char *log = text_or(read_left_file(executor, LOG_NAME, (size_t)MAX_LOG_MIB * MIB), "");
    const size_t length = strlen(log);
    const char *tail = length > LOG_TAIL_BYTES ? strchr(log + length - LOG_TAIL_BYTES, '\n') : log;
    executor->failure_output = text_trim(
        arena_printf(&executor->arena, "%s\n%s", text_or(tail, ""), executor_last_output(executor)));
}

static void end_leftovers(const struct executor *executor)
{
    supervisor_end_leftovers(executor->supervisor);
    capture_drain(&executor->supervisor->capture);
}

bool pts_test_conclude(struct executor *executor, struct error *err)
{
    struct pts_run *run = executor->pts;
    if (!run || !run->owes_post)
        return true;
    run->owes_post = false;
    const enum outcome outcome = run_script(executor, "post", executor->workload->pts->profile->post, err);
    end_leftovers(executor);
    return outcome != OUTCOME_FAILED;
}

/* A server must not outlive its arm's trial, and a failed trial may leave what `interim` does not expect. In
 * both cases, the next trial starts over with `pre`. */
enum outcome pts_test_finish(struct executor *executor, const struct timed_process *process,
                             enum outcome outcome, struct error *err)
{
    struct error post_failure;
    (void)process;
    if (outcome == OUTCOME_FAILED)
        keep_failure_output(executor);
    if (outcome == OUTCOME_DONE && !executor->pts->has_server) {
        end_leftovers(executor);
        return outcome;
    }
    if (outcome != OUTCOME_DONE) /* the timed process may still run */
        end_leftovers(executor);
    if (pts_test_conclude(executor, &post_failure) || outcome != OUTCOME_DONE)
        return outcome;
    *err = post_failure;
    return OUTCOME_FAILED;
}

void pts_test_close(struct executor *executor)
{
    struct pts_run *run = executor->pts;
    struct error too_late_to_report;
    if (!run)
        return;
    pts_test_conclude(executor, &too_late_to_report);
    remove_left_files(run);
    close(run->folder_fd);
    arena_free(&run->arena);
    executor->pts = NULL;
}
