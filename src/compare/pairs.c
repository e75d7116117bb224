/* Decides which columns are compared with which.
 *
 * A family is the columns of one pick on one machine; picks of a single column form a family together.
 * Each family is compared with its own baseline, and each other pick with its like in the least protected
 * one, or else the first. Where every pick holds a mitigation's cost of its own, the latter must be asked
 * for: it sets one machine or day against another. */
#include "steps.h"

static void add_pair(struct comparison *comparison, int baseline, int other)
{
    if (baseline != other)
        *VECTOR_ADD(&comparison->arena, comparison->pairs) =
            (struct pair){.baseline = baseline, .other = other};
}

static bool is_alone(const struct comparison *comparison, int index)
{
    const struct column *columns = comparison->columns.items;
    return (index == 0 || columns[index - 1].pick != columns[index].pick) &&
           (index + 1 == comparison->columns.count || columns[index + 1].pick != columns[index].pick);
}

/* Gives each column the number of its family's first column. */
static int *find_families(struct comparison *comparison)
{
    int *families = ARENA_ARRAY(&comparison->arena, int, comparison->columns.count);
    json_t *firsts = json_object();
    for (int i = 0; i < comparison->columns.count; i++) {
        const struct column *column = &comparison->columns.items[i];
        const char *key =
            arena_printf(&comparison->arena, "%d %s", is_alone(comparison, i) ? -1 : column->pick,
                         text_or(column->group, ""));
        if (!json_object_get(firsts, key))
            json_object_set_new_nocheck(firsts, key, json_integer(i));
        families[i] = (int)json_integer_value(json_object_get(firsts, key));
    }
    json_decref(firsts);
    return families;
}

/* Our own sessions put their baseline first; in other people's files the settings or the label have to tell.
 */
static int unprotected_signs(const struct column *column)
{
    if (column->session->status != STATUS_IMPORTED)
        return 0;
    int signs = 0;
    EACH (setting, column->configuration->toggles)
        if (setting_is_unprotected(setting))
            signs += WEIGHT_UNPROTECTED;
    return signs + side_words_weight(column->setting);
}

/* An import is called after its file, as in "redis-off.csv". */
static bool has_less_protected_name(const struct column *column, const struct column *rival)
{
    return column->session->status == STATUS_IMPORTED && rival->session->status == STATUS_IMPORTED &&
           side_words_weight(column->session->name) > side_words_weight(rival->session->name);
}

/* Between picks, the recorded states decide before any label does, so that the order of operands turns no
 * sign. */
static bool is_better_baseline(const struct column *column, const struct column *best)
{
    const int exposure = column->pick == best->pick
                             ? 0
                             : configurations_compare_exposure(column->configuration, best->configuration);
    if (exposure)
        return exposure > 0;
    const int signs = unprotected_signs(column), best_signs = unprotected_signs(best);
    if (signs != best_signs)
        return signs > best_signs;
    return column->pick != best->pick && has_less_protected_name(column, best);
}

/* The family's column with the wanted setting, else the first of the least protected. Returns -1 when no
 * column has the wanted setting. */
static int family_baseline(const struct comparison *comparison, const int *families, int family,
                           const char *wanted)
{
    int best = -1;
    for (int i = family; i < comparison->columns.count; i++) {
        if (families[i] != family)
            continue;
        const struct column *column = &comparison->columns.items[i];
        if (wanted) {
            if (text_equal(column->setting, wanted))
                return i;
            continue;
        }
        if (best < 0 || is_better_baseline(column, &comparison->columns.items[best]))
            best = i;
    }
    return best;
}

/* What its session decided for a column, where the other side is shown too. */
struct planned_role {
    int baseline; /* a column, or -1 */
    bool is_baseline;
};

static struct planned_role *find_planned_roles(struct comparison *comparison)
{
    const struct column *columns = comparison->columns.items;
    const int count = comparison->columns.count;
    struct planned_role *roles = ARENA_ARRAY(&comparison->arena, struct planned_role, count);
    for (int start = 0, end = 0; start < count; start = end) {
        const struct session *session = columns[start].session;
        int *column_of = ARENA_ARRAY(&comparison->arena, int, session->configurations.count);
        for (int i = 0; i < session->configurations.count; i++)
            column_of[i] = -1;
        for (; end < count && columns[end].pick == columns[start].pick; end++) {
            column_of[INDEX_OF(columns[end].configuration, session->configurations)] = end;
            roles[end].baseline = -1;
        }
        EACH (pair, session->pairs) {
            const int baseline = column_of[pair->baseline], other = column_of[pair->other];
            if (baseline >= 0 && other >= 0) {
                roles[other].baseline = baseline;
                roles[baseline].is_baseline = true;
            }
        }
    }
    return roles;
}

static void pair_within_families(struct comparison *comparison, const int *families, const char *wanted)
{
    const struct planned_role *roles = find_planned_roles(comparison);
    for (int family = 0; family < comparison->columns.count; family++) {
        if (families[family] != family)
            continue;
        const int baseline = family_baseline(comparison, families, family, wanted);
        const int pairs_before = comparison->pairs.count;
        for (int i = family; baseline >= 0 && i < comparison->columns.count; i++) {
            if (families[i] != family)
                continue;
            if (!wanted && roles[i].baseline >= 0)
                add_pair(comparison, roles[i].baseline, i);
            else if (wanted || !roles[i].is_baseline)
                add_pair(comparison, baseline, i);
        }
        const struct column *first = &comparison->columns.items[family];
        if (first->group && comparison->pairs.count == pairs_before)
            comparison_note(
                comparison,
                "%s has no baseline, so it has no cost: nothing on that machine pairs with \"%s\".",
                first->group, first->setting);
    }
}

/* hyperfine labels each command by its line, which ours have as a parameter, whatever their labels. */
static bool is_imported_as(const struct column *imported, const struct column *ours)
{
    return imported->session->status == STATUS_IMPORTED && plan_compares_commands(&ours->session->plan) &&
           !ours->configuration->host &&
           text_equal(imported->configuration->label,
                      named_get(&ours->configuration->parameters, COMMAND_PARAMETER));
}

static int namesake_in_pick(const struct comparison *comparison, int pick, const struct column *column)
{
    EACH (candidate, comparison->columns)
        if (candidate->pick == pick &&
            text_equal(candidate->configuration->label, column->configuration->label))
            return INDEX_OF(candidate, comparison->columns);
    EACH (candidate, comparison->columns)
        if (candidate->pick == pick &&
            (is_imported_as(candidate, column) || is_imported_as(column, candidate)))
            return INDEX_OF(candidate, comparison->columns);
    return -1;
}

/* The baseline of the family that the others are compared with. */
static int find_reference(const struct comparison *comparison, const int *families)
{
    const struct column *columns = comparison->columns.items;
    int reference = family_baseline(comparison, families, 0, NULL);
    for (int start = 1; start < comparison->columns.count; start++) {
        if (families[start] != start || columns[start - 1].pick == columns[start].pick)
            continue;
        const int baseline = family_baseline(comparison, families, start, NULL);
        const int namesake = namesake_in_pick(comparison, columns[reference].pick, &columns[baseline]);
        const struct column *rival = &columns[namesake >= 0 ? namesake : reference];
        const int exposure =
            configurations_compare_exposure(columns[baseline].configuration, rival->configuration);
        if (exposure ? exposure > 0 : has_less_protected_name(&columns[baseline], rival))
            reference = baseline;
    }
    return reference;
}

static bool share_a_row(const struct comparison *comparison, int a, int b)
{
    EACH (row, comparison->rows)
        if (row_reading(row, a)->result && row_reading(row, b)->result)
            return true;
    return false;
}

/* A baseline, unless only another of its family has a result in common with the opposite column. That is so
 * where one of hyperfine's commands is ours. */
static int side_against(const struct comparison *comparison, const int *families, int baseline, int opposite)
{
    if (share_a_row(comparison, baseline, opposite))
        return baseline;
    for (int i = 0; i < comparison->columns.count; i++)
        if (families[i] == families[baseline] && share_a_row(comparison, i, opposite))
            return i;
    return baseline;
}

static void pair_across_picks(struct comparison *comparison, const int *families)
{
    const struct column *columns = comparison->columns.items;
    const int reference = find_reference(comparison, families);
    for (int start = 0, end = 0; start < comparison->columns.count; start = end) {
        while (end < comparison->columns.count && columns[end].pick == columns[start].pick)
            end++;
        if (families[start] == families[reference])
            continue;
        const int pairs_before = comparison->pairs.count;
        for (int i = start; i < end; i++) {
            const int namesake = namesake_in_pick(comparison, columns[reference].pick, &columns[i]);
            if (namesake >= 0)
                add_pair(comparison, namesake, i);
        }
        if (comparison->pairs.count > pairs_before || families[start] != start ||
            (columns[start].group && is_alone(comparison, start)))
            continue;
        const int other =
            side_against(comparison, families, family_baseline(comparison, families, start, NULL), reference);
        add_pair(comparison, side_against(comparison, families, reference, other), other);
    }
}

static int find_baseline(const struct comparison *comparison, const char *wanted)
{
    EACH (column, comparison->columns)
        if (text_equal(column->label, wanted))
            return INDEX_OF(column, comparison->columns);
    EACH (column, comparison->columns)
        if (text_equal(column->configuration->label, wanted) || text_equal(column->session->name, wanted) ||
            (column->session->id && text_equal(phrase_of("%d", column->session->id).text, wanted)))
            return INDEX_OF(column, comparison->columns);
    return -1;
}

static bool pair_with_chosen(struct comparison *comparison, const int *families, const char *wanted,
                             struct error *err)
{
    struct strings labels = {0};
    EACH (column, comparison->columns) {
        strings_add(&comparison->arena, &labels, column->label);
        if (column->group && text_equal(column->setting, wanted)) {
            pair_within_families(comparison, families, wanted);
            return true;
        }
    }
    const int baseline = find_baseline(comparison, wanted);
    if (baseline < 0)
        return error_refuse(err, "no configuration is labelled '%s'; the labels are: %s", wanted,
                            strings_join(&comparison->arena, &labels, "; "));
    for (int i = 0; i < comparison->columns.count; i++)
        add_pair(comparison, baseline, i);
    return true;
}

/* Commands or parameters alone give no mitigation's cost. An import's labels may say what we cannot read. */
static bool may_be_a_mitigation(const struct column *column)
{
    return column->session->status == STATUS_IMPORTED || column->configuration->toggles.count ||
           column->configuration->kernel || column->session->plan.boot_args.count;
}

static bool is_within_a_pick(const struct comparison *comparison, const struct pair *pair)
{
    return comparison->columns.items[pair->baseline].pick == comparison->columns.items[pair->other].pick;
}

static bool is_mitigation_cost(const struct comparison *comparison, const struct pair *pair)
{
    return is_within_a_pick(comparison, pair) && may_be_a_mitigation(&comparison->columns.items[pair->other]);
}

static void put_mitigation_costs_first(struct comparison *comparison)
{
    struct pair *sorted = ARENA_ARRAY(&comparison->arena, struct pair, comparison->pairs.count);
    int count = 0;
    EACH (pair, comparison->pairs)
        if (is_mitigation_cost(comparison, pair))
            sorted[count++] = *pair;
    EACH (pair, comparison->pairs)
        if (!is_mitigation_cost(comparison, pair))
            sorted[count++] = *pair;
    comparison->pairs.items = sorted;
    comparison->pairs.capacity = count;
}

static bool every_pick_holds_a_cost(struct comparison *comparison)
{
    const struct column *columns = comparison->columns.items;
    bool *holds = ARENA_ARRAY(&comparison->arena, bool, columns[comparison->columns.count - 1].pick + 1);
    EACH (pair, comparison->pairs)
        if (is_mitigation_cost(comparison, pair))
            holds[columns[pair->other].pick] = true;
    EACH (column, comparison->columns)
        if (!holds[column->pick])
            return false;
    return true;
}

static void omit_pairs_across(struct comparison *comparison)
{
    int kept = 0;
    EACH (pair, comparison->pairs)
        if (is_within_a_pick(comparison, pair))
            comparison->pairs.items[kept++] = *pair;
    comparison->omits_pairs_across = kept < comparison->pairs.count;
    comparison->pairs.count = kept;
}

bool comparison_choose_pairs(struct comparison *comparison, struct error *err)
{
    const int *families = find_families(comparison);
    if (comparison->options.baseline)
        return pair_with_chosen(comparison, families, comparison->options.baseline, err);
    pair_across_picks(comparison, families);
    pair_within_families(comparison, families, NULL);
    if (comparison->options.across || !comparison->pairs.count)
        return true;
    if (every_pick_holds_a_cost(comparison))
        omit_pairs_across(comparison);
    else
        put_mitigation_costs_first(comparison);
    return true;
}
