/* The subcommands, as the table in dispatch.c calls them. */
#ifndef MITIBENCH_CLI_COMMANDS_H
#define MITIBENCH_CLI_COMMANDS_H

#include "../invocation.h"

enum exit_status command_status(struct invocation *invocation);
enum exit_status command_list(struct invocation *invocation);
enum exit_status command_setup(struct invocation *invocation);
enum exit_status command_setup_guest(struct invocation *invocation); /* reached through command_setup() */
enum exit_status command_run(struct invocation *invocation);
enum exit_status command_rerun(struct invocation *invocation);
enum exit_status command_bisect(struct invocation *invocation);
enum exit_status command_top(struct invocation *invocation);
enum exit_status command_resume(struct invocation *invocation);
enum exit_status command_stop(struct invocation *invocation);
enum exit_status command_skip(struct invocation *invocation);
enum exit_status command_log(struct invocation *invocation);
enum exit_status command_compare(struct invocation *invocation);
enum exit_status command_import(struct invocation *invocation);
enum exit_status command_export(struct invocation *invocation);
enum exit_status command_history(struct invocation *invocation);
enum exit_status command_trend(struct invocation *invocation);
enum exit_status command_rename(struct invocation *invocation);
enum exit_status command_delete(struct invocation *invocation);
enum exit_status command_restore(struct invocation *invocation);
enum exit_status command_completions(struct invocation *invocation);
enum exit_status command_complete(struct invocation *invocation);
enum exit_status command_manual(struct invocation *invocation);
enum exit_status command_help(struct invocation *invocation);

/* Describes invocation->command, as --help does. */
void help_print(struct invocation *invocation);

#endif
