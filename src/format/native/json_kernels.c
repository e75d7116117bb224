/* The JSON report's parts on kernels: how their options differ, and whether a cost changed between them. */
#include "../format.h"

#include "mitibench/report.h"

#include <math.h>

json_t *export_kernels(const struct comparison *comparison)
{
    json_t *kernels = comparison->kernels.count ? json_array() : NULL;
    EACH (kernel, comparison->kernels) {
        json_t *differences = json_array();
        EACH (option, kernel->options)
            json_array_append_new(differences,
                                  json_pack("{so so so}", "what", json_of_text(option->what), "from",
                                            json_of_text(option->from), "to", json_of_text(option->to)));
        json_array_append_new(kernels,
                              json_pack("{so so so}", "name", json_of_text(kernel->name), "sha256",
                                        json_of_text(kernel->identity->sha256), "differences", differences));
    }
    return kernels;
}

json_t *export_cost_changes(const struct comparison *comparison, const struct row *row)
{
    json_t *changes = json_array();
    EACH (change, comparison->cost_changes) {
        const struct estimate *estimate = &row->changes[INDEX_OF(change, comparison->cost_changes)];
        if (isnan(estimate->cost))
            continue;
        json_t *object = json_object();
        json_put_text(object, "from",
                      comparison->columns.items[comparison->pairs.items[change->from_pair].other].label);
        json_put_text(object, "to",
                      comparison->columns.items[comparison->pairs.items[change->to_pair].other].label);
        json_put_number(object, "change_pct", cost_percent(estimate->cost));
        json_put_number(object, "low_pct", cost_percent(estimate->low));
        json_put_number(object, "high_pct", cost_percent(estimate->high));
        json_put_text(object, "verdict", report_change_verdict(estimate));
        json_put_text(object, "text", report_change_wording(estimate).text);
        json_array_append_new(changes, object);
    }
    return changes;
}
