/* `log`. */
#include "../output.h"
#include "commands.h"

#include "mitibench/report.h"

/* One attempt to boot. */
struct boot_log {
    const char *host; /* NULL on this machine */
    const struct session *session;
    const struct subrun *boot;
    int attempt; /* from 0 */
};

struct boot_logs {
    struct boot_log *items;
    int count, capacity;
    int most_boots; /* on one machine */
};

/* `wanted` counts from 1; 0 takes all. */
static void gather(struct arena *arena, const struct session *session, const char *host, long long wanted,
                   struct boot_logs *logs)
{
    EACH (subrun, session->subruns) {
        const int number = INDEX_OF(subrun, session->subruns) + 1;
        if (subrun->host && subrun->session)
            gather(arena, subrun->session, subrun->host, wanted, logs);
        if (subrun->host)
            continue;
        logs->most_boots = int_max(logs->most_boots, number);
        for (int i = 0; i < subrun->logs.count && (!wanted || wanted == number); i++)
            *VECTOR_ADD(arena, *logs) = (struct boot_log){host, session, subrun, i};
    }
}

static bool select_logs(struct invocation *invocation, const struct session *session, struct boot_logs *logs,
                        struct error *err)
{
    const char *typed = invocation->operands.count > 1 ? invocation->operands.items[1] : NULL;
    long long wanted = 0;
    const bool is_number = !typed || (number_parse_integer(typed, &wanted) && wanted > 0);
    gather(&invocation->arena, session, NULL, wanted, logs);
    if (!logs->most_boots)
        return error_refuse(err, "session %d booted no kernel; only --via guest and --via reboot keep logs",
                            session->id);
    if (!is_number || wanted > logs->most_boots)
        return error_refuse(err, "session %d has the boots 1 to %d, and no boot '%s'", session->id,
                            logs->most_boots, typed);
    return logs->count || error_fail(err, "session %d has no log of %s; one is kept when a boot ends",
                                     session->id, typed ? "that boot" : "any boot");
}

static void print_log(const struct boot_log *log)
{
    struct arena scratch = {0};
    const char *attempt =
        log->boot->logs.count > 1 ? arena_printf(&scratch, ", attempt %d", log->attempt + 1) : "";
    puts(text_safe(&scratch,
                   arena_printf(&scratch, "== %s%s%s%s ==", text_or(log->host, ""), log->host ? ": " : "",
                                report_subrun_name(log->session, log->boot).text, attempt)));
    char *rest = arena_copy(&scratch, log->boot->logs.items[log->attempt]);
    for (const char *line = text_next_line(&rest); line; line = text_next_line(&rest))
        puts(text_safe(&scratch, line));
    arena_free(&scratch);
}

static json_t *logs_to_json(const struct boot_logs *logs)
{
    json_t *array = json_array();
    EACH (log, *logs) {
        json_t *object = json_pack("{si si}", "boot", INDEX_OF(log->boot, log->session->subruns) + 1,
                                   "attempt", log->attempt + 1);
        json_put_text(object, "label", log->boot->label);
        json_put_text(object, "host", log->host);
        json_put_text(object, "text", log->boot->logs.items[log->attempt]);
        json_array_append_new(array, object);
    }
    return json_pack("{so}", "logs", array);
}

enum exit_status command_log(struct invocation *invocation)
{
    struct error err;
    struct boot_logs logs = {0};
    const int id = history_resolve(&invocation->history, invocation->operands.items[0], &err);
    const struct session *session =
        id ? invocation_keep(invocation, history_load(&invocation->history, id, &err)) : NULL;
    if (!session || !select_logs(invocation, session, &logs, &err))
        return output_error(&err);
    if (invocation->options.json)
        output_json(logs_to_json(&logs));
    else
        EACH (log, logs)
            print_log(log);
    return EXIT_DONE;
}
