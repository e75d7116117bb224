/* How strongly a label or a file's name says that it is the unprotected or earlier side. */
#include "steps.h"

#include "mitibench/regex.h"

#include <string.h>

#define WORD(pattern) "(?<![a-z])(?:" pattern ")(?![a-z])"
#define GAP "[-_ =:]*"
#define SMT "(?:smt|htt?|hyper[-_ ]?threading)"
#define NO "(?:no|non|without|w/o)"

int side_words_weight(const char *text)
{
    /* The first that matches at a place takes its words. SMT is the one that protects by being off. */
    static const struct {
        const char *pattern;
        int weight;
    } signs[] = {
        {WORD("mitigations?" GAP "(?:off|disabled|none)|" NO GAP
              "(?:(?:the|any|cpu) )?(?:mitigations?|mitigated)|"
              "unmitigated|unprotected|all" GAP "off"),
         100 * WEIGHT_UNPROTECTED},
        {WORD(SMT GAP "(?:off|disabled|no)|" NO GAP SMT), -WEIGHT_UNPROTECTED},
        {WORD(SMT GAP "(?:on|enabled|yes)|with " SMT), 0},
        {WORD("off|disabled|without|w/o|unpatched|vulnerable|" NO GAP
              "(?:k?pti|kaiser|spec[a-z]*|retpolines?|ibrs|ibpb|"
              "stibp|ssbd|mds|patch(?:es)?|protections?)"),
         WEIGHT_UNPROTECTED},
        {WORD("before|old|baseline|base|original|pre" GAP "(?:patch|update)(?:e?d)?"), 3},
        {WORD("stock|default|vanilla"), 1},
        {WORD("on(?! [a-z])|enabled|after|new|patched|mitigated|protected"), -1},
    };
    static struct regex *patterns[COUNT_OF(signs)];
    struct arena scratch = {0};
    char *rest = arena_copy(&scratch, text);
    int weight = 0;
    for (int i = 0; i < COUNT_OF(signs); i++) {
        enum { MOST_WORDS = 20 };
        struct regex *sign = regex_fixed(&patterns[i], signs[i].pattern);
        for (int found = 0; found < MOST_WORDS && regex_matches(sign, rest); found++) {
            memset(rest + regex_start(sign), ',', regex_end(sign) - regex_start(sign));
            weight += signs[i].weight;
        }
    }
    arena_free(&scratch);
    return weight;
}
