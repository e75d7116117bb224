/* Makes a test's results of its templates, under the headings that Phoronix Test Suite gives them. */
#include "internal.h"

#include <string.h>

/* Templates with one description and unit are ways to read the same result. */
struct candidate {
    struct heading heading;
    struct pts_templates templates;
    const char *word;
};

struct candidates {
    struct candidate *items;
    int count, capacity;
};

static const char *with_tail(struct arena *arena, const char *description, const char *tail)
{
    if (!tail)
        return description;
    return *description ? arena_printf(arena, "%s - %s", description, tail) : tail;
}

/* Gives it its marker, and returns false if it is not meant for these arguments. */
static bool fit_template(struct arena *arena, const char *arguments, struct pts_template *template)
{
    if (!template->marker)
        template->marker = arena_printf(arena, "#_%s_#", text_replace(arena, arguments, " ", ""));
    return (!template->for_arguments || strstr(arguments, template->for_arguments)) &&
           (template->lack || pts_template_has_marker(template));
}

static void add_template(struct arena *arena, struct heading heading, struct pts_template template,
                         struct candidates *candidates)
{
    struct candidate *own = NULL;
    heading.description =
        with_tail(arena, text_or(template.description, heading.description), template.description_tail);
    heading.unit = template.unit = text_or(template.unit, heading.unit);
    if (template.direction)
        heading.direction = template.direction;
    EACH (candidate, *candidates)
        if (text_equal(candidate->heading.description, heading.description) &&
            text_equal(candidate->heading.unit, heading.unit))
            own = candidate;
    if (!own) {
        own = VECTOR_ADD(arena, *candidates);
        own->heading = heading;
    }
    *VECTOR_ADD(arena, own->templates) = template;
}

static void add_templates(struct arena *arena, const struct pts_test *test, struct heading heading,
                          bool secondary, struct candidates *candidates)
{
    EACH (listed, test->profile->templates) {
        struct pts_template template = *listed;
        if (template.is_secondary == secondary && fit_template(arena, test->arguments, &template))
            add_template(arena, heading, template, candidates);
    }
}

static bool check_candidate(const struct candidate *candidate, struct error *err)
{
    EACH (template, candidate->templates)
        if (template->lack)
            return error_refuse(err, "its result %s uses %s, which mitibench does not read", candidate->word,
                                template->lack);
    return candidate->heading.direction ||
           error_refuse(err, "its profile has no Proportion, HIB or LIB, to say whether more is better");
}

static struct candidates list_candidates(struct arena *arena, const struct pts_test *test,
                                         struct heading heading)
{
    const struct pts_profile *profile = test->profile;
    struct candidates candidates = {0};
    struct strings taken = {0};
    add_templates(arena, test, heading, false, &candidates);
    add_templates(arena, test, heading, true, &candidates);
    if (profile->is_timed || (profile->is_pass_fail && candidates.count)) {
        struct candidate *timer = candidates.count ? candidates.items : VECTOR_ADD(arena, candidates);
        candidates.count = 1;
        timer->heading = heading;
        timer->heading.clock = "elapsed";
        timer->heading.direction = DIRECTION_LOWER;
        if (profile->is_pass_fail)
            timer->heading.description = with_tail(arena, heading.description, "Time To Pass");
        /* The profile's own spelling, such as "Seconds", keeps the result in the row of an imported one. */
        if (profile->is_pass_fail || unit_in_a_second(heading.unit) != 1)
            timer->heading.unit = "Seconds";
    }
    EACH (candidate, candidates) {
        const struct pts_template *first = candidate->templates.items;
        const char *own = first ? text_or(first->description_tail, first->description) : NULL;
        candidate->word = pts_word(arena, text_or(own, candidate->heading.unit), &taken);
        if (!candidate->heading.direction)
            candidate->heading.direction = direction_of_unit(candidate->heading.unit);
    }
    return candidates;
}

static bool add_figure(struct arena *arena, const struct candidate *candidate, struct pts_test *test,
                       struct workload *workload, struct error *err)
{
    const int index = workload->figures.count;
    if (index == MAX_FIGURES) {
        strings_add(arena, &test->left_out, candidate->word);
        return true;
    }
    struct figure *figure = VECTOR_ADD(arena, workload->figures);
    *figure = (struct figure){.heading = candidate->heading,
                              .source = candidate->heading.clock ? FIGURE_ELAPSED : FIGURE_PATTERN,
                              .scale = 1};
    figure->heading.secondary = index > 0;
    test->templates[index] = candidate->templates;
    test->result_words[index] = candidate->word;
    return check_candidate(candidate, err);
}

bool pts_add_figures(struct arena *arena, const char *description, const struct strings *chosen,
                     struct pts_test *test, struct workload *workload, struct error *err)
{
    const struct pts_profile *profile = test->profile;
    const struct candidates candidates = list_candidates(arena, test,
                                                         (struct heading){.workload = workload->name,
                                                                          .title = profile->title,
                                                                          .description = description,
                                                                          .unit = text_or(profile->unit, ""),
                                                                          .version = profile->program_version,
                                                                          .arguments = test->arguments,
                                                                          .direction = profile->direction});
    struct strings words = {0};
    EACH (candidate, candidates)
        strings_add(arena, &words, candidate->word);
    if (!words.count)
        return error_refuse(err, "its profile has no result template for these arguments");
    EACH (word, *(chosen->count ? chosen : &words)) {
        const int index = strings_find(&words, *word);
        if (index < 0)
            return error_refuse(err, "it has no result '%s'; after the @, name any of: %s", *word,
                                strings_join(arena, &words, ", "));
        if (!add_figure(arena, &candidates.items[index], test, workload, err))
            return false;
    }
    return true;
}
