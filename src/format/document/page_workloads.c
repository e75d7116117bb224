/* What each workload of a report was: its commands, parameters and size, and whether it finished. */
#include "page.h"
#include "page_texts.h"

#include <math.h>
#include <string.h>

/* Its first result that the comparison shows, or NULL. */
static const struct row *row_of(const struct comparison *comparison, const struct workload_run *run)
{
    EACH (row, comparison->rows)
        if (text_equal(heading_run(&row->heading), run->workload))
            return row;
    return NULL;
}

/* "clients=50", or "clients=1, 8 and 32" where it varies. */
static const char *parameters_text(struct arena *arena, const struct session *session,
                                   const struct workload_run *run)
{
    struct strings names = {0}, texts = {0};
    EACH (preset, run->defaults)
        strings_add_once(arena, &names, preset->name);
    EACH (configuration, session->configurations)
        EACH (parameter, configuration->parameters)
            if (run->command.count && !text_equal(parameter->name, COMMAND_PARAMETER))
                strings_add_once(arena, &names, parameter->name);
    EACH (name, names) {
        struct strings values = {0};
        EACH (configuration, session->configurations) {
            const char *given = named_get(&configuration->parameters, *name);
            strings_add_once(arena, &values, text_or(given ? given : named_get(&run->defaults, *name), "''"));
        }
        strings_add(arena, &texts,
                    arena_printf(arena, "%s=%s", *name, page_list(arena, values, values.count)));
    }
    return strings_join(arena, &texts, "; ");
}

static const char *size_text(struct arena *arena, const char *size)
{
    return arena_printf(
        arena, "Size: %s.%s%s", size,
        text_starts(size, "quick") ? " A quick trial does less work than a full one, so its values do not "
                                     "compare with published ones."
                                   : "",
        strstr(size, "own input") ? " Its input is mitibench's own, and not the published test's." : "");
}

static const char *progress_text(struct arena *arena, const struct workload_run *run, const char *extent)
{
    static const char *const states[] = {[WORKLOAD_RUN_WAITING] = "Not started.",
                                         [WORKLOAD_RUN_RUNNING] = "Not finished.",
                                         [WORKLOAD_RUN_DONE] = "Finished.",
                                         [WORKLOAD_RUN_SKIPPED] = "Skipped.",
                                         [WORKLOAD_RUN_FAILED] = "Failed."};
    return *extent ? arena_printf(arena, "%s Its figures rest on %s.", states[run->state], extent)
                   : states[run->state];
}

static struct strings facts_of(const struct page *page, const struct session *session,
                               const struct workload_run *run, const struct row *row)
{
    struct arena *arena = page->arena;
    const struct heading *heading = &session->results.items[run->first_result].heading;
    const char *parameters = parameters_text(arena, session, run);
    struct strings facts = {0};
    strings_add(arena, &facts,
                arena_printf(arena, "%s.", report_row_title(arena, &(struct row){.heading = *heading})));
    if (heading_is_built_in_loop(heading))
        strings_add(arena, &facts,
                    "It is a loop built into mitibench, which repeats one operation to magnify its cost. It "
                    "is no real program.");
    if (!isnan(run->iterations))
        strings_add(arena, &facts, arena_printf(arena, "Size: %.0f iterations a trial.", run->iterations));
    if (heading->size)
        strings_add(arena, &facts, size_text(arena, heading->size));
    if (heading->stand_in)
        strings_add(arena, &facts,
                    arena_printf(arena, "A stand-in ran in its place: %s.", heading->stand_in));
    if (!text_empty(heading->arguments))
        strings_add(arena, &facts, arena_printf(arena, "Arguments: %s.", heading->arguments));
    if (*parameters)
        strings_add(arena, &facts, arena_printf(arena, "Parameters: %s.", parameters));
    if (text_equal(run->kind, "file") && !run->steps.count)
        strings_add(arena, &facts,
                    "Its commands are in its workload file; this session did not record them.");
    const bool is_alone = row && page->comparison->sessions.count == 1;
    strings_add(arena, &facts,
                progress_text(arena, run, is_alone ? report_row_extent(page->comparison, row).text : ""));
    return facts;
}

/* Under a comment of ours, and without the script's own. */
static void add_step(struct arena *arena, struct strings *lines, const char *comment, const char *script)
{
    if (text_empty(script))
        return;
    strings_add(arena, lines, arena_printf(arena, "# %s", comment));
    char *rest = arena_copy(arena, script);
    for (const char *line = text_next_line(&rest); line; line = text_next_line(&rest))
        if (*line && *line != '#')
            strings_add(arena, lines, line);
}

static struct strings commands_of(struct arena *arena, const struct session *session,
                                  const struct workload_run *run)
{
    const bool is_command = run->command.count > 0;
    struct strings lines = {0}, alternatives = {0};
    add_step(arena, &lines, "Built with", is_command ? session->plan.build : named_get(&run->steps, "build"));
    add_step(arena, &lines, "Server", is_command ? session->plan.server : named_get(&run->steps, "server"));
    EACH (configuration, session->configurations)
        if (is_command && plan_compares_commands(&session->plan))
            strings_add_once(arena, &alternatives, named_get(&configuration->parameters, COMMAND_PARAMETER));
    EACH (alternative, alternatives)
        add_step(arena, &lines, "Measured", *alternative);
    if (!alternatives.count)
        add_step(arena, &lines, "Measured",
                 is_command ? text_shell_join(arena, &run->command) : named_get(&run->steps, "trial"));
    return lines;
}

static void put_runs(const struct page *page, const struct session *session)
{
    struct arena *arena = page->arena;
    const struct comparison *comparison = page->comparison;
    const char *place = comparison->sessions.count > 1
                            ? arena_printf(arena, " in %s", page_session_name(arena, session))
                            : "";
    EACH (run, session->workload_runs) {
        const struct row *row = row_of(comparison, run);
        if (!run->result_count || (!row && comparison_is_filtered(comparison)))
            continue;
        const struct strings facts = facts_of(page, session, run, row),
                             commands = commands_of(arena, session, run);
        page->format->heading(page, LEVEL_PART, arena_printf(arena, "%s%s", run->workload, place));
        page->format->paragraph(page, strings_join(arena, &facts, " "));
        if (commands.count)
            page->format->code(page, &commands);
    }
    if (session->left_out.count)
        page->format->paragraph(page, arena_printf(arena, "Asked for and left out%s: %s.", place,
                                                   strings_join(arena, &session->left_out, ", ")));
}

static bool is_imported(const struct comparison *comparison, const struct row *row)
{
    EACH (reading, row->present)
        if (comparison->columns.items[reading->column].session->kind == SESSION_IMPORT)
            return true;
    return false;
}

/* Those of which their file says more than a name and a version. */
static struct page_table table_of_imported(struct arena *arena, const struct comparison *comparison)
{
    struct page_table table = {0};
    TABLE_ADD(arena, &table, "Imported workload", "Version", "Arguments", "Size");
    EACH (row, comparison->rows) {
        const struct heading *heading = &row->heading;
        const char *version = heading_version(heading);
        if (heading->secondary || !is_imported(comparison, row) ||
            !(!text_empty(heading->arguments) || heading->size || heading->stand_in))
            continue;
        const char *size = text_or(heading->size, "not stated");
        TABLE_ADD(arena, &table, report_row_name(arena, row), text_or(version, "not stated"),
                  text_or(heading->arguments, "not stated"),
                  heading->stand_in ? arena_printf(arena, "%s; stand-in: %s", size, heading->stand_in)
                                    : size);
    }
    return table;
}

void page_put_workloads(const struct page *page)
{
    struct arena *arena = page->arena;
    const struct comparison *comparison = page->comparison;
    if (comparison_is_of_top(comparison))
        return;
    page->format->heading(page, LEVEL_SECTION, "The workloads");
    if (page_count_sessions(comparison, SESSION_IMPORT) < comparison->sessions.count)
        page->format->remark(page, "A workload is the work that is measured, and a trial runs it once. A "
                                   "round has one trial of each configuration.");
    if (comparison_is_filtered(comparison))
        page->format->paragraph(page,
                                "A filter chose the results of this report, so more may have been measured.");
    const struct strings conditions = report_conditions(arena, comparison),
                         today = report_today(arena, comparison);
    EACH (sentence, conditions)
        if (strings_find(&today, *sentence) < 0)
            page->format->paragraph(page, *sentence);
    EACH (session, comparison->sessions)
        put_runs(page, *session);
    if (page_count_sessions(comparison, SESSION_IMPORT))
        page->format->paragraph(page, "An imported file records no commands.");
    const struct page_table imported = table_of_imported(arena, comparison);
    if (imported.rows.count > 1)
        page->format->table(page, &imported);
}
