/* The sections that the options of a comparison ask for: means, wins, systems and runs. */
#include "mitibench/report.h"

#include "mitibench/clock.h"

#include <math.h>

static void open_section(struct canvas *canvas, const char *title)
{
    if (canvas->count)
        canvas_line(canvas);
    canvas_wrap(canvas, ROLE_TITLE, " ", title);
}

static void draw_mean(struct canvas *canvas, const struct comparison *comparison,
                      const struct aggregate *mean)
{
    enum { VALUE_WIDTH = 10 };
    int cost_width = 22;
    for (int i = 0; mean->estimates && i < comparison->pairs.count; i++)
        cost_width = int_max(cost_width, 14 + text_width(estimate_interval_text(&mean->estimates[i]).text));
    const struct labels labels = report_labels(canvas->arena, comparison, canvas->width / 2);
    const int bar_width = int_max(canvas->width - labels.width - VALUE_WIDTH - cost_width - 7, 0);
    double largest = NAN;
    for (int i = 0; i < comparison->columns.count; i++)
        largest = fmax(largest, mean->shown[i]);
    open_section(canvas,
                 arena_printf(canvas->arena, "%s mean, %s: %d in every configuration; higher is better",
                              mean->kind == AGGREGATE_HARMONIC ? "Harmonic" : "Geometric", mean->name,
                              mean->results));
    for (int i = 0; i < comparison->columns.count; i++) {
        struct line *line = report_label(canvas, &labels, i);
        const int pair = comparison_pair_of(comparison, i);
        line_figure(line, ROLE_TEXT,
                    mean->results ? number_within(mean->shown[i], VALUE_WIDTH - 1).text : "-", VALUE_WIDTH);
        line_add(line, ROLE_RULE, " |");
        const int end = line->count + bar_width;
        if (mean->results)
            line_repeat(line, report_column_role(comparison, i), '=',
                        (int)lround(mean->shown[i] / largest * bar_width));
        line_fit(line, end);
        if (pair < 0 || !mean->estimates || !mean->pair_results[pair])
            continue;
        const struct estimate *estimate = &mean->estimates[pair];
        const struct phrase cost =
            phrase_of("cost %s %s", estimate_cost_text(estimate).text,
                      estimate_has_interval(estimate) ? estimate_interval_text(estimate).text
                                                      : phrase_of("(of %d)", mean->pair_results[pair]).text);
        if (line->count + 1 + text_width(cost.text) <= canvas->width)
            line_printf(line, report_verdict_role(estimate), " %s", cost.text);
        else
            canvas_wrap(canvas, report_verdict_role(estimate), "       ", cost.text);
        if (estimate->stalls.state == STALLS_FOUND)
            line_printf(canvas_line(canvas), ROLE_WARNING, "       With stalls, %s.",
                        estimate_mean_text(estimate).text);
        if (estimate_has_interval(estimate) && mean->pair_results[pair] != mean->results)
            line_printf(canvas_line(canvas), ROLE_QUIET, "       That cost covers %d results.",
                        mean->pair_results[pair]);
    }
}

static void draw_wins(struct canvas *canvas, const struct comparison *comparison)
{
    const struct labels labels = report_labels(canvas->arena, comparison, canvas->width / 2);
    open_section(canvas, "Wins and losses: the best and the worst value, however small the gap");
    EACH (column, comparison->columns)
        line_printf(report_label(canvas, &labels, INDEX_OF(column, comparison->columns)), ROLE_TEXT,
                    " %4d won %4d lost", column->wins, column->losses);
}

struct named_texts report_system(struct arena *arena, const struct configuration *configuration)
{
    const struct machine *machine = configuration->machine;
    struct named_texts list = {0};
    EACH (component, machine->components)
        named_set(arena, &list, component->name, component->text);
    /* An imported file's components say all that its facts were taken from, but for these. */
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        if (machine->facts[fact] && fact != FACT_BOOT_ID &&
            (!machine->components.count || fact == FACT_MICROCODE || fact == FACT_GOVERNOR))
            named_set(arena, &list, fact_infos[fact].label, machine->facts[fact]);
    EACH (item, machine->vulnerabilities)
        named_set(arena, &list, item->name, item->text);
    EACH (setting, configuration->toggles)
        named_set(arena, &list, setting->name, text_or(setting->read_back, setting->requested));
    EACH (parameter, configuration->parameters)
        named_set(arena, &list, parameter->name, parameter->text);
    return list;
}

/* Each value once, with the configurations that have it, so that any number of them fits. */
static void draw_property(struct canvas *canvas, const struct comparison *comparison,
                          const struct named_texts *systems, const char *name)
{
    json_t *labels_by_value = json_object(), *holders;
    for (int i = 0; i < comparison->columns.count; i++) {
        const char *text = text_or(named_get(&systems[i], name), "not stated");
        if (!json_object_get(labels_by_value, text))
            json_object_set_new_nocheck(labels_by_value, text, json_array());
        json_array_append_new(json_object_get(labels_by_value, text),
                              json_of_text(comparison->columns.items[i].label));
    }
    const bool differs = json_object_size(labels_by_value) > 1;
    const char *value;
    json_object_foreach (labels_by_value, value, holders) {
        canvas_wrap(canvas, differs ? ROLE_WARNING : ROLE_TEXT, phrase_of("   %-18.40s ", name).text, value);
        name = "";
        if (differs) {
            const struct strings labels = json_copy_strings(canvas->arena, holders);
            canvas_wrap(canvas, ROLE_QUIET, phrase_of("%24sin ", "").text,
                        strings_join(canvas->arena, &labels, "; "));
        }
    }
    json_decref(labels_by_value);
}

static void draw_systems(struct canvas *canvas, const struct comparison *comparison)
{
    struct named_texts *systems = ARENA_ARRAY(canvas->arena, struct named_texts, comparison->columns.count);
    struct strings names = {0};
    for (int i = 0; i < comparison->columns.count; i++) {
        systems[i] = report_system(canvas->arena, comparison->columns.items[i].configuration);
        EACH (item, systems[i])
            strings_add_once(canvas->arena, &names, item->name);
    }
    open_section(canvas, names.count ? "Systems" : "Systems: nothing is stated");
    EACH (name, names)
        draw_property(canvas, comparison, systems, *name);
}

double report_column_seconds(const struct comparison *comparison, int column)
{
    double seconds = 0;
    EACH (row, comparison->rows)
        EACH (sample, row_reading(row, column)->samples)
            if (sample->usage && !row->heading.secondary)
                seconds += sample->usage->elapsed;
    const double stated = comparison->columns.items[column].configuration->seconds;
    return stated > 0 ? stated : seconds;
}

static void draw_runs(struct canvas *canvas, const struct comparison *comparison)
{
    enum { FIELDS_WIDTH = 44 }; /* with a price */
    const struct labels labels = report_labels(
        canvas->arena, comparison, int_clamp(canvas->width - FIELDS_WIDTH, 12, canvas->width / 2));
    open_section(canvas, "Runs: date, time in tests, and price");
    EACH (column, comparison->columns) {
        struct line *line = report_label(canvas, &labels, INDEX_OF(column, comparison->columns));
        const char *date =
            text_or(column->configuration->date,
                    session_kind_of(column->session)->is_measured ? column->session->started : NULL);
        const double seconds = report_column_seconds(comparison, INDEX_OF(column, comparison->columns));
        line_printf(line, ROLE_TEXT, " %-16s %12s", date ? clock_local(date).text : "?",
                    seconds > 0 ? number_duration(seconds).text : "?");
        if (column->price > 0)
            line_printf(line, ROLE_TEXT, "  $%s", number_exact(column->price).text);
    }
}

void report_sections(struct canvas *canvas, const struct comparison *comparison)
{
    report_cost_changes(canvas, comparison, NULL);
    report_kernels(canvas, comparison);
    EACH (mean, comparison->aggregates)
        draw_mean(canvas, comparison, mean);
    if (comparison->options.wins)
        draw_wins(canvas, comparison);
    if (comparison->options.systems)
        draw_systems(canvas, comparison);
    if (comparison->options.runs)
        draw_runs(canvas, comparison);
}
