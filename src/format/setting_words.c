/* Recognises toggles and their states in the words of a heading. */
#include "setting_words.h"

#include "mitibench/regex.h"

#include <string.h>

const char *setting_toggle_named(const char *text)
{
    static const struct {
        const char *toggle, *pattern;
    } names[] = {
        {"stibp", "\\Astibp\\z"},
        {SMT_TOGGLE, "\\A(?:smt|htt?|hyper[-_ ]?threading|ht ?/ ?smt|smt ?/ ?ht)\\z"},
        {"pti", "\\A(?:k?pti|kaiser|page[-_ ]table[-_ ]isolation)\\z"},
        {"ssbd", "\\A(?:ssbd|spec_store_bypass_disable)\\z"},
        {"retpoline", "\\Aretpolines?\\z"},
        {"mitigations", "\\Amitigations?\\z"},
    };
    static struct regex *patterns[COUNT_OF(names)];
    for (int i = 0; i < COUNT_OF(names); i++)
        if (regex_matches(regex_fixed(&patterns[i], names[i].pattern), text))
            return names[i].toggle;
    return NULL;
}

bool setting_is_described(const char *text)
{
    static struct regex *words;
    return regex_matches(
        regex_fixed(&words,
                    "(?<![a-z])(?:on(?![a-z]| [a-z])|(?:off|enabled|disabled|before|after|with|without|"
                    "stock|baseline|(?:un)?(?:patched|mitigated)|(?:no)?k?pti|nosmt)(?![a-z]))"),
        text);
}

bool setting_names_side(const char *text)
{
    static struct regex *words;
    return setting_is_described(text) ||
           regex_matches(regex_fixed(&words,
                                     "\\A(?:old|new|base|default|vanilla|original|(?:un)?protected)\\z|"
                                     "(?<![a-z])(?:(?:no)?mitigations?|nospec\\w*|retpolines?)(?![a-z])"),
                         text);
}

void setting_add(struct session *session, struct configuration *configuration, const char *toggle,
                 const char *state)
{
    if (!*state || configuration_setting(configuration, toggle))
        return;
    const char *requested = text_lower(&session->arena, state);
    if (text_has_word("enabled yes y true 1", requested))
        requested = "on";
    else if (text_has_word("disabled no n false 0", requested))
        requested = "off";
    *VECTOR_ADD(&session->arena, configuration->toggles) =
        (struct setting){.name = toggle, .requested = requested};
}

void setting_add_stated(struct session *session, struct configuration *configuration, const char *text)
{
    static struct regex *slot;
    struct regex *stated =
        regex_fixed(&slot, "(?<![\\w-])([\\w-]++)[ =:]++(on(?! [a-z])|off|enabled|disabled|auto)\\b");
    struct arena scratch = {0};
    const size_t length = strlen(text);
    for (size_t at = 0; regex_search(stated, text, length, at) == REGEX_HIT; at = regex_end(stated)) {
        const char *toggle = setting_toggle_named(regex_group(&scratch, stated, 1));
        if (toggle)
            setting_add(session, configuration, toggle, regex_group(&scratch, stated, 2));
    }
    arena_free(&scratch);
}
