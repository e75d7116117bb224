/* XML from outside, as a stream of elements. Nothing is loaded from beyond the text, and entity declarations
 * and deep nesting are refused. Attributes are passed over. */
#ifndef MITIBENCH_XML_H
#define MITIBENCH_XML_H

#include "mitibench/error.h"

/* The start of an element. It lasts for the call that is given it. */
struct xml_element {
    const char *name;
    int depth;          /* 1 for the root */
    unsigned long line; /* from 1 */
};

enum xml_step {
    XML_STEP_ENTER,           /* report the elements inside this one */
    XML_STEP_READ_TEXT,       /* report none of them, and give all their text to `close` */
    XML_STEP_READ_EXACT_TEXT, /* the same, with the white space around it */
    XML_STEP_FAIL,
};

struct xml_handler {
    /* Its error gets "line N: " put before it. */
    enum xml_step (*open)(void *context, const struct xml_element *element, struct error *err);
    /* `text` is NULL unless it was asked for. It is trimmed unless exact, and lasts for the call. */
    bool (*close)(void *context, int depth, const char *text, struct error *err);
};

/* A NUL must follow the bytes, whose encoding is the one that they declare. */
bool xml_read(const char *bytes, size_t length, const struct xml_handler *handler, void *context,
              struct error *err);

#endif
