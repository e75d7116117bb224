/* `show` and `compare`. */
#include "../operands.h"
#include "../output.h"
#include "../results.h"
#include "commands.h"

enum exit_status command_compare(struct invocation *invocation)
{
    struct error err;
    const struct pick *picks = operands_pick(invocation, &err);
    return picks ? results_print(invocation, picks, invocation->operands.count) : output_error(&err);
}
