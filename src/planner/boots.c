/* Divides a plan into boots, and gives each its kernel and parameters. */
#include "mitibench/boots.h"

#include "mitibench/file.h"
#include "mitibench/subrun_state.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

/* "pti=off,kernel=a": what only a boot can set. */
static const char *side_label(struct arena *arena, const struct configuration *configuration)
{
    struct strings words = {0};
    EACH (setting, configuration->toggles)
        if (toggle_kind_of(toggle_find(setting->name))->needs_boot)
            strings_add(arena, &words, arena_printf(arena, "%s=%s", setting->name, setting->requested));
    const char *kernel = named_get(&configuration->parameters, KERNEL_PARAMETER);
    if (kernel)
        strings_add(arena, &words, arena_printf(arena, KERNEL_PARAMETER "=%s", kernel));
    return text_or(strings_join(arena, &words, ","), "as it is");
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

bool boots_plan(struct session *session, struct error *err)
{
    struct arena *arena = &session->arena;
    struct strings sides = {0};
    const int boots = isnan(session->plan.boots) ? DEFAULT_BOOTS : (int)session->plan.boots;
    EACH (configuration, session->configurations)
        strings_add_once(arena, &sides, side_label(arena, configuration));
    for (int boot = 0; boot < boots; boot++)
        EACH (side, sides) {
            struct subrun *subrun = subrun_add(session, *side);
            EACH (configuration, session->configurations)
                if (text_equal(side_label(arena, configuration), *side))
                    *VECTOR_ADD(arena, subrun->configurations) =
                        INDEX_OF(configuration, session->configurations);
        }
    EACH (kernel, session->plan.kernels)
        if (!file_exists(*kernel))
            return error_refuse(
                err, "there is no kernel %s; --kernel takes an image such as /boot/vmlinuz-6.1", *kernel);
    EACH (configuration, session->configurations)
        if (!check_conflicts(arena, configuration, err))
            return false;
    return true;
}

void boots_shuffle(struct session *session)
{
    const int sides =
        session->subruns.count / (isnan(session->plan.boots) ? DEFAULT_BOOTS : (int)session->plan.boots);
    gsl_rng *shuffler = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(shuffler, (unsigned long)session->plan.seed);
    for (int first = 0; first < session->subruns.count; first += sides)
        gsl_ran_shuffle(shuffler, session->subruns.items + first, (size_t)sides, sizeof(struct subrun));
    gsl_rng_free(shuffler);
}

const char *boot_parameters(struct arena *arena, const struct session *session, const struct subrun *subrun)
{
    struct strings words = {0};
    EACH (setting, session->configurations.items[subrun->configurations.items[0]].toggles) {
        const struct toggle *toggle = toggle_find(setting->name);
        if (!toggle || !toggle_kind_of(toggle)->needs_boot)
            continue;
        const char *architecture =
            text_or(session->plan.architecture, session->machine.facts[FACT_ARCHITECTURE]);
        const char *word =
            toggle_boot_parameter(arena, toggle, switch_parse(setting->requested), architecture);
        if (*word)
            strings_add(arena, &words, word);
    }
    return strings_join(arena, &words, " ");
}

const char *boot_kernel(const struct session *session, const struct subrun *subrun)
{
    const struct strings *kernels = &session->plan.kernels;
    const char *name = named_get(&session->configurations.items[subrun->configurations.items[0]].parameters,
                                 KERNEL_PARAMETER);
    for (int i = 0; name && i < kernels->count; i++)
        if (text_equal(plan_kernel_name(&session->plan, i), name))
            return kernels->items[i];
    return NULL;
}

double boot_patience(const struct plan *plan)
{
    enum { DEFAULT_PATIENCE_SECONDS = 300 };
    return isnan(plan->boot_timeout) ? DEFAULT_PATIENCE_SECONDS : plan->boot_timeout;
}

double boot_budget(const struct session *session)
{
    return session->plan.budget / session->subruns.count;
}
