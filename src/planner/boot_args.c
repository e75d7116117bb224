/* --boot-args: the words that each configuration adds to the boot line, and which of them are refused. */
#include "steps.h"

#include "mitibench/boot_mode.h"
#include "mitibench/boots.h"
#include "mitibench/command_line.h"

#include <ctype.h>
#include <string.h>

/* Half of what x86 and arm64 take, since the machine's own parameters need the rest. */
enum { MOST_BYTES = 1024 };

/* Beside letters and digits. None is syntax to the kernel, or in an entry of GRUB, grubby or systemd-boot. */
#define PLAIN_PUNCTUATION "_-.,:=+/@%!^*[]"

/* With these, a boot would not reach its trials, or a campaign would not find its way back. */
static const char RESERVED[] =
    "__ init rdinit root initrd BOOT_IMAGE panic console mitibench.boot systemd.unit "
    "rd.systemd.unit systemd.mask systemd.run rd.break break single emergency rescue "
    "_b s S 1";

struct strings boot_args_of(struct arena *arena, const struct plan *plan,
                            const struct configuration *configuration)
{
    const char *text = strings_join(arena, &plan->boot_args, " ");
    return text_words(arena, placeholders_fill(arena, text, &configuration->parameters));
}

bool boot_args_take(const struct plan *plan, const char *parameter)
{
    EACH (text, plan->boot_args)
        if (placeholders_include(*text, parameter))
            return true;
    return false;
}

static bool check_placeholders(struct arena *arena, const struct session *session, struct error *err)
{
    struct strings names = {0};
    EACH (text, session->plan.boot_args)
        placeholders_list(arena, *text, &names);
    EACH (name, names) {
        if (toggle_find(*name) || text_equal(*name, KERNEL_PARAMETER) || text_equal(*name, COMMAND_PARAMETER))
            return error_refuse(
                err, "--boot-args cannot take {%s}, since mitibench sets that; choose another name", *name);
        if (!named_get(&session->configurations.items[0].parameters, *name))
            return error_refuse(err,
                                "--boot-args has {%s}, which has no value; add --vary %s=A,B or --set %s=A",
                                *name, *name, *name);
    }
    return true;
}

static bool check_word(struct arena *arena, const char *word, struct error *err)
{
    for (const unsigned char *c = (const unsigned char *)word; *c; c++)
        if (!isascii(*c) || (!isalnum(*c) && !strchr(PLAIN_PUNCTUATION, *c)))
            return error_refuse(
                err, "a boot loader could misread '%.80s' of --boot-args; use only letters, digits and %s",
                word, PLAIN_PUNCTUATION);
    const char *name = boot_word_name(arena, word);
    if (!*name)
        return error_refuse(err, "'%.80s' of --boot-args has no name; write NAME=VALUE without spaces", word);
    return !text_has_word(RESERVED, name) ||
           error_refuse(err,
                        "--boot-args cannot have '%.80s', since each boot must reach its trials and end as "
                        "mitibench arranged it; leave it out",
                        word);
}

static bool check_no_conflict(struct arena *arena, const struct configuration *configuration,
                              const char *word, struct error *err)
{
    EACH (setting, configuration->toggles) {
        const struct toggle *toggle = toggle_find(setting->name);
        const bool overrides = toggle_kind_of(toggle)->needs_boot && text_starts(word, "mitigations=off");
        if (overrides || boot_word_belongs_to(arena, word, toggle))
            return error_refuse(err,
                                "'%s' of --boot-args and the toggle %s set the same thing; give one of them",
                                word, setting->name);
    }
    return true;
}

static bool check_words(struct arena *arena, const struct configuration *configuration,
                        const struct strings *words, struct error *err)
{
    if (strlen(strings_join(arena, words, " ")) > MOST_BYTES)
        return error_refuse(err, "--boot-args is longer than the limit of %d bytes; give fewer parameters",
                            MOST_BYTES);
    EACH (word, *words)
        if (!check_word(arena, *word, err) || !check_no_conflict(arena, configuration, *word, err))
            return false;
    return true;
}

static bool check_booted_with(struct arena *arena, const struct machine *machine, const struct strings *words,
                              struct error *err)
{
    const struct strings present = boot_line_words(arena, machine->facts[FACT_BOOT_LINE]);
    EACH (word, *words)
        if (strings_find(&present, *word) < 0)
            return error_refuse(
                err,
                "the kernel was to be booted with %s, but its boot line lacks that; the line may be "
                "too long, or built into the kernel",
                *word);
    return true;
}

bool boot_args_check(const struct survey *survey, struct session *session, struct error *err)
{
    struct arena *arena = &session->arena;
    const struct plan *plan = &session->plan;
    struct strings all = {0};
    if (!plan->boot_args.count)
        return true;
    if (survey->is_subrun) {
        const struct strings words = boot_args_of(arena, plan, &session->configurations.items[0]);
        return check_booted_with(arena, &survey->machine, &words, err);
    }
    if (!session_kinds[plan_kind_on_each_machine(plan)].boots_kernels)
        return error_refuse(err, "--boot-args needs --via guest or --via reboot");
    if (!check_placeholders(arena, session, err))
        return false;
    EACH (configuration, session->configurations) {
        const struct strings words = boot_args_of(arena, plan, configuration);
        if (!check_words(arena, configuration, &words, err))
            return false;
        EACH (word, words)
            strings_add_once(arena, &all, *word);
    }
    if (all.count && !session_kind_of(session)->is_remote) /* each host says so itself */
        session_note(session,
                     "These boot parameters are " BOOT_LINE_ONLY ", so the kernel may have ignored them: %s",
                     strings_join(arena, &all, " "));
    return true;
}
