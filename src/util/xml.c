/* Feeds XML to expat, within limits, and hands its elements to a handler. */
#include "mitibench/xml.h"

#include "mitibench/text.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 32, PIECE_BYTES = 65536 };

struct walk {
    XML_Parser parser;
    const struct xml_handler *handler;
    void *context; /* the handler's */
    struct error *err;
    bool failed;                 /* err is set; expat may still make a few calls */
    unsigned long skipped_lines; /* that expat was not given */
    int depth;                   /* of the open element */
    int text_depth;              /* of the element whose text is being collected, or 0 */
    bool keeps_space;            /* around that text */
    char *text;                  /* on the heap */
    size_t length, capacity;     /* of the text, in bytes */
};

static unsigned long present_line(const struct walk *walk)
{
    return walk->skipped_lines + XML_GetCurrentLineNumber(walk->parser);
}

static void stop(struct walk *walk)
{
    walk->failed = true;
    XML_StopParser(walk->parser, XML_FALSE);
}

static void refuse(struct walk *walk, const char *cause)
{
    error_fail(walk->err, "line %lu: %s", present_line(walk), cause);
    stop(walk);
}

static void collect_text(void *data, const char *text, int length)
{
    struct walk *walk = data;
    if (!walk->text_depth)
        return;
    const size_t needed = walk->length + (size_t)length + 1; /* with the NUL */
    if (needed > walk->capacity) {
        walk->capacity = 2 * needed;
        walk->text = memory_resize(walk->text, walk->capacity);
    }
    memcpy(walk->text + walk->length, text, (size_t)length);
    walk->length += (size_t)length;
    walk->text[walk->length] = '\0';
}

static void open_element(void *data, const char *name, const char **attributes)
{
    (void)attributes;
    struct walk *walk = data;
    walk->depth++;
    if (!walk->failed && walk->depth > MAX_DEPTH)
        refuse(walk, "elements nest deeper than the limit of 32, which no result file does");
    if (walk->failed || walk->text_depth)
        return;
    const struct xml_element element = {name, walk->depth, present_line(walk)};
    const enum xml_step step = walk->handler->open(walk->context, &element, walk->err);
    if (step == XML_STEP_FAIL) {
        error_prefix(walk->err, "line %lu", element.line);
        stop(walk);
    } else if (step != XML_STEP_ENTER) {
        walk->keeps_space = step == XML_STEP_READ_EXACT_TEXT;
        walk->text_depth = walk->depth;
        walk->length = 0;
    }
}

static void close_element(void *data, const char *name)
{
    (void)name;
    struct walk *walk = data;
    const int depth = walk->depth;
    const char *text = NULL;
    walk->depth--;
    if (depth == walk->text_depth) {
        text = "";
        if (walk->length)
            text = walk->keeps_space ? walk->text : text_trim(walk->text);
        walk->text_depth = 0;
    }
    if (walk->failed || walk->text_depth)
        return;
    if (!walk->handler->close(walk->context, depth, text, walk->err))
        stop(walk);
}

static void check_doctype(void *data, const char *name, const char *system, const char *public,
                          int has_subset)
{
    (void)name, (void)public;
    if (system || has_subset)
        refuse(data, "a DOCTYPE that can declare entities is refused; result files need none, so remove it");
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

bool xml_read(const char *bytes, size_t length, const struct xml_handler *handler, void *context,
              struct error *err)
{
    struct walk walk = {.parser = XML_ParserCreate(NULL), .handler = handler, .context = context, .err = err};
    if (!walk.parser)
        abort();
    XML_SetUserData(walk.parser, &walk);
    XML_SetElementHandler(walk.parser, open_element, close_element);
    XML_SetCharacterDataHandler(walk.parser, collect_text);
    XML_SetStartDoctypeDeclHandler(walk.parser, check_doctype);
    /* XML allows nothing before its declaration, but a pasted file often has an empty line there. */
    const size_t blank = strspn(bytes, " \t\r\n");
    for (size_t i = 0; i < blank; i++)
        if (bytes[i] == '\n')
            walk.skipped_lines++;
    const bool read = parse(&walk, bytes + blank, length - blank);
    XML_ParserFree(walk.parser);
    free(walk.text);
    return read;
}
