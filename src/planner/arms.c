/* Expands --vary, --each and --set, which are shorthand for a list of arms. */
#include "steps.h"

#include "mitibench/boot_mode.h"
#include "mitibench/note_phrases.h"

#include <ctype.h>
#include <string.h>

/* One value of an axis: some names, each with its value. */
struct level {
    const char *label;
    struct named_texts values;
};

struct axis {
    struct level *items;
    int count, capacity;
};

struct expansion {
    struct session *session;
    struct arena *arena;
    VECTOR(struct axis) axes;
    struct strings claimed; /* the names that some option already decides */
    struct error *err;
};

static const char *protected_side(const struct toggle *toggle)
{
    return switch_name(toggle->unprotected == SWITCH_OFF ? SWITCH_ON : SWITCH_OFF);
}

static bool refuse_name(struct expansion *expansion, const char *name)
{
    return error_refuse(expansion->err,
                        "there is no toggle '%s'; `mitibench status` lists them. A parameter needs its "
                        "values, as in jobs=2,4",
                        name);
}

/* Checks a name, and gives it in the spelling that labels use. */
static const char *claim(struct expansion *expansion, const char *typed)
{
    const struct toggle *toggle = toggle_find(typed);
    bool plain = isalpha((unsigned char)typed[0]);
    for (const char *c = typed; *c; c++)
        plain = plain && (isalnum((unsigned char)*c) || strchr("_-", *c));
    if (!plain) {
        refuse_name(expansion, typed);
        return NULL;
    }
    const char *name = toggle ? toggle->name : typed;
    if (strings_find(&expansion->claimed, name) >= 0) {
        error_refuse(expansion->err, "%s is given twice among --vary, --each and --set; give it once", name);
        return NULL;
    }
    strings_add(expansion->arena, &expansion->claimed, name);
    return toggle && toggle->alias && strcasecmp(typed, toggle->alias) == 0 ? toggle->alias : name;
}

static bool claim_all(struct expansion *expansion, struct strings *names, bool toggles_only)
{
    EACH (name, *names) {
        if (toggles_only && !toggle_find(*name))
            return refuse_name(expansion, *name);
        *name = claim(expansion, *name);
        if (!*name)
            return false;
    }
    return true;
}

/* Every toggle of `names` on one side. */
static struct level side_level(struct arena *arena, const struct strings *names, bool is_protected)
{
    struct level level = {0};
    struct strings separate = {0};
    bool uniform = true;
    EACH (name, *names) {
        const struct toggle *toggle = toggle_find(*name);
        const char *value = is_protected ? protected_side(toggle) : switch_name(toggle->unprotected);
        named_set(arena, &level.values, *name, value);
        strings_add(arena, &separate, arena_printf(arena, "%s=%s", *name, value));
        uniform = uniform && text_equal(value, level.values.items[0].text);
    }
    level.label =
        uniform && level.values.count
            ? arena_printf(arena, "%s=%s", strings_join(arena, names, "+"), level.values.items[0].text)
            : strings_join(arena, &separate, "+");
    return level;
}

/* The value as labels spell it; NULL when the toggle lacks it. */
static const char *toggle_value(struct expansion *expansion, const char *name, const char *typed)
{
    struct arena *arena = expansion->arena;
    const struct toggle *toggle = toggle_find(name);
    const char *value = toggle_value_find(arena, toggle, typed);
    const struct strings values = toggle_values(arena, toggle, NULL);
    if (!value && values.count == 2)
        error_refuse(expansion->err, "%s takes on or off, not '%s'", name, typed);
    else if (!value)
        error_refuse(expansion->err, "%s has no mode '%.80s'; it takes one of: %s", name, typed,
                     strings_join(arena, &values, " "));
    else if (text_equal(toggle->name, "spectre_v2") && text_equal(value, "on"))
        session_note(expansion->session,
                     DEFAULT_DEFENCE_PHRASE ". What x86 kernels call "
                                            "on, which also forces spectre_v2_user, is the mode force.");
    return value;
}

static bool add_value(struct expansion *expansion, struct axis *axis, const struct strings *names,
                      const char *value)
{
    struct arena *arena = expansion->arena;
    struct level level = {0};
    bool unprotected = false;
    EACH (name, *names) {
        const struct toggle *toggle = toggle_find(*name);
        if (toggle)
            value = toggle_value(expansion, *name, value);
        if (!value)
            return false;
        unprotected = unprotected || (toggle && text_equal(value, switch_name(toggle->unprotected)));
        named_set(arena, &level.values, *name, value);
    }
    level.label = arena_printf(arena, "%s=%s", strings_join(arena, names, "+"), value);
    EACH (earlier, *axis)
        if (text_equal(earlier->label, level.label))
            return error_refuse(expansion->err,
                                "%s is given twice; for two identical configurations, use --vary none",
                                level.label);
    *VECTOR_ADD(arena, *axis) = level;
    if (unprotected) { /* the baseline comes first, in whatever order the values were typed */
        memmove(axis->items + 1, axis->items, (size_t)(axis->count - 1) * sizeof level);
        axis->items[0] = level;
    }
    return true;
}

/* At each comma but one that is written "\,". Any other backslash stays as it is. */
static struct strings split_values(struct arena *arena, const char *text)
{
    struct strings values = {0};
    char *start = arena_alloc(arena, strlen(text) + 1), *end = start;
    for (; *text; text++) {
        if (*text == ',') {
            strings_add(arena, &values, text_trim(start));
            start = ++end;
            continue;
        }
        if (text_starts(text, "\\,"))
            text++;
        *end++ = *text;
    }
    strings_add(arena, &values, text_trim(start));
    return values;
}

/* A word that is no mode by itself continues the one before it, as in "off,full,nosmt". */
static struct strings join_modes(struct arena *arena, const struct toggle *toggle, struct strings words)
{
    struct strings modes = {0};
    if (!toggle)
        return words;
    EACH (word, words) {
        const char *joined =
            modes.count ? arena_printf(arena, "%s,%s", modes.items[modes.count - 1], *word) : NULL;
        if (joined && !toggle_value_find(arena, toggle, *word) && toggle_value_find(arena, toggle, joined))
            modes.items[modes.count - 1] = joined;
        else
            strings_add(arena, &modes, *word);
    }
    return modes;
}

static bool add_vary(struct expansion *expansion, const char *text)
{
    struct arena *arena = expansion->arena;
    struct axis axis = {0};
    const char *equals = strchr(text, '=');
    struct strings names = text_split(arena, arena_copy_bytes(arena, text, strcspn(text, "=")), "+");
    if (strcasecmp(text, "none") == 0) {
        *VECTOR_ADD(arena, axis) = (struct level){.label = FIRST_TWIN_LABEL};
        *VECTOR_ADD(arena, axis) = (struct level){.label = SECOND_TWIN_LABEL};
    } else if (!equals && strchr(text, ',')) {
        return error_refuse(expansion->err,
                            "'%s' is ambiguous: use --each for each toggle alone, + to switch them together, "
                            "or one --vary each for every combination",
                            text);
    } else if (!claim_all(expansion, &names, !equals)) {
        return false;
    } else if (!equals) {
        *VECTOR_ADD(arena, axis) = side_level(arena, &names, false);
        *VECTOR_ADD(arena, axis) = side_level(arena, &names, true);
    } else {
        const struct strings values =
            join_modes(arena, toggle_find(names.items[0]), split_values(arena, equals + 1));
        if (values.count < 2)
            return error_refuse(expansion->err, "--vary %s has only one value; add another, or use --set",
                                text);
        for (int i = 0; i < int_min(values.count, MAX_PLAN_CONFIGURATIONS + 1); i++)
            if (!add_value(expansion, &axis, &names, values.items[i]))
                return false;
    }
    *VECTOR_ADD(arena, expansion->axes) = axis;
    return true;
}

/* An item of the list may be several toggles that are switched as one: A+B. */
static bool add_each(struct expansion *expansion, const struct plan *plan)
{
    struct arena *arena = expansion->arena;
    const struct strings items = text_split(arena, strings_join(arena, &plan->each, ","), ",");
    struct strings names = text_split(arena, strings_join(arena, &items, "+"), "+");
    if (!claim_all(expansion, &names, true))
        return false;
    struct axis axis = {0};
    *VECTOR_ADD(arena, axis) = side_level(arena, &names, false);
    for (int item = 0, first = 0; item < items.count; item++) {
        const int count = text_split(arena, items.items[item], "+").count;
        const struct level own =
            side_level(arena, &(struct strings){names.items + first, count, count}, true);
        struct level level = side_level(arena, &names, false);
        EACH (value, own.values)
            named_set(arena, &level.values, value->name, value->text);
        level.label = own.label;
        *VECTOR_ADD(arena, axis) = level;
        first += count;
    }
    if (items.count > 1)
        axis.items[0].label = "all-off";
    if (items.count > 1 && plan->explain)
        *VECTOR_ADD(arena, axis) = (struct level){ALL_ON_LABEL, side_level(arena, &names, true).values};
    *VECTOR_ADD(arena, expansion->axes) = axis;
    return true;
}

static bool add_set(struct expansion *expansion, const char *text)
{
    struct arena *arena = expansion->arena;
    const char *equals = strchr(text, '=');
    if (!equals)
        return error_refuse(expansion->err, "--set needs a value, as in --set %s=on", text);
    struct axis axis = {0};
    struct strings names = text_split(arena, arena_copy_bytes(arena, text, (size_t)(equals - text)), "+");
    if (!claim_all(expansion, &names, false) || !add_value(expansion, &axis, &names, equals + 1))
        return false;
    *VECTOR_ADD(arena, expansion->axes) = axis;
    return true;
}

static bool add_kernels(struct expansion *expansion, const struct plan *plan)
{
    struct axis axis = {0};
    const struct strings names = text_words(expansion->arena, KERNEL_PARAMETER);
    if (!claim(expansion, KERNEL_PARAMETER))
        return false;
    for (int i = 0; i < int_min(plan->kernels.count, MAX_PLAN_CONFIGURATIONS + 1); i++)
        if (!add_value(expansion, &axis, &names, plan_kernel_name(expansion->arena, plan, i)))
            return false;
    *VECTOR_ADD(expansion->arena, expansion->axes) = axis;
    return true;
}

static bool add_commands(struct expansion *expansion, const struct workload *workload)
{
    struct axis axis = {0};
    EACH (alternative, workload->alternatives) {
        struct level *level = VECTOR_ADD(expansion->arena, axis);
        level->label = alternative->label;
        named_set(expansion->arena, &level->values, COMMAND_PARAMETER, alternative->value);
    }
    *VECTOR_ADD(expansion->arena, expansion->axes) = axis;
    return claim(expansion, COMMAND_PARAMETER) != NULL;
}

static bool is_requested(const struct configuration *configuration, const char *name, const char *side)
{
    const struct setting *setting = configuration_setting(configuration, name);
    return setting && text_equal(setting->requested, side);
}

/* These two act between sibling threads, so without SMT they do not exist. */
static bool drop_impossible(struct session *session, struct error *err)
{
    struct strings dropped = {0};
    int kept = 0;
    EACH (configuration, session->configurations)
        if (is_requested(configuration, SMT_TOGGLE, "off") &&
            (is_requested(configuration, "stibp", "on") || is_requested(configuration, "core-sched", "on")))
            strings_add(&session->arena, &dropped, configuration->label);
        else
            session->configurations.items[kept++] = *configuration;
    session->configurations.count = kept;
    if (dropped.count)
        session_note(session, "Skipped, because STIBP and core scheduling need SMT: %s.",
                     strings_join(&session->arena, &dropped, "; "));
    return kept || error_refuse(
                       err, "STIBP and core scheduling need SMT, so no configuration of this plan can exist");
}

/* Combination `number`, in which the first axis changes fastest. */
static void add_combination(struct session *session, const struct expansion *expansion, int number, int total)
{
    struct arena *arena = &session->arena;
    struct configuration *configuration = session_add_configuration(session, NULL);
    struct strings labels = {0};
    EACH (axis, expansion->axes) {
        const struct level *level = &axis->items[number % axis->count];
        number /= axis->count;
        if (axis->count > 1 || total == 1)
            strings_add(arena, &labels, level->label);
        EACH (value, level->values) {
            if (toggle_find(value->name))
                *VECTOR_ADD(arena, configuration->toggles) =
                    (struct setting){.name = value->name, .requested = value->text};
            else
                named_set(arena, &configuration->parameters, value->name, value->text);
        }
    }
    configuration->label =
        labels.count ? strings_join(arena, &labels, ",") : text_or(session->plan.name, "as-is");
}

/* Values with commas can spell another combination's label, by which the arms are told apart. */
static bool check_labels(const struct session *session, struct error *err)
{
    EACH (configuration, session->configurations)
        for (const struct configuration *earlier = session->configurations.items; earlier < configuration;
             earlier++)
            if (text_equal(earlier->label, configuration->label))
                return error_refuse(err,
                                    "two configurations would be labelled '%s'; change one of the values",
                                    earlier->label);
    return true;
}

bool arms_expand(struct session *session, const struct workloads *workloads, struct error *err)
{
    const struct plan *plan = &session->plan;
    struct expansion expansion = {.session = session, .arena = &session->arena, .err = err};
    if (plan_compares_commands(plan) && !add_commands(&expansion, &workloads->items[0]))
        return false;
    if (plan->each.count && !add_each(&expansion, plan))
        return false;
    EACH (text, plan->vary)
        if (!add_vary(&expansion, *text))
            return false;
    EACH (text, plan->set)
        if (!add_set(&expansion, *text))
            return false;
    if (plan->kernels.count && !add_kernels(&expansion, plan))
        return false;
    int total = 1;
    for (int i = 0; i < expansion.axes.count && total <= MAX_PLAN_CONFIGURATIONS; i++)
        total *= expansion.axes.items[i].count;
    if (total > MAX_PLAN_CONFIGURATIONS)
        return error_refuse(
            err, "the plan has more than the limit of %d configurations; vary less at once, or use --each",
            MAX_PLAN_CONFIGURATIONS);
    for (int number = 0; number < total; number++)
        add_combination(session, &expansion, number, total);
    return check_labels(session, err) && drop_impossible(session, err);
}

int arms_on_a_machine(const struct session *session)
{
    int arms = 0;
    EACH (configuration, session->configurations)
        if (text_equal(configuration->host, session->configurations.items[0].host))
            arms++;
    return arms;
}
