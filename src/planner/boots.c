#include "mitibench/boots.h"

#include "mitibench/file.h"
#include "mitibench/part.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

/* "pti=off,kernel=a": what only a boot can set. */
static const char *arm_label(struct arena *arena, const struct configuration *configuration)
{
    struct strings parts = {0};
    EACH (setting, configuration->toggles)
        if (toggle_find(setting->name)->kind == TOGGLE_BOOT)
            strings_add(arena, &parts, arena_printf(arena, "%s=%s", setting->name, setting->requested));
    const char *kernel = named_get(&configuration->parameters, KERNEL_PARAMETER);
    if (kernel)
        strings_add(arena, &parts, arena_printf(arena, KERNEL_PARAMETER "=%s", kernel));
    return text_or(strings_join(arena, &parts, ","), "as it is");
}

static bool check_conflicts(struct arena *arena, const struct configuration *configuration, struct error *err)
{
    struct named_texts owners = {0};
    EACH (setting, configuration->toggles) {
        const struct toggle *toggle = toggle_find(setting->name);
        const char *key = arena_copy_bytes(arena, toggle->setting, strcspn(toggle->setting, "="));
        if (toggle->kind == TOGGLE_BOOT && named_get(&owners, key))
            return error_refuse(err, "%s and %s are both set by the parameter %s; give one of them",
                                named_get(&owners, key), setting->name, key);
        named_set(arena, &owners, key, setting->name);
    }
    return true;
}

bool boots_plan(struct session *draft, struct error *err)
{
    struct arena *arena = &draft->arena;
    struct strings arms = {0};
    const int boots = isnan(draft->plan.boots) ? DEFAULT_BOOTS : (int)draft->plan.boots;
    EACH (configuration, draft->configurations)
        strings_add_once(arena, &arms, arm_label(arena, configuration));
    for (int boot = 0; boot < boots; boot++)
        EACH (arm, arms) {
            struct part *part = part_add(draft, *arm);
            EACH (configuration, draft->configurations)
                if (text_equal(arm_label(arena, configuration), *arm))
                    *VECTOR_ADD(arena, part->configurations) = INDEX_OF(configuration, draft->configurations);
        }
    EACH (kernel, draft->plan.kernels)
        if (!file_exists(*kernel))
            return error_refuse(
                err, "there is no kernel %s; --kernel takes an image such as /boot/vmlinuz-6.1", *kernel);
    EACH (configuration, draft->configurations)
        if (!check_conflicts(arena, configuration, err))
            return false;
    return true;
}

void boots_shuffle(struct session *draft)
{
    const int arms = draft->parts.count / (isnan(draft->plan.boots) ? DEFAULT_BOOTS : (int)draft->plan.boots);
    gsl_rng *shuffler = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(shuffler, (unsigned long)draft->plan.seed);
    for (int first = 0; first < draft->parts.count; first += arms)
        gsl_ran_shuffle(shuffler, draft->parts.items + first, (size_t)arms, sizeof(struct part));
    gsl_rng_free(shuffler);
}

const char *boot_parameters(struct arena *arena, const struct session *session, const struct part *part)
{
    struct strings words = {0};
    EACH (setting, session->configurations.items[part->configurations.items[0]].toggles) {
        const struct toggle *toggle = toggle_find(setting->name);
        const char *word =
            toggle && toggle->kind == TOGGLE_BOOT
                ? toggle_boot_parameter(
                      arena, toggle, text_equal(setting->requested, "on") ? SWITCH_ON : SWITCH_OFF,
                      text_or(session->plan.architecture, session->machine.facts[FACT_ARCHITECTURE]))
                : "";
        if (*word)
            strings_add(arena, &words, word);
    }
    return strings_join(arena, &words, " ");
}

const char *boot_kernel(const struct session *session, const struct part *part)
{
    const struct strings *kernels = &session->plan.kernels;
    const char *name =
        named_get(&session->configurations.items[part->configurations.items[0]].parameters, KERNEL_PARAMETER);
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
    return session->plan.budget / session->parts.count;
}
