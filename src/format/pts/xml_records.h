/* composite.xml as flat records, whichever release named its elements. */
#ifndef MITIBENCH_PTS_XML_RECORDS_H
#define MITIBENCH_PTS_XML_RECORDS_H

#include "../format.h"

enum xml_field {
    XML_FIELD_IDENTIFIER,
    XML_FIELD_VALUE,
    XML_FIELD_SAMPLES,
    XML_FIELD_JSON,
    XML_FIELD_TITLE,
    XML_FIELD_VERSION,
    XML_FIELD_ARGUMENTS,
    XML_FIELD_DESCRIPTION,
    XML_FIELD_SCALE,
    XML_FIELD_PROPORTION,
    XML_FIELD_FORMAT,
    XML_FIELD_HARDWARE,
    XML_FIELD_SOFTWARE,
    XML_FIELD_DATE,
    XML_FIELD_PRICE,
    XML_FIELD_LABELS, /* comma-separated, in the oldest files */
    XML_FIELD_NOTES,
    XML_FIELD_COUNT
};

/* A child of the root, or an entry of a result. */
struct xml_record {
    enum xml_kind { XML_KIND_OTHER, XML_KIND_ABOUT, XML_KIND_SYSTEM, XML_KIND_RESULT } kind;
    unsigned long line;
    char *fields[XML_FIELD_COUNT]; /* trimmed; NULL when absent or empty */
    VECTOR(struct xml_record) entries;
};

/* The record lasts for the call, which may change its texts. */
typedef bool xml_record_taker(void *context, struct xml_record *record, struct error *err);

/* Gives each child of the root to `take`, as soon as it ends. */
bool xml_records_read(const struct source *source, xml_record_taker *take, void *context, struct error *err);

#endif
