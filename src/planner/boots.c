/* Divides a plan into boots, and gives each its kernel and parameters. */
#include "mitibench/boots.h"

#include "mitibench/boot_mode.h"
#include "mitibench/subrun_state.h"
#include "steps.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define PLAIN_SIDE "as it is"

/* "pti=off,kernel=a": what only a boot can set. */
static const char *side_label(struct arena *arena, const struct plan *plan,
                              const struct configuration *configuration)
{
    struct strings words = {0};
    EACH (setting, configuration->toggles)
        if (toggle_kind_of(toggle_find(setting->name))->needs_boot)
            strings_add(arena, &words, arena_printf(arena, "%s=%s", setting->name, setting->requested));
    EACH (parameter, configuration->parameters)
        if (boot_args_take(plan, parameter->name))
            strings_add(arena, &words, arena_printf(arena, "%s=%s", parameter->name, parameter->text));
    const char *kernel = named_get(&configuration->parameters, KERNEL_PARAMETER);
    if (kernel)
        strings_add(arena, &words, arena_printf(arena, KERNEL_PARAMETER "=%s", kernel));
    return text_or(strings_join(arena, &words, ","), PLAIN_SIDE);
}

static bool check_conflicts(struct arena *arena, const struct configuration *configuration, struct error *err)
{
    struct named_texts owners = {0};
    EACH (setting, configuration->toggles) {
        const struct toggle *toggle = toggle_find(setting->name);
        const char *key = arena_copy_bytes(arena, toggle->setting, strcspn(toggle->setting, "="));
        if (toggle_kind_of(toggle)->needs_boot && named_get(&owners, key))
            return error_refuse(err, "%s and %s are both set by the parameter %s; give one of them",
                                named_get(&owners, key), setting->name, key);
        named_set(arena, &owners, key, setting->name);
    }
    return true;
}

/* The twins of --vary none differ in their labels alone, and each has boots of its own. */
static const char *side_of(struct session *session, const struct configuration *configuration)
{
    static const char *const twins[] = {FIRST_TWIN_LABEL, SECOND_TWIN_LABEL};
    const char *side = side_label(&session->arena, &session->plan, configuration);
    const struct strings words = text_split(&session->arena, configuration->label, ",");
    for (int i = 0; i < COUNT_OF(twins); i++)
        if (strings_find(&words, twins[i]) >= 0 && !named_get(&configuration->parameters, TWIN_NAME))
            return text_equal(side, PLAIN_SIDE) ? twins[i]
                                                : arena_printf(&session->arena, "%s,%s", twins[i], side);
    return side;
}

bool boots_plan(struct session *session, struct error *err)
{
    struct arena *arena = &session->arena;
    struct strings sides = {0};
    const int boots = isnan(session->plan.boots) ? DEFAULT_BOOTS : (int)session->plan.boots;
    EACH (configuration, session->configurations)
        strings_add_once(arena, &sides, side_of(session, configuration));
    for (int boot = 0; boot < boots; boot++)
        EACH (side, sides) {
            struct subrun *subrun = subrun_add(session, *side);
            EACH (configuration, session->configurations)
                if (text_equal(side_of(session, configuration), *side))
                    *VECTOR_ADD(arena, subrun->configurations) =
                        INDEX_OF(configuration, session->configurations);
        }
    EACH (configuration, session->configurations)
        if (!check_conflicts(arena, configuration, err))
            return false;
    return true;
}

/* One turn boots each side once. */
static int count_sides(const struct session *session)
{
    struct arena scratch = {0};
    struct strings sides = {0};
    EACH (subrun, session->subruns)
        strings_add_once(&scratch, &sides, subrun->label);
    arena_free(&scratch);
    return sides.count;
}

static void shuffle_turns(struct subrun *boots, int count, int sides, double seed)
{
    gsl_rng *shuffler = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(shuffler, (unsigned long)fmod(seed, UINT32_MAX + 1.0));
    for (int first = 0; first < count; first += sides)
        gsl_ran_shuffle(shuffler, boots + first, (size_t)sides, sizeof(struct subrun));
    gsl_rng_free(shuffler);
}

void boots_shuffle(struct session *session)
{
    shuffle_turns(session->subruns.items, session->subruns.count, count_sides(session), session->plan.seed);
}

int boots_room(const struct session *session)
{
    return (MAX_SUBRUNS - session->subruns.count) / int_max(count_sides(session), 1);
}

json_t *boots_more(const struct session *session, int turns)
{
    struct arena scratch = {0};
    const int sides = count_sides(session), count = turns * sides;
    struct subrun *boots = ARENA_ARRAY(&scratch, struct subrun, count);
    for (int i = 0; i < count; i++) {
        boots[i] = session->subruns.items[i % sides];
        boots[i].is_added = true;
    }
    const double seed = isnan(session->plan.seed) ? 0 : session->plan.seed;
    shuffle_turns(boots, count, sides, seed + session->subruns.count);
    json_t *parts = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(parts, subrun_to_json(&boots[i]));
    arena_free(&scratch);
    return parts;
}

const char *boot_parameters(struct arena *arena, const struct session *session, const struct subrun *subrun)
{
    const struct configuration *configuration =
        &session->configurations.items[subrun->configurations.items[0]];
    struct strings words = boot_args_of(arena, &session->plan, configuration);
    EACH (setting, configuration->toggles) {
        const struct toggle *toggle = toggle_find(setting->name);
        if (!toggle || !toggle_kind_of(toggle)->needs_boot)
            continue;
        const char *architecture =
            text_or(session->plan.architecture, session->machine.facts[FACT_ARCHITECTURE]);
        const char *word = toggle_value_parameter(arena, toggle, setting->requested, architecture);
        if (!text_empty(word))
            strings_add(arena, &words, word);
    }
    return strings_join(arena, &words, " ");
}

double boot_patience(const struct plan *plan)
{
    enum { DEFAULT_PATIENCE_SECONDS = 300 };
    return isnan(plan->boot_timeout) ? DEFAULT_PATIENCE_SECONDS : plan->boot_timeout;
}

double boot_budget(const struct session *session)
{
    int planned = 0;
    EACH (subrun, session->subruns)
        if (!subrun->is_added)
            planned++;
    return session->plan.budget / int_max(planned, 1);
}
