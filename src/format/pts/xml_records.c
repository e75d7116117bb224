/* Knows the elements of composite.xml, and collects them into one record at a time. */
#include "xml_records.h"

#include "mitibench/xml.h"

#include <strings.h>

enum { ROOT_DEPTH = 1, RECORD_DEPTH = 2, NO_FIELD = -1 };

struct element {
    const char *name;
    int meaning; /* an xml_kind or an xml_field */
};

static const struct element kinds[] = {
    {"Result", XML_KIND_RESULT},   {"Benchmark", XML_KIND_RESULT}, {"System", XML_KIND_SYSTEM},
    {"Generated", XML_KIND_ABOUT}, {"Suite", XML_KIND_ABOUT},      {NULL, XML_KIND_OTHER},
};

/* The commonest first; the names used before release 3 last. */
static const struct element fields[] = {
    {"Identifier", XML_FIELD_IDENTIFIER},
    {"Value", XML_FIELD_VALUE},
    {"RawString", XML_FIELD_SAMPLES},
    {"JSON", XML_FIELD_JSON},
    {"Title", XML_FIELD_TITLE},
    {"AppVersion", XML_FIELD_VERSION},
    {"Arguments", XML_FIELD_ARGUMENTS},
    {"Description", XML_FIELD_DESCRIPTION},
    {"Scale", XML_FIELD_SCALE},
    {"Proportion", XML_FIELD_PROPORTION},
    {"DisplayFormat", XML_FIELD_FORMAT},
    {"Hardware", XML_FIELD_HARDWARE},
    {"Software", XML_FIELD_SOFTWARE},
    {"TimeStamp", XML_FIELD_DATE},
    {"CostValueForComparison", XML_FIELD_PRICE},
    {"Notes", XML_FIELD_NOTES},
    {"TestName", XML_FIELD_IDENTIFIER},
    {"Name", XML_FIELD_TITLE},
    {"Version", XML_FIELD_VERSION},
    {"TestArguments", XML_FIELD_ARGUMENTS},
    {"Attributes", XML_FIELD_DESCRIPTION},
    {"ResultFormat", XML_FIELD_FORMAT},
    {"TestDate", XML_FIELD_DATE},
    {"AssociatedIdentifiers", XML_FIELD_LABELS},
    {NULL, NO_FIELD},
};

struct collector {
    xml_record_taker *take;
    void *context;            /* of `take` */
    struct arena arena;       /* of the open record */
    struct xml_record record; /* the open one */
    int entry_depth;          /* of its open entry, or 0 */
    char **field;             /* where the text that is being read goes */
};

/* Most names differ in their first letter, which spares a call for each. */
static bool is_named(const char *name, const char *wanted)
{
    return (*name | ' ') == (*wanted | ' ') && strcasecmp(name, wanted) == 0;
}

static int meaning_of(const struct element *element, const char *name)
{
    while (element->name && !is_named(name, element->name))
        element++;
    return element->meaning;
}

static enum xml_step open_entry(struct collector *collector, const struct xml_element *element,
                                struct error *err)
{
    if (collector->record.entries.count == MAX_RESULTS) {
        error_fail(err, "a result has more than the limit of %d entries; split the file", MAX_RESULTS);
        return XML_STEP_FAIL;
    }
    VECTOR_ADD(&collector->arena, collector->record.entries)->line = element->line;
    collector->entry_depth = element->depth;
    return XML_STEP_ENTER;
}

/* Only a direct child of a record or an entry is one of its fields. */
static enum xml_step open_field(struct collector *collector, const struct xml_element *element)
{
    const int field = meaning_of(fields, element->name);
    if (field == NO_FIELD || element->depth != int_max(collector->entry_depth, RECORD_DEPTH) + 1)
        return XML_STEP_ENTER;
    struct xml_record *record = &collector->record;
    if (collector->entry_depth)
        record = &record->entries.items[record->entries.count - 1];
    collector->field = &record->fields[field];
    return XML_STEP_READ_TEXT;
}

static enum xml_step open_element(void *context, const struct xml_element *element, struct error *err)
{
    struct collector *collector = context;
    if (element->depth == ROOT_DEPTH) {
        if (is_named(element->name, "PhoronixTestSuite"))
            return XML_STEP_ENTER;
        error_fail(err, "the root element is not PhoronixTestSuite; import the composite.xml itself");
        return XML_STEP_FAIL;
    }
    if (element->depth == RECORD_DEPTH) {
        collector->record = (struct xml_record){.kind = (enum xml_kind)meaning_of(kinds, element->name),
                                                .line = element->line};
        return XML_STEP_ENTER;
    }
    if (!collector->entry_depth && collector->record.kind == XML_KIND_RESULT &&
        is_named(element->name, "Entry"))
        return open_entry(collector, element, err);
    return open_field(collector, element);
}

static bool close_element(void *context, int depth, const char *text, struct error *err)
{
    struct collector *collector = context;
    if (!text_empty(text) && !*collector->field)
        *collector->field = arena_copy(&collector->arena, text);
    if (depth == collector->entry_depth)
        collector->entry_depth = 0;
    if (depth != RECORD_DEPTH)
        return true;
    const bool taken = collector->take(collector->context, &collector->record, err);
    arena_free(&collector->arena);
    return taken;
}

bool xml_records_read(const struct source *source, xml_record_taker *take, void *context, struct error *err)
{
    static const struct xml_handler handler = {open_element, close_element};
    struct collector collector = {.take = take, .context = context};
    const bool read = xml_read(source->text, source->length, &handler, &collector, err);
    arena_free(&collector.arena);
    return read;
}
