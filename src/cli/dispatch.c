/* The subcommands, and the way from main() to one of them. */
#include "commands/commands.h"
#include "internal/internal.h"
#include "options.h"
#include "output.h"

#include "mitibench/boots.h"
#include "mitibench/campaign_state.h"
#include "mitibench/cli.h"
#include "mitibench/console.h"
#include "mitibench/guest.h"
#include "mitibench/run.h"

#include <signal.h>
#include <unistd.h>

static enum exit_status command_console(struct invocation *invocation)
{
    struct error err;
    const struct console_options options = {invocation->options.theme,
                                            invocation->options.ascii || !invocation->utf8_locale,
                                            invocation->options.no_mouse, NULL};
    return console_main(&options, &err) ? EXIT_DONE : output_error(&err);
}

static const struct command commands[] = {
    {"", "", 0, 0, GROUP_CONSOLE, "open the console", command_console},
    {"status", "", 0, 0, GROUP_STATUS, "show the mitigation state, and what can be switched", command_status},
    {"list", "", 0, 0, 0, "list the workloads and suites", command_list},
    {"setup", "WORKLOAD|FAMILY|SUITE...|guest", 1, -1, GROUP_SETUP | GROUP_ASKS,
     "install packages and prepare inputs", command_setup},
    {"run", "[WORKLOAD|FAMILY|SUITE...] [-- COMMAND ARG...]", 0, -1,
     GROUP_PLAN | GROUP_ASKS | GROUP_DETACH | GROUP_COMPARE, "measure workloads, or a command of your own",
     command_run},
    {"explain", "[WORKLOAD...] [-- COMMAND ARG...]", 0, -1,
     GROUP_PLAN | GROUP_ASKS | GROUP_DETACH | GROUP_COMPARE,
     "find which mitigation costs a workload, and why", command_run},
    {"rerun", "SESSION [WORKLOAD...] [-- COMMAND ARG...]", 1, -1,
     GROUP_PLAN | GROUP_ASKS | GROUP_DETACH | GROUP_COMPARE,
     "run a study or a session again here, and compare the costs", command_rerun},
    {"bisect", "[WORKLOAD] [-- COMMAND ARG...]", 0, -1, GROUP_PLAN | GROUP_BISECT,
     "find the commit that made a kernel or a program slower", command_bisect},
    {"top", "", 0, 0, GROUP_TOP | GROUP_CONSOLE, "see what mitigations can be costing the programs that run",
     command_top},
    {"resume", "SESSION", 1, 1, GROUP_RESUME | GROUP_ASKS | GROUP_DETACH | GROUP_COMPARE,
     "finish an interrupted session, or give one more time or boots", command_resume},
    {"stop", "SESSION", 1, 1, GROUP_STOP, "stop a running session, and keep its results", command_stop},
    {"skip", "SESSION WORKLOAD", 2, 2, 0, "leave a workload out of the rest of a session", command_skip},
    {"show", "SESSION", 1, 1, GROUP_COMPARE | GROUP_VIEW | GROUP_READ | GROUP_READ_FORMAT, "show a session",
     command_compare},
    {"compare", "SESSION...", 1, -1, GROUP_COMPARE | GROUP_VIEW | GROUP_READ | GROUP_READ_FORMAT,
     "compare sessions side by side", command_compare},
    {"log", "SESSION [BOOT]", 1, 2, 0, "print the kernel's log of a session's boots", command_log},
    {"import", "FILE...", 1, -1, GROUP_READ | GROUP_READ_FORMAT | GROUP_IMPORT,
     "add other tools' result files to the history", command_import},
    {"export", "SESSION...", 1, -1, GROUP_VIEW | GROUP_READ | GROUP_EXPORT, "write sessions as one file",
     command_export},
    {"history", "", 0, 0, GROUP_FILTER | GROUP_HISTORY, "list the sessions, newest first", command_history},
    {"trend", "WORKLOAD", 1, -1, GROUP_FILTER, "plot a workload's cost over the sessions of the history",
     command_trend},
    {"rename", "SESSION NAME", 2, 2, 0, "give a session another name", command_rename},
    {"delete", "SESSION...", 1, -1, GROUP_DELETE, "move sessions to the trash", command_delete},
    {"restore", "DELETED...", 1, -1, 0, "put deleted sessions back", command_restore},
    {SUBRUN_COMMAND, "REQUEST", 1, 1, 0, NULL, command_subrun},
    {HOST_COMMAND, "REQUEST", 1, 1, 0, NULL, command_host},
    {CAMPAIGN_COMMAND, "", 0, 1, 0, NULL, command_campaign},
    {"completions", "bash|zsh|fish", 1, 1, 0, "print a shell's completion script", command_completions},
    {"internal-complete", "WORD...", 2, -1, 0, NULL, command_complete},
    {"internal-manual", "", 0, 0, 0, NULL, command_manual},
    {"help", "[COMMAND]", 0, 1, 0, "describe a command and its options", command_help},
};

static bool needs_history(const struct command *command)
{
    return command->run != command_status && command->run != command_list && command->run != command_help &&
           command->run != command_manual && command->run != command_completions;
}

static enum exit_status dispatch(struct invocation *invocation, int argc, char **argv)
{
    struct error err;
    if (!options_parse(invocation, argc, argv, &err))
        return output_error(&err);
    if (invocation->options.version) {
        puts(PACKAGE_STRING);
        return EXIT_DONE;
    }
    if (invocation->options.help) {
        help_print(invocation);
        return EXIT_DONE;
    }
    const char *theme = invocation->options.theme;
    if (theme && !theme_load(theme, &invocation->theme, &err))
        return output_error(&err);
    if (!theme && isatty(STDOUT_FILENO))
        theme_load(NULL, &invocation->theme, &err); /* a faulty remembered theme stops no command */
    if (!history_locate(&invocation->arena, &invocation->history, &err) && needs_history(invocation->command))
        return output_error(&err);
    if (needs_history(invocation->command))
        history_make_private(&invocation->history);
    return invocation->command->run(invocation);
}

int cli_main(int argc, char **argv)
{
    struct invocation invocation = {
        .commands = {commands, COUNT_OF(commands)}, .utf8_locale = text_init(), .theme = theme_plain()};
    if (argc == 2 && text_equal(argv[1], RUNNER_COMMAND))
        return runner_main() ? EXIT_DONE : EXIT_FAILED;
    sigset_t too_large; /* blocked, so that a file size limit is an error with a message */
    sigemptyset(&too_large);
    sigaddset(&too_large, SIGXFSZ);
    sigprocmask(SIG_BLOCK, &too_large, NULL);

    enum exit_status status = dispatch(&invocation, argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        struct error err;
        error_system(&err, "cannot write to standard output");
        output_error(&err);
        status = status == EXIT_DONE ? EXIT_FAILED : status;
    }
    EACH (session, invocation.sessions)
        session_free(*session);
    arena_free(&invocation.arena);
    return (int)status;
}
