/* The command lines that repeat a report's sessions, and what those lines do not hold. */
#include "page.h"
#include "page_texts.h"

#include "../redact/redactor.h"
#include "mitibench/file.h"

#include <math.h>
#include <string.h>

static bool needs_root(const struct session *session)
{
    const struct session_kind_info *kind = session_kind_of(session);
    if (kind->is_elsewhere)
        return false;
    return kind->boots_kernels ||
           (session->configurations.count && configuration_switches_smt(session->configurations.items));
}

static const char *without_folder(struct arena *arena, const char *path)
{
    return path && *path == '/' ? arena_printf(arena, HIDDEN_FOLDER "/%s", path_name(path)) : path;
}

/* The planner has made these absolute, so they may hold more than the user typed. */
static void hide_folders(struct arena *arena, struct plan *plan)
{
    struct strings kernels = {0};
    EACH (kernel, plan->kernels) {
        const char *path = plan_kernel_path(*kernel);
        strings_add(
            arena, &kernels,
            arena_printf(arena, "%.*s%s", (int)(path - *kernel), *kernel, without_folder(arena, path)));
    }
    plan->kernels = kernels;
    plan->input = without_folder(arena, plan->input);
    plan->source = without_folder(arena, plan->source);
    plan->scratch = without_folder(arena, plan->scratch);
    plan->cc = without_folder(arena, plan->cc);
}

/* A repetition saves no workload again, and takes its trials in a new order. */
static const char *run_line(struct arena *arena, const struct session *session)
{
    struct plan plan = session->plan;
    plan.save_as = NULL;
    plan.seed = NAN;
    if (session->is_redacted)
        hide_folders(arena, &plan);
    return arena_printf(arena, "%s%s", needs_root(session) ? "sudo " : "", plan_command_line(arena, &plan));
}

/* NULL where no workload needs it. */
static const char *setup_line(struct arena *arena, const struct session *session)
{
    struct strings words =
        text_words(arena, session->kind == SESSION_GUEST ? "mitibench setup guest" : "mitibench setup");
    EACH (run, session->workload_runs)
        if (text_equal(run->kind, "file") && !session_kind_of(session)->is_remote)
            strings_add(arena, &words, run->workload);
    return words.count > 2 ? text_shell_join(arena, &words) : NULL;
}

static const char *masks_text(struct arena *arena, const char *line)
{
    static const struct named_text masks[] = {{"***", "*** stands for a secret"},
                                              {"anon-", "a name that starts with anon- stands for a host"},
                                              {"USER", "USER stands for a user's name"},
                                              {"~", "~ stands for a home folder"},
                                              {HIDDEN_FOLDER, HIDDEN_FOLDER "/ stands for a folder"},
                                              {"./", "./ may stand for the working folder"}};
    struct strings found = {0};
    for (int i = 0; i < COUNT_OF(masks); i++)
        if (strstr(line, masks[i].name))
            strings_add(arena, &found, masks[i].text);
    return arena_printf(arena,
                        "This is not the line as it ran, since what is private was taken out%s%s. Put your "
                        "own values back first.",
                        found.count ? ": " : "", strings_join(arena, &found, "; "));
}

static bool was_extended(const struct session *session)
{
    EACH (subrun, session->subruns)
        if (subrun->is_added)
            return true;
    return session->continued_until > 0;
}

static bool uses_own_folder(const struct session *session)
{
    EACH (run, session->workload_runs)
        if (run->command.count || run->directory)
            return true;
    return false;
}

static void put_measured(const struct page *page, const struct session *session)
{
    struct arena *arena = page->arena;
    const char *setup = setup_line(arena, session), *line = run_line(arena, session);
    page_put_command(page, setup ? arena_printf(arena, "%s\n%s", setup, line) : line);
    struct strings gaps = {0};
    if (session->is_plan_masked || (session->is_redacted && strstr(line, HIDDEN_FOLDER)))
        strings_add(arena, &gaps, masks_text(arena, line));
    if (uses_own_folder(session))
        strings_add(arena, &gaps,
                    "It needs the programs, files and environment variables that the commands had, which "
                    "this report does not hold.");
    if (was_extended(session))
        strings_add(arena, &gaps,
                    "The session was later given more time or boots with `mitibench resume --more`, which "
                    "this line does not repeat.");
    if (session->unknown_option)
        strings_add(arena, &gaps, "The line lacks an option that only a later release of mitibench knows.");
    if (gaps.count)
        page->format->list(page, LIST_PLAIN, &gaps);
}

static void put_watched(const struct page *page, const struct session *session)
{
    page_put_command(page,
                     arena_printf(page->arena, "sudo mitibench top --for %.0fs", fmax(session->seconds, 1)));
    page->format->paragraph(
        page,
        "That watches whatever runs at the time. Any options that chose these programs were not recorded.");
}

void page_put_repeat(const struct page *page)
{
    const struct comparison *comparison = page->comparison;
    page->format->heading(page, LEVEL_SECTION, "How to repeat it");
    EACH (item, comparison->sessions) {
        const struct session *session = *item;
        if (comparison->sessions.count > 1)
            page->format->heading(page, LEVEL_PART, page_session_name(page->arena, session));
        if (session_kind_of(session)->is_measured)
            put_measured(page, session);
        else if (session->kind == SESSION_TOP)
            put_watched(page, session);
        else
            page->format->paragraph(
                page, "These figures were read from a file, which holds no command line. Given that file, "
                      "`mitibench rerun FILE` measures the matching workloads on your machine.");
    }
}
