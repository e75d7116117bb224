/* The hidden subcommands, which mitibench itself runs in another boot or on another host. */
#ifndef MITIBENCH_CLI_INTERNAL_H
#define MITIBENCH_CLI_INTERNAL_H

#include "../invocation.h"

enum exit_status command_campaign(struct invocation *invocation);
enum exit_status command_subrun(struct invocation *invocation);
enum exit_status command_host(struct invocation *invocation);

/* Prints the line that tells the starter of a subrun why it cannot run. */
enum exit_status subrun_refuse(const struct error *err);

#endif
