#include "../formats.h"
static bool never(const struct source *source)
{
    return !source;
}
const struct reader pts_xml_reader = {"pts_xml", never, NULL};
const struct reader pts_json_reader = {"pts_json", never, NULL};
const struct reader pts_text_reader = {"pts_text", never, NULL};
const struct reader pts_csv_reader = {"pts_csv", never, NULL};
bool export_pts_text(const struct comparison *comparison, int width, FILE *stream, struct error *err)
{
    (void)comparison, (void)width, (void)stream;
    return error_refuse(err, "this build cannot write pts_text");
}
bool export_pts_xml(const struct comparison *comparison, int width, FILE *stream, struct error *err)
{
    (void)comparison, (void)width, (void)stream;
    return error_refuse(err, "this build cannot write pts_xml");
}
