#include "mitibench/console.h"

bool console_main(const struct console_options *options, struct error *err)
{
    (void)options;
    return error_refuse(err, "this build has no console; `mitibench --help` lists the commands");
}
