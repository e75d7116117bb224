/* Words a page's title and opening, and its values and verdicts. */
#include "page_texts.h"

#include "mitibench/regex.h"

#include <math.h>
#include <string.h>

enum { LONGEST_SPELLING = 10 }; /* a file's longer spelling of a value is rounded */
enum { LONGEST_TITLE_PART = 44, MOST_NAMED_DAYS = 3 };

const struct history *page_history(struct arena *arena, const struct comparison *comparison)
{
    if (!comparison->options.history_folder)
        return NULL;
    struct history *history = ARENA_ARRAY(arena, struct history, 1);
    *history = history_at(arena, comparison->options.history_folder);
    return history;
}

int page_count_sessions(const struct comparison *comparison, enum session_kind kind)
{
    int count = 0;
    EACH (session, comparison->sessions)
        if ((*session)->kind == kind)
            count++;
    return count;
}

const char *page_list(struct arena *arena, struct strings names, int most)
{
    if (names.count < 2)
        return strings_join(arena, &names, "");
    const char *last = names.count > most ? arena_printf(arena, "%d more", names.count - most + 1)
                                          : names.items[names.count - 1];
    names.count = int_min(names.count, most) - 1;
    return arena_printf(arena, "%s and %s", strings_join(arena, &names, ", "), last);
}

struct strings page_split_at_commands(struct arena *arena, const char *text)
{
    static struct regex *command;
    regex_fixed(&command, "(?<!`)`(?-i:(?:sudo )?mitibench |resume |--)[^`\\n]*+`(?!`)");
    struct strings pieces = {0};
    for (; regex_matches(command, text); text += regex_end(command)) {
        const size_t start = regex_start(command);
        strings_add(arena, &pieces, arena_copy_bytes(arena, text, start));
        strings_add(arena, &pieces,
                    arena_copy_bytes(arena, text + start + 1, regex_end(command) - start - 2));
    }
    strings_add(arena, &pieces, text);
    return pieces;
}

const char *page_session_name(struct arena *arena, const struct session *session)
{
    const char *name = text_or(session->name, "unnamed");
    return session->id ? arena_printf(arena, "session %d (%s)", session->id, name) : name;
}

const char *page_machine_line(struct arena *arena, const struct machine *machine)
{
    return text_replace(arena, machine_headline(arena, machine), "   ", ", ");
}

/* The toggles whose state differs within some pair. */
static struct strings varied_toggles(struct arena *arena, const struct comparison *comparison)
{
    struct strings names = {0};
    EACH (pair, comparison->pairs)
        EACH (setting, comparison->columns.items[pair->other].configuration->toggles) {
            const struct setting *base =
                configuration_setting(comparison->columns.items[pair->baseline].configuration, setting->name);
            if (base && !text_equal(base->requested, setting->requested))
                strings_add_once(arena, &names, setting->name);
        }
    return names;
}

/* The variants of a workload file count as one. */
static const char *workloads_text(struct arena *arena, const struct comparison *comparison)
{
    struct strings names = {0};
    int loops = 0;
    EACH (row, comparison->rows) {
        const char *name = text_or(row->heading.workload, "command");
        if (row->heading.secondary)
            continue;
        if (heading_is_built_in_loop(&row->heading))
            loops++;
        else
            strings_add(arena, &names,
                        text_equal(name, "command") ? report_row_name(arena, row)
                                                    : arena_copy_bytes(arena, name, strcspn(name, "/")));
    }
    strings_drop_repeats(&names);
    const int count = names.count + loops;
    if (loops)
        strings_add(arena, &names, arena_printf(arena, "%d built-in loop%s", loops, text_plural(loops)));
    const char *list = page_list(arena, names, names.count);
    return *list && text_width(list) <= LONGEST_TITLE_PART
               ? list
               : arena_printf(arena, "%d workload%s", count, text_plural(count));
}

/* A name that the planner made up, such as "each toggle", says nothing to a reader. */
static bool has_given_name(const struct session *session)
{
    return session->is_renamed || session->plan.name || session->kind == SESSION_IMPORT;
}

const char *page_title(struct arena *arena, const struct comparison *comparison)
{
    struct strings names = {0};
    EACH (session, comparison->sessions)
        if (has_given_name(*session) && !text_empty((*session)->name))
            strings_add(arena, &names, (*session)->name);
    const bool are_all_named = names.count == comparison->sessions.count;
    strings_drop_repeats(&names);
    if (are_all_named)
        return strings_join(arena, &names, " + ");
    if (comparison_is_of_top(comparison))
        return "The most that mitigations can cost the running programs";
    const struct strings varied = varied_toggles(arena, comparison);
    const char *workloads = workloads_text(arena, comparison), *list = page_list(arena, varied, varied.count);
    if (text_width(list) > LONGEST_TITLE_PART)
        list = arena_printf(arena, "%d mitigations", varied.count);
    if (varied.count)
        return arena_printf(arena, "The cost of %s for %s", list, workloads);
    if (explanation_applies(comparison))
        return arena_printf(arena, "The most that mitigations can cost %s", workloads);
    return arena_printf(arena, "Measurements of %s", workloads);
}

const char *page_subtitle(struct arena *arena, const struct comparison *comparison)
{
    struct strings machines = {0}, days = {0}, pieces = {0};
    EACH (column, comparison->columns)
        strings_add(arena, &machines, page_machine_line(arena, column->configuration->machine));
    strings_drop_repeats(&machines);
    /* An import starts when it is imported, which is not when it ran. */
    EACH (session, comparison->sessions)
        if ((*session)->kind != SESSION_IMPORT && (*session)->started)
            strings_add_once(arena, &days,
                             arena_copy_bytes(arena, (*session)->started, strcspn((*session)->started, "T")));
    if (days.count)
        strings_add(arena, &pieces,
                    arena_printf(arena, "Measured on %s", page_list(arena, days, MOST_NAMED_DAYS)));
    if (machines.count == 1 && *machines.items[0])
        strings_add(arena, &pieces, machines.items[0]);
    if (comparison->sessions.count == 1 && !has_given_name(comparison->sessions.items[0]))
        strings_add(arena, &pieces, page_session_name(arena, comparison->sessions.items[0]));
    return strings_join(arena, &pieces, " \u00B7 ");
}

const char *page_introduction(struct arena *arena, const struct comparison *comparison)
{
    const int imports = page_count_sessions(comparison, SESSION_IMPORT);
    const char *source = "measured these figures";
    if (comparison_is_of_top(comparison))
        source = "watched programs that were already running, and switched nothing";
    else if (imports == comparison->sessions.count)
        source = "read these figures from a file, and did not measure them itself";
    else if (imports)
        source = "measured some of these figures, and read the others from a file";
    else if (varied_toggles(arena, comparison).count)
        source = "ran the same work with each setting, and compared the timings";
    return arena_printf(arena,
                        "Mitigations are protections against flaws in CPUs, such as Spectre and Meltdown, "
                        "and they can slow programs down. "
                        "This report is by mitibench, a tool that tells what they cost. It %s.",
                        source);
}

const char *page_row_meaning(struct arena *arena, const struct comparison *comparison, const struct row *row)
{
    const struct heading *heading = &row->heading;
    const struct phrase extent = report_row_extent(comparison, row);
    struct strings pieces = {0};
    if (*heading->unit)
        strings_add(arena, &pieces, report_unit(comparison, row).name);
    if (heading->direction)
        strings_add(arena, &pieces, arena_printf(arena, "%s is better", direction_name(heading->direction)));
    else if (heading->shape != SHAPE_TEXT)
        strings_add(arena, &pieces, "direction unknown");
    if (*extent.text)
        strings_add(arena, &pieces, extent.text);
    return strings_join(arena, &pieces, ", ");
}

const char *page_value(struct arena *arena, const struct reading *reading, struct shown_unit unit)
{
    const struct entry *entry = reading->entry;
    if (!reading->result)
        return "not measured";
    if (entry->error)
        return arena_printf(arena, "failed: %s", entry->error);
    if (!isnan(reading->shown))
        return entry->text && !reading->reshaped && unit.factor == 1 && reading->shown == entry->stated &&
                       strlen(entry->text) <= LONGEST_SPELLING
                   ? entry->text
                   : arena_copy(arena, number_figure(reading->shown * unit.factor).text);
    if (!entry->series.count)
        return text_or(entry->text, "no figure");
    double lowest = NAN, highest = NAN;
    EACH (value, entry->series) {
        lowest = fmin(lowest, *value);
        highest = fmax(highest, *value);
    }
    const double mean = statistics_mean((struct values){entry->series.items, entry->series.count});
    return arena_printf(arena, "mean %s, from %s to %s", number_figure(mean * unit.factor).text,
                        number_figure(lowest * unit.factor).text, number_figure(highest * unit.factor).text);
}

const char *page_verdict(struct arena *arena, const struct comparison *comparison, const struct row *row,
                         const struct pair *pair)
{
    const char *text = report_verdict(arena, comparison, row, pair);
    const struct column *baseline = &comparison->columns.items[pair->baseline];
    /* With `setting: machine` labels, the machine says which baseline is meant. */
    if (baseline->group && text_equal(baseline->group, comparison->columns.items[pair->other].group) &&
        comparison->sessions.count == 1)
        return text;
    EACH (other, comparison->pairs)
        if (other->baseline != pair->baseline)
            return arena_printf(arena, "%s, against %s", text, baseline->label);
    return text;
}
