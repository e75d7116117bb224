#include "xml_records.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_DEPTH = 32, RECORD_DEPTH = 2, PIECE_BYTES = 65536, NO_FIELD = -1 };

struct element {
    const char *name;
    int meaning;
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

struct walk {
    XML_Parser parser;
    xml_record_taker *take;
    void *context;
    struct error *err;
    bool failed;
    unsigned long skipped_lines;
    int depth, entry_depth, field_depth; /* the last two are 0 outside one */
    struct arena arena;                  /* of the open record */
    struct xml_record record;
    char **field; /* where the text being gathered goes */
    char *text;
    size_t length, capacity;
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

static unsigned long present_line(const struct walk *walk)
{
    return walk->skipped_lines + XML_GetCurrentLineNumber(walk->parser);
}

static void stop(struct walk *walk, const char *cause)
{
    if (cause && !walk->failed)
        error_fail(walk->err, "line %lu: %s", present_line(walk), cause);
    walk->failed = true;
    XML_StopParser(walk->parser, XML_FALSE);
}

static void gather(void *data, const char *text, int length)
{
    struct walk *walk = data;
    if (!walk->field)
        return;
    if (walk->length + (size_t)length > walk->capacity) {
        walk->capacity = 2 * (walk->length + (size_t)length);
        walk->text = memory_resize(walk->text, walk->capacity);
    }
    memcpy(walk->text + walk->length, text, (size_t)length);
    walk->length += (size_t)length;
}

static void open_inner(struct walk *walk, const char *name)
{
    struct xml_record *record = &walk->record;
    if (!walk->entry_depth && record->kind == XML_KIND_RESULT && is_named(name, "Entry")) {
        if (record->entries.count == MAX_RESULTS)
            stop(walk, "a result has more than the limit of 100000 entries; split the file");
        VECTOR_ADD(&walk->arena, record->entries)->line = present_line(walk);
        walk->entry_depth = walk->depth;
        return;
    }
    const int field = meaning_of(fields, name);
    if (field == NO_FIELD || walk->depth != int_max(walk->entry_depth, RECORD_DEPTH) + 1)
        return;
    if (walk->entry_depth)
        record = &record->entries.items[record->entries.count - 1];
    walk->field = &record->fields[field];
    walk->field_depth = walk->depth;
    walk->length = 0;
}

static void open_element(void *data, const char *name, const char **attributes)
{
    (void)attributes;
    struct walk *walk = data;
    if (++walk->depth > MAX_DEPTH)
        stop(walk, "elements nest deeper than the limit of 32, which no result file does");
    else if (walk->depth == 1 && strcasecmp(name, "PhoronixTestSuite") != 0)
        stop(walk, "the root element is not PhoronixTestSuite; import the composite.xml itself");
    else if (walk->depth == RECORD_DEPTH)
        walk->record =
            (struct xml_record){.kind = (enum xml_kind)meaning_of(kinds, name), .line = present_line(walk)};
    else if (walk->depth > RECORD_DEPTH && !walk->field)
        open_inner(walk, name);
}

static void close_element(void *data, const char *name)
{
    (void)name;
    struct walk *walk = data;
    if (walk->failed)
        return;
    if (walk->field && walk->depth == walk->field_depth) {
        char *text = text_trim(arena_copy_bytes(&walk->arena, walk->text, walk->length));
        if (*text && !*walk->field)
            *walk->field = text;
        walk->field = NULL;
    } else if (walk->depth == walk->entry_depth) {
        walk->entry_depth = 0;
    } else if (walk->depth == RECORD_DEPTH) {
        if (!walk->take(walk->context, &walk->record, walk->err))
            stop(walk, NULL);
        arena_free(&walk->arena);
    }
    walk->depth--;
}

static void check_doctype(void *data, const char *name, const char *system, const char *public,
                          int has_subset)
{
    (void)name, (void)public;
    if (system || has_subset)
        stop(data, "a DOCTYPE that can declare entities is refused; result files need none, so remove it");
}

static bool parse(struct walk *walk, const char *text, size_t length)
{
    /* In pieces, because expat copies what it is given. Before 2.6 it scans an unfinished token again with
     * each piece, so the pieces grow with that token. */
    size_t fed = 0;
    for (bool last = false; !last;) {
        const XML_Index parsed = XML_GetCurrentByteIndex(walk->parser);
        const size_t wanted = PIECE_BYTES + fed - (parsed > 0 ? (size_t)parsed : 0);
        last = length - fed <= wanted;
        const size_t piece = last ? length - fed : wanted;
        if (XML_Parse(walk->parser, text + fed, (int)piece, last) != XML_STATUS_OK)
            return !walk->failed &&
                   error_fail(
                       walk->err,
                       "line %lu: broken XML at column %lu: %s; mend it there, or fetch the file again",
                       present_line(walk), XML_GetCurrentColumnNumber(walk->parser) + 1,
                       XML_ErrorString(XML_GetErrorCode(walk->parser)));
        fed += piece;
    }
    return true;
}

bool xml_records_read(const struct source *source, xml_record_taker *take, void *context, struct error *err)
{
    struct walk walk = {.parser = XML_ParserCreate(NULL), .take = take, .context = context, .err = err};
    if (!walk.parser)
        abort();
    XML_SetUserData(walk.parser, &walk);
    XML_SetElementHandler(walk.parser, open_element, close_element);
    XML_SetCharacterDataHandler(walk.parser, gather);
    XML_SetStartDoctypeDeclHandler(walk.parser, check_doctype);
    /* XML allows nothing before its declaration, but a pasted file often has an empty line there. */
    const size_t blank = strspn(source->text, " \t\r\n");
    for (size_t i = 0; i < blank; i++)
        walk.skipped_lines += source->text[i] == '\n';
    const bool read = parse(&walk, source->text + blank, source->length - blank);
    XML_ParserFree(walk.parser);
    arena_free(&walk.arena);
    free(walk.text);
    return read;
}
