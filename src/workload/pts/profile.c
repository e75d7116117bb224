/* Reads a profile's two definitions, and those of the profiles that it extends. */
#include "internal.h"

#include "mitibench/file.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_GENERATIONS = 4, MAX_OPTIONS = 16, MAX_TEMPLATES = 1000 };

/* A profile and its ancestors, the nearest first. */
struct lineage {
    struct arena *arena;
    int count;
    struct {
        const char *profile, *installed, *name;
        json_t *definition;
    } members[MAX_GENERATIONS];
};

static const json_t *section_of(const struct lineage *lineage, int member, const char *name)
{
    const json_t *definition = lineage->members[member].definition;
    return pts_section(text_equal(name, "Default") ? pts_section(definition, "TestSettings") : definition,
                       name);
}

static const char *inherited(const struct lineage *lineage, const char *section, const char *name)
{
    const char *text = NULL;
    for (int i = 0; !text && i < lineage->count; i++)
        text = pts_text(lineage->arena, section_of(lineage, i, section), name);
    return text;
}

static bool is_word(const char *text, const char *word)
{
    return text && strcasecmp(text, word) == 0;
}

/* "Extends" may leave out the repository and the version. */
static bool read_lineage(const struct pts_place *place, struct lineage *lineage, struct pts_profile *profile,
                         struct error *err)
{
    struct arena *arena = lineage->arena;
    while (lineage->count < MAX_GENERATIONS) {
        const int member = lineage->count++;
        const char *path = path_join(arena, place->profile, "test-definition.xml"), *rest;
        strings_add(arena, &profile->definitions, path);
        lineage->members[member].profile = place->profile;
        lineage->members[member].installed = place->installed;
        lineage->members[member].name = place->name;
        lineage->members[member].definition = pts_elements_read(path, err);
        if (!lineage->members[member].definition)
            return false;
        const char *parent = pts_text(arena, section_of(lineage, member, "TestProfile"), "Extends");
        if (!parent)
            return true;
        const struct pts_places places = pts_installed(arena);
        place = pts_place_named(arena, &places, arena_printf(arena, PTS_PREFIX "%s", parent), &rest);
        if (!place || *rest || !text_equal(place->home, profile->place.home))
            return error_refuse(err,
                                "it extends %s, which is not installed; run: phoronix-test-suite install %s",
                                parent, parent);
    }
    return error_refuse(err, "it extends other profiles more deeply than the limit of %d",
                        MAX_GENERATIONS - 1);
}

static enum direction direction_of(const char *proportion)
{
    if (is_word(proportion, "HIB"))
        return DIRECTION_HIGHER;
    return is_word(proportion, "LIB") ? DIRECTION_LOWER : DIRECTION_UNKNOWN;
}

static double read_operand(struct arena *arena, const json_t *section, const char *name, const char **lack)
{
    const char *text = pts_text(arena, section, name);
    double value = NAN;
    if (text && !number_parse(text, &value))
        *lack = arena_printf(arena, "a %s that is no number", name);
    return value != 0 ? value : NAN;
}

static enum pts_mean read_mean(struct arena *arena, const json_t *section, const char **lack)
{
    static const char *const names[] = {[PTS_LAST_MATCH] = "NONE",
                                        [PTS_ARITHMETIC_MEAN] = "AVERAGE",
                                        [PTS_GEOMETRIC_MEAN] = "GEOMETRIC_MEAN",
                                        [PTS_HARMONIC_MEAN] = "HARMONIC_MEAN"};
    const char *name = text_or(pts_text(arena, section, "MultiMatch"), "NONE");
    for (int mean = 0; mean < COUNT_OF(names); mean++)
        if (is_word(name, names[mean]))
            return (enum pts_mean)mean;
    *lack = arena_printf(arena, "MultiMatch %s", name);
    return PTS_LAST_MATCH;
}

static struct pts_template read_template(struct arena *arena, const json_t *section)
{
    const char *format = pts_text(arena, section, "FileFormat");
    struct pts_template template = {
        .text = text_or(pts_exact_text(arena, section, "OutputTemplate"), ""),
        .marker = pts_text(arena, section, "ResultKey") ? NULL : "#_RESULT_#",
        .for_arguments = pts_exact_text(arena, section, "MatchToTestArguments"),
        .line_hint = pts_exact_text(arena, section, "LineHint"),
        .line_before = pts_exact_text(arena, section, "LineBeforeHint"),
        .line_after = pts_exact_text(arena, section, "LineAfterHint"),
        .delete_before = pts_exact_text(arena, section, "DeleteOutputBefore"),
        .delete_after = pts_exact_text(arena, section, "DeleteOutputAfter"),
        .word_before = pts_text(arena, section, "ResultAfterString"),
        .word_after = pts_text(arena, section, "ResultBeforeString"),
        .to_space = pts_exact_text(arena, section, "TurnCharsToSpace"),
        .strip = pts_exact_text(arena, section, "StripFromResult"),
        .strip_postfix = pts_exact_text(arena, section, "StripResultPostfix"),
        .is_csv = is_word(format, "CSV"),
        .unit = pts_text(arena, section, "ResultScale"),
        .description = pts_text(arena, section, "ArgumentsDescription"),
        .description_tail = pts_text(arena, section, "AppendToArgumentsDescription"),
        .direction = direction_of(pts_text(arena, section, "ResultProportion")),
        .is_secondary = is_word(pts_text(arena, section, "Importance"), "Secondary"),
    };
    template.divisor = read_operand(arena, section, "DivideResultBy", &template.lack);
    template.dividend = read_operand(arena, section, "DivideResultDivisor", &template.lack);
    template.factor = read_operand(arena, section, "MultiplyResultBy", &template.lack);
    template.mean = read_mean(arena, section, &template.lack);
    if (format && !template.is_csv)
        template.lack = arena_printf(arena, "FileFormat %s", format);
    return template;
}

static bool take_results(struct arena *arena, const json_t *root, struct pts_profile *profile,
                         struct error *err)
{
    const json_t *monitors = json_object_get(root, "SystemMonitor"),
                 *parsers = json_object_get(root, "ResultsParser");
    const char *other_sensor = NULL;
    for (size_t i = 0; i < json_array_size(monitors); i++) {
        const char *sensor = pts_text(arena, json_array_get(monitors, i), "Sensor");
        if (text_equal(sensor, "sys.time"))
            profile->is_timed = true;
        else
            other_sensor = sensor;
    }
    if (other_sensor && !profile->is_timed)
        return error_refuse(err, "its figure comes from the sensor %s, which mitibench does not read",
                            other_sensor);
    if (pts_section(root, "ImageParser"))
        return error_refuse(err, "its result is a picture (ImageParser), which has no cost");
    if (json_array_size(parsers) > MAX_TEMPLATES)
        return error_refuse(err, "it has more result templates than the limit of %d", MAX_TEMPLATES);
    for (size_t i = 0; !profile->is_timed && i < json_array_size(parsers); i++)
        *VECTOR_ADD(arena, profile->templates) = read_template(arena, json_array_get(parsers, i));
    return true;
}

static bool read_results(const struct lineage *lineage, struct pts_profile *profile, struct error *err)
{
    for (int i = 0; i < lineage->count; i++) {
        const char *path = path_join(lineage->arena, lineage->members[i].profile, "results-definition.xml");
        if (!file_exists(path))
            continue;
        json_t *root = pts_elements_read(path, err);
        const bool is_read = root && take_results(lineage->arena, root, profile, err);
        json_decref(root);
        strings_add(lineage->arena, &profile->definitions, path);
        return is_read;
    }
    return error_refuse(err, "it has no results-definition.xml, and so no figure");
}

static bool read_options(const struct lineage *lineage, struct pts_profile *profile, struct error *err)
{
    const json_t *options = NULL;
    for (int i = 0; !options && i < lineage->count; i++)
        options = json_object_get(section_of(lineage, i, "TestSettings"), "Option");
    if (json_array_size(options) > MAX_OPTIONS)
        return error_refuse(err, "it has more options than the limit of %d", MAX_OPTIONS);
    for (size_t i = 0; i < json_array_size(options); i++)
        *VECTOR_ADD(lineage->arena, profile->options) =
            pts_option_read(lineage->arena, json_array_get(options, i));
    return true;
}

static const char *find_executable(const struct lineage *lineage)
{
    const char *name = inherited(lineage, "TestInformation", "Executable");
    for (int i = 0; i < lineage->count; i++) {
        const char *path =
            path_join(lineage->arena, lineage->members[i].installed, text_or(name, lineage->members[i].name));
        if (pts_is_plain_file(path))
            return path;
    }
    return path_join(lineage->arena, lineage->members[0].installed, text_or(name, lineage->members[0].name));
}

static const char *find_script(struct arena *arena, const struct pts_place *place, const char *stage)
{
    static const char *const endings[] = {"_linux.sh", ".sh", ".php"};
    for (int i = 0; i < COUNT_OF(endings); i++) {
        const char *path = arena_printf(arena, "%s/%s%s", place->profile, stage, endings[i]);
        if (pts_is_plain_file(path))
            return path;
    }
    return NULL;
}

static bool describe(const struct lineage *lineage, struct pts_profile *profile, struct error *err)
{
    struct arena *arena = lineage->arena;
    const char *format = text_or(inherited(lineage, "TestInformation", "DisplayFormat"), "BAR_GRAPH");
    const char *needs = inherited(lineage, "TestProfile", "SystemDependencies");
    profile->parent_installed = lineage->count > 1 ? lineage->members[1].installed : NULL;
    profile->title = text_or(inherited(lineage, "TestInformation", "Title"), profile->place.name);
    profile->subtitle = inherited(lineage, "TestInformation", "SubTitle");
    profile->program_version = inherited(lineage, "TestInformation", "AppVersion");
    profile->unit = inherited(lineage, "TestInformation", "ResultScale");
    profile->direction = direction_of(inherited(lineage, "TestInformation", "Proportion"));
    profile->executable = find_executable(lineage);
    profile->pre = find_script(arena, &profile->place, "pre");
    profile->interim = find_script(arena, &profile->place, "interim");
    profile->post = find_script(arena, &profile->place, "post");
    profile->arguments = inherited(lineage, "Default", "Arguments");
    profile->post_arguments = inherited(lineage, "Default", "PostArguments");
    profile->is_pass_fail = text_ends(format, "PASS_FAIL");
    profile->needs_root = is_word(inherited(lineage, "TestProfile", "RequiresRoot"), "TRUE");
    profile->needs_display = is_word(inherited(lineage, "TestProfile", "RequiresDisplay"), "TRUE");
    profile->system_needs = needs ? text_split(arena, needs, ",") : (struct strings){0};
    return profile->is_pass_fail || text_equal(format, "BAR_GRAPH") ||
           error_refuse(err, "its result has the DisplayFormat %s, which is not one figure", format);
}

bool pts_profile_read(struct arena *arena, const struct pts_place *place, struct pts_profile *profile,
                      struct error *err)
{
    struct lineage lineage = {.arena = arena};
    *profile = (struct pts_profile){.place = *place};
    const bool is_read = read_lineage(place, &lineage, profile, err) && describe(&lineage, profile, err) &&
                         read_options(&lineage, profile, err) && read_results(&lineage, profile, err);
    for (int i = 0; i < lineage.count; i++)
        json_decref(lineage.members[i].definition);
    return is_read;
}
