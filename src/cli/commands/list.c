/* `list`: the workloads and suites, and which of them can run here. */
#include "../output.h"
#include "commands.h"
#include "mitibench/registry.h"

static json_t *listed_json(const char *name, const char *kind, const char *summary,
                           const char *why_unavailable)
{
    return json_pack("{so sb so ss so}", "name", json_of_text(name), "available", !why_unavailable, "reason",
                     json_of_text(why_unavailable), "kind", kind, "summary", json_of_text(summary));
}

enum exit_status command_list(struct invocation *invocation)
{
    enum { NAME_WIDTH = 28 };
    struct arena *arena = &invocation->arena;
    const struct registry registry = registry_load(arena);
    struct canvas canvas = output_canvas(invocation, arena);
    json_t *array = json_array();
    const char *group = NULL, *said = NULL;
    EACH (workload, registry.workloads) {
        const char *why_unavailable = workload_why_unavailable(arena, workload);
        json_array_append_new(array,
                              listed_json(workload->name, "workload", workload->summary, why_unavailable));
        if (!text_equal(group, workload->group))
            line_printf(canvas_line(&canvas), ROLE_TITLE, " %s", workload->group);
        group = workload->group;
        canvas_wrap(&canvas, ROLE_TEXT, arena_printf(arena, "   %-*s ", NAME_WIDTH, workload->name),
                    workload->summary);
        if (why_unavailable && !text_equal(why_unavailable, said))
            canvas_wrap(&canvas, ROLE_WARNING, "     ! ", why_unavailable);
        said = why_unavailable;
    }
    line_add(canvas_line(&canvas), ROLE_TITLE, " Suites");
    EACH (suite, registry.suites) {
        const char *why_unavailable = NULL;
        EACH (member, suite->members)
            if (!why_unavailable)
                why_unavailable = workload_why_unavailable(arena, registry_find(&registry, *member));
        json_t *object = listed_json(suite->name, "suite", suite->summary, why_unavailable);
        json_put(object, "workloads", json_of_strings(&suite->members));
        json_array_append_new(array, object);
        canvas_wrap(&canvas, ROLE_TEXT, phrase_of("   %-*s ", NAME_WIDTH, suite->name).text,
                    arena_printf(arena, "%s (%d)", suite->summary, suite->members.count));
    }
    if (invocation->options.json)
        output_json(json_incref(array));
    else
        output_print(invocation, &canvas, stdout);
    json_decref(array);
    return EXIT_DONE;
}
