/* Puts into words what each pair changes, and where. */
#include "parts.h"

#include "mitibench/toggle.h"

enum { MOST_NAMED_TOGGLES = 3 };

static const char *kernel_hash(const struct configuration *configuration)
{
    return configuration->kernel ? configuration->kernel->sha256 : NULL;
}

/* Another tool's file may differ in more than the toggles that were read from it. */
static bool differ_in_toggles_alone(const struct column *a, const struct column *b)
{
    return a->session == b->session &&
           (session_kind_of(a->session)->is_measured || a->session->pairs.count) &&
           text_equal(a->group, b->group) &&
           text_equal(kernel_hash(a->configuration), kernel_hash(b->configuration)) &&
           configurations_have_same_parameters(a->configuration, b->configuration);
}

static const char *setting_text(struct arena *arena, const struct setting *setting)
{
    return arena_printf(arena, "%s=%s", setting->name, text_or(setting->requested, "?"));
}

const char *conclusion_protection(const char *toggle)
{
    return text_equal(toggle, SMT_TOGGLE) ? "SMT off" : toggle;
}

static void name_replacement(struct arena *arena, const char *replacement, const char *replaced,
                             struct pair_words *words)
{
    words->replacement = replacement;
    words->replaced = replaced;
    words->change = arena_printf(arena, "%s in place of %s", replacement, replaced);
}

static const char *name_protections(struct arena *arena, const struct strings *names, int known)
{
    if (names->count == 1)
        return names->items[0];
    if (names->count == known && known > MOST_NAMED_TOGGLES)
        return arena_printf(arena, "all %d toggles together", known);
    return arena_printf(arena, "%s together", conclusion_list(arena, *names, names->count));
}

/* Leaves the change NULL where no toggle differs. */
static void name_toggles(struct arena *arena, const struct configuration *a, const struct configuration *b,
                         struct pair_words *words)
{
    struct strings names = {0}, before = {0}, after = {0};
    bool only_protects = true;
    EACH (to, b->toggles) {
        const struct setting *from = configuration_setting(a, to->name);
        if (!from || text_equal(from->requested, to->requested))
            continue;
        only_protects = only_protects && setting_is_unprotected(from) && !setting_is_mode(to);
        strings_add(arena, &names, conclusion_protection(to->name));
        strings_add(arena, &before, setting_text(arena, from));
        strings_add(arena, &after, setting_text(arena, to));
    }
    words->toggles = names.count;
    if (names.count && only_protects)
        words->change = name_protections(arena, &names, b->toggles.count);
    else if (names.count)
        name_replacement(arena, strings_join(arena, &after, " "), strings_join(arena, &before, " "), words);
}

static bool parameter_varies(const struct session *session, const struct named_text *parameter)
{
    EACH (other, session->configurations)
        if (!text_equal(named_get(&other->parameters, parameter->name), parameter->text))
            return true;
    return false;
}

/* Whether both sides of the pair have a protection that other configurations lack. */
static bool is_held_on(const struct column *a, const struct setting *setting)
{
    const struct setting *from = configuration_setting(a->configuration, setting->name);
    if (!from || !text_equal(from->requested, setting->requested) || setting_is_unprotected(setting))
        return false;
    EACH (other, a->session->configurations) {
        const struct setting *same = configuration_setting(other, setting->name);
        if (same && !text_equal(same->requested, setting->requested))
            return true;
    }
    return false;
}

static void add_machine(struct arena *arena, const struct comparison *comparison, const struct column *column,
                        struct strings *parts)
{
    bool has_other_group = false, has_other_session = false;
    EACH (other, comparison->columns) {
        has_other_group = has_other_group || !text_equal(other->group, column->group);
        has_other_session = has_other_session || other->session != column->session;
    }
    if (column->group && has_other_group)
        strings_add(arena, parts, arena_printf(arena, "on %s", column->group));
    else if (has_other_session && column->session->id)
        strings_add(arena, parts, arena_printf(arena, "in session %d", column->session->id));
    else if (has_other_session)
        strings_add(arena, parts, arena_printf(arena, "in \"%s\"", column->session->name));
}

static const char *name_place(struct arena *arena, const struct comparison *comparison,
                              const struct column *a, const struct column *b)
{
    struct strings parts = {0};
    EACH (setting, b->configuration->toggles)
        if (is_held_on(a, setting))
            strings_add(arena, &parts, arena_printf(arena, "on top of %s", setting_text(arena, setting)));
    EACH (parameter, b->configuration->parameters)
        if (parameter_varies(b->session, parameter))
            strings_add(arena, &parts, arena_printf(arena, "at %s=%s", parameter->name, parameter->text));
    add_machine(arena, comparison, b, &parts);
    return strings_join(arena, &parts, " ");
}

/* Between sessions, a configuration's label alone may not say whose it is. */
static const char *name_side(struct arena *arena, const struct column *side, const struct column *other)
{
    if (side->group && text_equal(side->group, other->group))
        return arena_printf(arena, "\"%s\"", side->setting);
    if (side->session != other->session && side->session->id && side->session->configurations.count > 1)
        return arena_printf(arena, "\"%s\" of session %d", side->label, side->session->id);
    return arena_printf(arena, "\"%s\"", side->label);
}

static struct pair_words words_of(struct arena *arena, const struct comparison *comparison,
                                  const struct pair *pair)
{
    const struct column *a = &comparison->columns.items[pair->baseline],
                        *b = &comparison->columns.items[pair->other];
    struct pair_words words = {0};
    if (differ_in_toggles_alone(a, b))
        name_toggles(arena, a->configuration, b->configuration, &words);
    if (words.change) {
        words.place = name_place(arena, comparison, a, b);
        return words;
    }
    struct strings place = {0};
    if (a->group && text_equal(a->group, b->group))
        add_machine(arena, comparison, b, &place);
    name_replacement(arena, name_side(arena, b, a), name_side(arena, a, b), &words);
    words.place = strings_join(arena, &place, " ");
    return words;
}

struct pair_words *conclusion_pair_words(struct arena *arena, const struct comparison *comparison)
{
    struct pair_words *all = ARENA_ARRAY(arena, struct pair_words, comparison->pairs.count);
    struct strings changes = {0};
    for (int i = 0; i < comparison->pairs.count; i++) {
        all[i] = words_of(arena, comparison, &comparison->pairs.items[i]);
        strings_add_once(arena, &changes, all[i].change);
        all[i].change_number = strings_find(&changes, all[i].change);
    }
    return all;
}
