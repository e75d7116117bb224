/* Sets and reads an option through its description. */
#include "mitibench/field.h"

#include "mitibench/number.h"

#include <math.h>
#include <string.h>

static bool set_number(double *slot, const struct field *field, const char *text, struct error *err)
{
    double value = NAN;
    if (text && field->type == FIELD_DURATION) {
        if (!number_parse_duration(text, &value) || value < field->least || value > field->most)
            return error_refuse(err, "--%s takes a time from 1ms to 30d, such as 30s or 5m, not '%s'",
                                field->name, text);
    } else if (text) {
        const bool whole = field->type == FIELD_INTEGER;
        if (!number_parse(text, &value) || value < field->least || value > field->most ||
            (whole && value != floor(value)))
            return error_refuse(err, "--%s takes a %snumber from %s to %s, not '%s'", field->name,
                                whole ? "whole " : "", number_exact(field->least).text,
                                number_exact(field->most).text, text);
    }
    *slot = value;
    return true;
}

/* "512M", "2 GiB" or "1.5g". As in QEMU, the units are binary, and a bare number is MiB. */
static bool parse_mib(struct arena *arena, const char *text, double *mib)
{
    static const struct {
        const char *spellings;
        double mib;
    } units[] = {{"m mb mib", 1}, {"g gb gib", 1024}, {"t tb tib", 1024 * 1024}};
    char *lower = text_trim(text_lower(arena, text));
    const size_t digits = strspn(lower, "0123456789.");
    const char *unit = text_or(text_trim(lower + digits), "m");
    for (int i = 0; i < COUNT_OF(units); i++)
        if (text_has_word(units[i].spellings, unit) &&
            number_parse(arena_copy_bytes(arena, lower, digits), mib)) {
            *mib = ceil(*mib * units[i].mib);
            return true;
        }
    return false;
}

static bool set_size(struct arena *arena, double *slot, const struct field *field, const char *text,
                     struct error *err)
{
    double mib = NAN;
    if (text && (!parse_mib(arena, text, &mib) || mib < field->least || mib > field->most))
        return error_refuse(err, "--%s takes a size from %.0fM to %.0fG, such as 512M or 2G, not '%s'",
                            field->name, field->least, field->most / 1024, text);
    *slot = mib;
    return true;
}

static bool set_choice(struct arena *arena, const char **slot, const struct field *field, const char *text,
                       struct error *err)
{
    const char *choice = text ? text_lower(arena, text) : NULL;
    if (choice && !text_has_word(text_replace(arena, field->argument, "|", " "), choice))
        return error_refuse(err, "--%s takes %s, not '%s'", field->name,
                            text_replace(arena, field->argument, "|", " or "), text);
    *slot = choice;
    return true;
}

bool field_set(struct arena *arena, void *owner, const struct field *field, const char *text,
               struct error *err)
{
    void *slot = (char *)owner + field->offset;
    switch (field->type) {
    case FIELD_TEXT:
        *(const char **)slot = arena_copy(arena, text_or(text, NULL));
        return true;
    case FIELD_CHOICE:
        return set_choice(arena, slot, field, text, err);
    case FIELD_LIST:
        if (text)
            strings_add(arena, slot, arena_copy(arena, text));
        else
            *(struct strings *)slot = (struct strings){0};
        return true;
    case FIELD_FLAG:
        *(bool *)slot = text != NULL;
        return true;
    case FIELD_SIZE:
        return set_size(arena, slot, field, text, err);
    case FIELD_DURATION:
    case FIELD_INTEGER:
    case FIELD_NUMBER:
        break;
    }
    return set_number(slot, field, text, err);
}

struct strings field_get(struct arena *arena, const void *owner, const struct field *field)
{
    const void *slot = (const char *)owner + field->offset;
    const char *text = NULL;
    if (field->type == FIELD_LIST)
        return *(const struct strings *)slot;
    if (field->type == FIELD_TEXT || field->type == FIELD_CHOICE)
        text = *(const char *const *)slot;
    else if (field->type == FIELD_FLAG)
        text = *(const bool *)slot ? "yes" : NULL;
    else if (field->type == FIELD_SIZE && !isnan(*(const double *)slot))
        text = arena_printf(arena, "%.0fM", *(const double *)slot);
    else if (!isnan(*(const double *)slot))
        text = arena_printf(arena, "%s%s", number_exact(*(const double *)slot).text,
                            field->type == FIELD_DURATION ? "s" : "");
    struct strings texts = {0};
    if (text)
        strings_add(arena, &texts, text);
    return texts;
}
