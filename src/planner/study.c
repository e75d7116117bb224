/* Finds the workloads and toggles of a published study, and makes a plan of them. Nothing in the file is ever
 * run: it only chooses among the workloads that are listed here. */
#include "mitibench/study.h"

#include "mitibench/comparison.h"

#include <ctype.h>

/* The number of a workload for each result that it gives. The earliest has it. */
static json_t *index_workloads(struct arena *arena, const struct registry *registry)
{
    json_t *index = json_object();
    EACH (workload, registry->workloads)
        EACH (figure, workload->figures) {
            const char *key = heading_original_key(arena, &figure->heading);
            if (!json_object_get(index, key))
                json_object_set_new_nocheck(index, key,
                                            json_integer(INDEX_OF(workload, registry->workloads)));
        }
    return index;
}

static void add_workload(struct arena *arena, struct study *study, const struct workload *workload)
{
    if (strings_find(&study->workloads, workload->name) >= 0 ||
        strings_find(&study->unready, workload->name) >= 0)
        return;
    const char *why_unavailable = workload_why_unavailable(arena, workload);
    const char *family = text_or(workload->family, workload->name);
    strings_add(arena, why_unavailable ? &study->unready : &study->workloads,
                arena_copy(arena, workload->name));
    if (why_unavailable && !named_get(&study->reasons, family))
        *VECTOR_ADD(arena, study->reasons) =
            (struct named_text){arena_copy(arena, family), arena_copy(arena, why_unavailable)};
}

static void find_workloads(struct arena *arena, struct study *study, const struct registry *registry,
                           const struct comparison *comparison)
{
    struct arena scratch = {0};
    json_t *index = index_workloads(&scratch, registry);
    EACH (row, comparison->rows) {
        const struct heading *heading = &row->heading;
        const json_t *number = json_object_get(index, heading_original_key(&scratch, heading));
        if (number)
            add_workload(arena, study, &registry->workloads.items[json_integer_value(number)]);
        else if (!heading->secondary)
            strings_add(arena, &study->lacking,
                        arena_printf(arena, "%s%s%s", heading_test(&scratch, heading),
                                     *heading->description ? ": " : "", heading->description));
    }
    strings_drop_repeats(&study->lacking);
    json_decref(index);
    arena_free(&scratch);
}

static void add_toggle(struct arena *arena, struct strings *names, const char *word)
{
    static const struct named_text spellings[] = {{"nopti", "pti"},           {"nokpti", "pti"},
                                                  {"kaiser", "pti"},          {"retpolines", "retpoline"},
                                                  {"reptoline", "retpoline"}, {"nosmt", "smt"}};
    for (int i = 0; i < COUNT_OF(spellings); i++)
        if (text_equal(word, spellings[i].name))
            word = spellings[i].text;
    const struct toggle *toggle = toggle_find(word);
    if (!toggle)
        return;
    /* "stibp" asks for more than "indirect-branch" does. */
    const bool keeps_alias = toggle->kind == TOGGLE_PROCESS && text_equal(word, toggle->alias);
    strings_add_once(arena, names, keeps_alias ? toggle->alias : toggle->name);
}

static void add_named_toggles(struct arena *arena, struct strings *names, const char *label)
{
    char *text = text_lower(arena, label);
    for (char *at = text; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '_')
            *at = ' ';
    const struct strings words = text_words(arena, text);
    EACH (word, words)
        add_toggle(arena, names, *word);
}

/* By the settings where the file has any, else by the words of the labels. */
static struct strings toggles_between(struct arena *arena, const struct column *baseline,
                                      const struct column *other)
{
    struct strings names = {0};
    EACH (setting, other->configuration->toggles) {
        const struct setting *before = configuration_setting(baseline->configuration, setting->name);
        if (!before || !text_equal(before->requested, setting->requested))
            add_toggle(arena, &names, setting->name);
    }
    if (!other->configuration->toggles.count) {
        add_named_toggles(arena, &names, other->setting);
        add_named_toggles(arena, &names, baseline->setting);
    }
    return names;
}

static void find_toggles(struct arena *arena, struct study *study, const struct comparison *comparison)
{
    struct arena scratch = {0};
    int fewest = toggle_count;
    EACH (pair, comparison->pairs) {
        const struct strings names = toggles_between(&scratch, &comparison->columns.items[pair->baseline],
                                                     &comparison->columns.items[pair->other]);
        if (names.count)
            fewest = int_min(fewest, names.count);
        EACH (name, names)
            strings_add_once(arena, &study->toggles, *name);
    }
    study->are_together = fewest == study->toggles.count;
    arena_free(&scratch);
}

struct study study_read(struct arena *arena, const struct survey *survey, const struct session *session,
                        struct regex *filter)
{
    struct error unused; /* one session is within the limits, and a filter that fails matches nothing */
    struct study study = {.name = arena_copy(arena, session->name),
                          .switchable = survey_switchable(arena, survey)};
    const struct comparison_options options = {.filter = filter, .without_costs = true};
    struct comparison *comparison =
        comparison_build(&(struct pick){session, WHOLE_SESSION}, 1, &options, &unused);
    if (comparison) {
        find_workloads(arena, &study, &survey->registry, comparison);
        find_toggles(arena, &study, comparison);
    }
    comparison_free(comparison);
    return study;
}

bool study_needs_workloads(const struct study *study)
{
    return !study->workloads.count && !study->unready.count;
}

static bool needs_boot(const struct study *study)
{
    EACH (name, study->toggles)
        if (toggle_kind_of(toggle_find(*name))->needs_boot)
            return true;
    return false;
}

bool study_has_way(const struct study *study, enum study_way way)
{
    if (way == STUDY_OTHER_TOGGLES)
        return true;
    if (way == STUDY_BY_REBOOT)
        return needs_boot(study);
    return study->toggles.count && (way == STUDY_IN_GUEST || !needs_boot(study));
}

enum study_way study_first_way(const struct study *study)
{
    enum study_way way = STUDY_HERE;
    while (!study_has_way(study, way))
        way++;
    return way;
}

static bool vary_toggles(struct arena *arena, const struct study *study, enum study_way way,
                         struct plan *plan, struct error *err)
{
    if (plan->vary.count || plan->each.count)
        return true;
    if (way == STUDY_OTHER_TOGGLES) {
        if (!study->switchable.count)
            return error_refuse(err, "no CPU mitigation can be switched here without a boot; `--vary "
                                     "mitigations --via guest` boots guests");
        strings_add(arena, &plan->each, strings_join(arena, &study->switchable, ","));
        return true;
    }
    if (study->are_together)
        strings_add(arena, &plan->vary, strings_join(arena, &study->toggles, "+"));
    else
        strings_add(arena, &plan->each, strings_join(arena, &study->toggles, ","));
    if (way != STUDY_HERE && !plan->via)
        plan->via = way == STUDY_IN_GUEST ? "guest" : "reboot";
    return true;
}

bool study_complete_plan(struct arena *arena, const struct study *study, enum study_way way,
                         struct plan *plan, struct error *err)
{
    if (!plan->workloads.count && !plan_command_count(plan)) {
        if (study_needs_workloads(study))
            return error_refuse(
                err,
                "'%s' names no test that mitibench has; name a workload or give a command, as in "
                "`mitibench rerun STUDY build-linux`",
                study->name);
        if (!study->workloads.count)
            return error_refuse(err, "none of the study's workloads is ready. %s: %s",
                                study->reasons.items[0].name, study->reasons.items[0].text);
        plan->workloads = study->workloads;
    }
    if (!vary_toggles(arena, study, way, plan, err))
        return false;
    if (!plan->name)
        plan->name = plan_kind(plan) == SESSION_GUEST ? "rerun in a guest" : "rerun here";
    return true;
}

const char *study_describe_way(struct arena *arena, const struct study *study, enum study_way way)
{
    const char *names = strings_join(arena, &study->toggles, " and ");
    if (way == STUDY_HERE)
        return arena_printf(arena, "The study varied %s, and so does this run.", names);
    if (way == STUDY_IN_GUEST)
        return arena_printf(arena, "The study varied %s. This run does so in guests, with no reboot.", names);
    if (way == STUDY_BY_REBOOT)
        return arena_printf(arena, "The study varied %s. This run does so by rebooting this machine.", names);
    if (!study->toggles.count)
        return "The study's labels name no toggle, so this run varies what can be switched here.";
    return arena_printf(arena, "This run varies what can be switched here, which is not the study's %s.",
                        names);
}

struct strings study_omissions(struct arena *arena, const struct study *study)
{
    enum { MOST_NAMED = 20 };
    struct strings sentences = {0}, named = study->lacking;
    EACH (reason, study->reasons)
        strings_add(arena, &sentences, arena_printf(arena, "%s is left out. %s", reason->name, reason->text));
    named.count = int_min(named.count, MOST_NAMED);
    const int more = study->lacking.count - named.count;
    if (named.count)
        strings_add(arena, &sentences,
                    arena_printf(arena, "No workload matches %d of its tests: %s%s.", study->lacking.count,
                                 strings_join(arena, &named, "; "),
                                 more ? phrase_of("; and %d more", more).text : ""));
    return sentences;
}
