/* Gives each host of a node set its own copy of the plan's configurations. */
#include "steps.h"

#include "mitibench/file.h"
#include "mitibench/subrun_state.h"

#include <stdlib.h>
#include <string.h>

/* ClusterShell's own tool knows its ranges, operators and groups. It is slow to start, and the console plans
 * at every key, so the last answer is kept. */
static const char *expand(const char *set, struct error *err)
{
    static struct arena kept;
    static const char *asked, *answer;
    if (text_equal(asked, set))
        return answer;
    arena_free(&kept);
    asked = NULL;
    const char *program = path_find_program(&kept, "nodeset", getenv("PATH"));
    if (!program || !path_find_program(&kept, "clush", getenv("PATH"))) {
        error_refuse(err, "--hosts needs ClusterShell; install the package clustershell");
        return NULL;
    }
    const char *count = program_output(&kept, (const char *[]){program, "--count", "--", set, NULL}, err);
    if (count && strtod(count, NULL) > MAX_SUBRUNS) {
        error_refuse(err, "--hosts names %s hosts, more than the limit of %d", count, MAX_SUBRUNS);
        return NULL;
    }
    answer =
        count ? program_output(&kept, (const char *[]){program, "--expand", "--", set, NULL}, err) : NULL;
    if (answer)
        asked = arena_copy(&kept, set);
    else
        error_refuse(err, "--hosts takes a node set such as web[1-4] or @group: %s",
                     arena_copy(&kept, err->message));
    return answer;
}

static bool divide(struct session *session, struct error *err)
{
    static struct regex *host_name;
    struct arena *arena = &session->arena;
    const char *names = expand(session->plan.hosts, err);
    if (!names)
        return false;
    const struct strings hosts = text_words(arena, names);
    const struct configurations each = session->configurations;
    if (!hosts.count || hosts.count * each.count > MAX_CONFIGURATIONS)
        return error_refuse(err, "--hosts names %d hosts; with %d configurations, it takes from 1 to %d",
                            hosts.count, each.count, MAX_CONFIGURATIONS / each.count);
    session->configurations = (struct configurations){0};
    EACH (host, hosts) {
        if (!regex_matches(regex_fixed(&host_name, "\\A[a-z0-9_:][a-z0-9_.:@-]{0,99}\\z"), *host) ||
            text_equal(*host, "clush")) /* its lines would pass for clush's own */
            return error_refuse(err, "'%s' cannot be a host's name; give it another in ssh_config", *host);
        struct subrun *subrun = subrun_add(session, *host);
        subrun->host = *host;
        EACH (configuration, each) {
            *VECTOR_ADD(arena, subrun->configurations) = session->configurations.count;
            struct configuration *copy = VECTOR_ADD(arena, session->configurations);
            *copy = *configuration;
            copy->host = *host;
            copy->label = arena_printf(arena, "%s: %s", configuration->label, *host);
        }
    }
    session_pair_arms(session);
    return true;
}

/* Each host marks its own results. */
static bool is_emulated(void)
{
    return false;
}

static const char *describe(struct arena *arena, const struct session *session)
{
    return arena_printf(arena, "on each of %d host%s", session->subruns.count,
                        text_plural(session->subruns.count));
}

static struct phrase duration(const struct session *session, double least)
{
    if (session_kinds[plan_kind_on_each_machine(&session->plan)].boots_kernels)
        return phrase_of("as long as its boots take");
    return local_duration(session, least);
}

/* A host expands the plan itself, so that it can also resume it. */
static void request_gate(const struct session *session, const struct subrun *subrun, json_t *request)
{
    (void)subrun;
    json_put(request, "gate", gate_to_json(&session->gate));
}

const struct kind_planner hosts_planner = {
    .divide = divide,
    .is_emulated = is_emulated,
    .describe = describe,
    .duration = duration,
    .request = request_gate,
};
