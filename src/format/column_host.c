/* Finds a column's host. An import believes a stated host over any label, so a machine that only a label
 * names must be stated too. */
#include "column_host.h"

#include <string.h>

const char *column_host(const struct column *column)
{
    const struct configuration *configuration = column->configuration;
    if (configuration->host || !column->session->labels_name_machines)
        return configuration->host;
    const char *separator = strstr(configuration->label, ": ");
    return separator ? separator + strlen(": ") : NULL;
}
