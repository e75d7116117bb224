#include "../formats.h"
bool export_csv(const struct comparison *comparison, int width, FILE *stream, struct error *err)
{
    (void)comparison, (void)width, (void)stream;
    return error_refuse(err, "this build cannot write csv");
}
bool export_markdown(const struct comparison *comparison, int width, FILE *stream, struct error *err)
{
    (void)comparison, (void)width, (void)stream;
    return error_refuse(err, "this build cannot write markdown");
}
bool export_html(const struct comparison *comparison, int width, FILE *stream, struct error *err)
{
    (void)comparison, (void)width, (void)stream;
    return error_refuse(err, "this build cannot write html");
}
