/* Makes a plan of a plan file, the options and the operands. */
#include "plan_options.h"
#include "input.h"

static bool read_plan_file(struct arena *arena, const char *path, struct plan *plan, struct error *err)
{
    json_t *object = json_read_object(path, err);
    const bool read = object && (plan_from_json(arena, object, plan, err) || error_prefix(err, "%s", path));
    json_decref(object);
    return read;
}

/* A plan file's commands and their steps are replaced, where its other lists are added to. */
static void forget_what_is_given_again(const struct invocation *invocation, struct plan *plan)
{
    struct error unused;
    bool has_command = invocation->trailing.count;
    EACH (option, invocation->plan_options) {
        has_command = has_command || text_equal(option->name, "command");
        if (text_has_word("setup prepare cleanup", option->name))
            plan_set(NULL, plan, plan_field_find(option->name), NULL, &unused);
    }
    if (!has_command)
        return;
    plan->command = plan->commands = plan->labels = (struct strings){0};
    plan->directory = NULL;
}

bool plan_options_read(struct invocation *invocation, struct plan *plan, struct error *err)
{
    *plan = plan_default();
    return plan_options_apply(invocation, plan, err);
}

bool plan_options_apply(struct invocation *invocation, struct plan *plan, struct error *err)
{
    const char *file = invocation->options.plan_file;
    if (file && !read_plan_file(&invocation->arena, file, plan, err))
        return false;
    forget_what_is_given_again(invocation, plan);
    EACH (option, invocation->plan_options) {
        if (text_equal(option->name, "name") && *option->text && !history_check_name(option->text, err))
            return false;
        if (!plan_set(&invocation->arena, plan, plan_field_find(option->name), option->text, err))
            return false;
    }
    plan->explain = plan->explain || text_equal(invocation->command->name, "explain");
    if (invocation->operands.count)
        plan->workloads = invocation->operands;
    if (invocation->trailing.count)
        plan->command = invocation->trailing;
    return input_adopt(&invocation->arena, plan, err);
}
