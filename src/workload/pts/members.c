/* Makes workloads of a profile: one for each combination of its options' choices. A name is
 * pts:TEST[/CHOICE...][@RESULT,...][ ARGUMENTS]. */
#include "internal.h"

#include "mitibench/file.h"

#include <string.h>

enum { MAX_MEMBERS = 32 };

static const char GROUP[] = "Phoronix Test Suite";

struct choices {
    struct pts_choice *items;
    int count, capacity;
};

/* What a name asks of one profile. */
struct request {
    struct arena *arena;
    const struct pts_profile *profile;
    struct choices *wanted; /* for each option */
    struct strings results;
    const char *own_arguments; /* in place of the options', or NULL */
};

/* An option with one choice takes no part in a name. */
static bool is_named(const struct pts_option *option)
{
    return option->choices.count != 1;
}

static void add_unless_empty(struct arena *arena, struct strings *list, const char *text)
{
    const char *trimmed = text_trim(arena_copy(arena, text_or(text, "")));
    if (*trimmed)
        strings_add(arena, list, trimmed);
}

/* Where a script keeps its program's exit status in a file, its own is only that of what it did last, such as
 * looking for a version. From 126 up, the shell could not start it, or a signal ended it. */
static const char *trial_script(struct arena *arena, const struct pts_test *test)
{
    return arena_printf(arena,
                        "set +eu\n./%s %s\nstatus=$?\n"
                        "[ $status -lt 126 ] && [ -s \"$HOME/" PTS_STATUS_FILE "\" ] || exit $status",
                        text_shell_quote(arena, path_name(test->profile->executable)), test->arguments);
}

static const struct recipe *make_recipe(struct arena *arena, const struct pts_test *test)
{
    struct recipe *recipe = ARENA_ARRAY(arena, struct recipe, 1);
    *recipe = (struct recipe){.path = test->profile->definitions.items[0],
                              .family = test->profile->place.family,
                              .trial = trial_script(arena, test),
                              .directory = path_parent(arena, test->profile->executable),
                              .inherits_environment = !test->owner};
    return recipe;
}

/* `picked` has a choice for each option, unless the request has its own arguments. */
static bool add_member(const struct request *request, const struct pts_choice *picked,
                       struct workloads *workloads, struct error *err)
{
    struct arena *arena = request->arena;
    const struct pts_profile *profile = request->profile;
    struct strings arguments = {0}, descriptions = {0};
    const char *name = profile->place.family;
    add_unless_empty(arena, &arguments, profile->arguments);
    for (int i = 0; !request->own_arguments && i < profile->options.count; i++) {
        add_unless_empty(arena, &arguments, picked[i].arguments);
        strings_add(arena, &descriptions, picked[i].description);
        if (is_named(&profile->options.items[i]))
            name = arena_printf(arena, "%s/%s", name, picked[i].word);
    }
    if (request->results.count)
        name = arena_printf(arena, "%s@%s", name, strings_join(arena, &request->results, ","));
    if (request->own_arguments) {
        name = arena_printf(arena, "%s %s", name, request->own_arguments);
        strings_add(arena, &arguments, request->own_arguments);
        strings_add(arena, &descriptions, arena_printf(arena, "Arguments: %s", request->own_arguments));
    }
    add_unless_empty(arena, &arguments, profile->post_arguments);

    const char *chosen = strings_join(arena, &descriptions, " - ");
    struct pts_test *test = ARENA_ARRAY(arena, struct pts_test, 1);
    *test = (struct pts_test){
        .profile = profile, .arguments = strings_join(arena, &arguments, " "), .owner = pts_owner(profile)};
    struct workload workload = {.name = name,
                                .family = profile->place.family,
                                .group = GROUP,
                                .summary = profile->title,
                                .recipe = make_recipe(arena, test),
                                .pts = test};
    if (!pts_add_figures(arena, text_or(chosen, text_or(profile->subtitle, "")), &request->results, test,
                         &workload, err))
        return false;
    /* A description from a template would otherwise put other work in the published test's row. */
    EACH (figure, workload.figures)
        if (request->own_arguments && !strstr(figure->heading.description, chosen))
            figure->heading.description = arena_printf(arena, "%s - %s", chosen, figure->heading.description);
    *VECTOR_ADD(arena, *workloads) = workload;
    return true;
}

static double count_members(const struct request *request)
{
    double count = 1;
    for (int i = 0; i < request->profile->options.count; i++)
        count *= request->wanted[i].count;
    return count;
}

static bool add_combinations(const struct request *request, struct workloads *workloads, struct error *err)
{
    const int options = request->profile->options.count, members = (int)count_members(request);
    struct pts_choice *picked = ARENA_ARRAY(request->arena, struct pts_choice, options);
    for (int member = 0; member < members; member++) {
        int rest = member;
        for (int i = options - 1; i >= 0; i--) {
            picked[i] = request->wanted[i].items[rest % request->wanted[i].count];
            rest /= request->wanted[i].count;
        }
        if (!add_member(request, picked, workloads, err))
            return false;
    }
    return true;
}

/* The default member, and those that differ from it in one option. */
static bool add_neighbours(const struct request *request, struct workloads *workloads, struct error *err)
{
    const struct pts_profile *profile = request->profile;
    struct pts_choice *picked = ARENA_ARRAY(request->arena, struct pts_choice, profile->options.count);
    EACH (option, profile->options)
        picked[INDEX_OF(option, profile->options)] = option->choices.items[option->usual];
    bool added = add_member(request, picked, workloads, err);
    EACH (option, profile->options) {
        struct pts_choice *own = &picked[INDEX_OF(option, profile->options)];
        for (int i = 0; added && i < option->choices.count; i++) {
            *own = option->choices.items[i];
            added = i == option->usual || add_member(request, picked, workloads, err);
        }
        *own = option->choices.items[option->usual];
    }
    return added;
}

static const char *list_choices(struct arena *arena, const struct pts_option *option)
{
    struct strings words = {0};
    EACH (choice, option->choices)
        strings_add(arena, &words, choice->word);
    return strings_join(arena, &words, ", ");
}

static const char *example_name(struct arena *arena, const struct pts_profile *profile)
{
    const char *name = profile->place.family;
    EACH (option, profile->options)
        if (is_named(option))
            name = arena_printf(arena, "%s/%s", name,
                                option->choices.count ? option->choices.items[option->usual].word : "VALUE");
    return name;
}

/* An empty word, or `*`, wants every choice. */
static bool want(const struct request *request, const struct pts_option *option, const char *word,
                 struct error *err)
{
    struct arena *arena = request->arena;
    struct choices *wanted = &request->wanted[INDEX_OF(option, request->profile->options)];
    const bool wants_all = !*word || text_equal(word, "*");
    if (option->lack)
        return error_refuse(err, "its option '%s' %s; give the arguments yourself, as in '%s ARGUMENTS'",
                            option->title, option->lack, request->profile->place.family);
    if (!option->choices.count && wants_all)
        return error_refuse(err, "its option '%s' takes a value; run it as %s", option->title,
                            example_name(arena, request->profile));
    if (!option->choices.count)
        *VECTOR_ADD(arena, *wanted) = pts_typed_choice(arena, option, word);
    const char *plain = pts_word(arena, word, &(struct strings){0});
    EACH (choice, option->choices)
        if (wants_all || text_equal(choice->word, plain))
            *VECTOR_ADD(arena, *wanted) = *choice;
    return wanted->count || error_refuse(err, "its option '%s' has no choice '%s'; it has %s", option->title,
                                         word, list_choices(arena, option));
}

/* `path` is empty, or has a slash before each word. */
static bool want_choices(struct request *request, const char *path, struct error *err)
{
    struct arena *arena = request->arena;
    const struct strings words = text_split(arena, path, "/");
    int next = 1;
    request->wanted = ARENA_ARRAY(arena, struct choices, request->profile->options.count);
    EACH (option, request->profile->options) {
        const char *word = "";
        if (is_named(option) && next < words.count)
            word = words.items[next++];
        if (!want(request, option, word, err))
            return false;
    }
    for (; next < words.count; next++)
        if (*words.items[next])
            return error_refuse(err, "it has no option left for '%s'; a whole name is %s", words.items[next],
                                example_name(arena, request->profile));
    return true;
}

static bool open_request(struct arena *arena, const struct pts_place *place, struct request *request,
                         struct error *err)
{
    struct pts_profile *profile = ARENA_ARRAY(arena, struct pts_profile, 1);
    *request = (struct request){.arena = arena, .profile = profile};
    return pts_profile_read(arena, place, profile, err);
}

void pts_list_members(struct arena *arena, const struct pts_place *place, struct workloads *workloads)
{
    struct request request;
    struct error err;
    const int before = workloads->count;
    if (open_request(arena, place, &request, &err) && want_choices(&request, "", &err) &&
        (count_members(&request) <= MAX_MEMBERS ? add_combinations(&request, workloads, &err)
                                                : add_neighbours(&request, workloads, &err)))
        return;
    workloads->count = before;
    *VECTOR_ADD(arena, *workloads) =
        (struct workload){.name = place->family,
                          .group = GROUP,
                          .summary = text_or(request.profile->title, place->name),
                          .mistake = arena_printf(arena, "%s: %s", place->family, err.message)};
}

static bool refuse_too_many(const struct request *request, struct error *err)
{
    struct arena *arena = request->arena;
    struct strings menus = {0};
    EACH (option, request->profile->options)
        if (option->choices.count > 1)
            strings_add(arena, &menus,
                        arena_printf(arena, "%s: %s", option->title, list_choices(arena, option)));
    return error_refuse(err,
                        "that is %.0f members, and one name may select %d; name its choices, as in %s. %s",
                        count_members(request), MAX_MEMBERS, example_name(arena, request->profile),
                        strings_join(arena, &menus, ". "));
}

/* Cuts the text at the first `mark`, and returns what follows that, or NULL. */
static char *cut_at(char *text, char mark)
{
    char *at = strchr(text, mark);
    if (!at)
        return NULL;
    *at = '\0';
    return text_trim(at + 1);
}

static bool select_members(struct request *request, char *path, struct workloads *workloads,
                           struct error *err)
{
    struct arena *arena = request->arena;
    request->own_arguments = text_or(cut_at(path, ' '), NULL);
    const char *results = text_lower(arena, text_or(cut_at(path, '@'), ""));
    request->results = text_words(arena, text_replace(arena, results, ",", " "));
    strings_drop_repeats(&request->results);
    if (request->own_arguments && *path)
        return error_refuse(err,
                            "arguments after a space take the place of the choices; give one or the other");
    if (request->own_arguments)
        return add_member(request, NULL, workloads, err);
    if (!want_choices(request, path, err))
        return false;
    return count_members(request) <= MAX_MEMBERS ? add_combinations(request, workloads, err)
                                                 : refuse_too_many(request, err);
}

bool pts_select_members(struct arena *arena, const char *name, struct workloads *workloads, struct error *err)
{
    const struct pts_places places = pts_installed(arena);
    const char *rest;
    const struct pts_place *place = pts_place_named(arena, &places, name, &rest);
    if (!place) {
        const struct strings homes = pts_homes(arena);
        return error_refuse(
            err,
            "there is no installed test '%s' in %s; `mitibench list` names those that are, and "
            "`phoronix-test-suite install NAME` adds one",
            name, text_or(strings_join(arena, &homes, " or "), "this user's home"));
    }
    struct request request;
    return (open_request(arena, place, &request, err) &&
            select_members(&request, arena_copy(arena, rest), workloads, err)) ||
           error_prefix(err, "%s", place->family);
}
