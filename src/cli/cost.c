/* onnxed cost */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "report/cost.h"

enum { USUAL_MODULE_ROWS = 30 };

static CostOrder read_order(const char *value)
{
    for (CostOrder order = 0; order < COST_ORDER_COUNT; order++)
        if (strcmp(value, cost_order_name(order)) == 0)
            return order;
    guard_fail("--sort takes multiply-adds, parameters, memory, nodes or graph, not '%s'", value);
}

static Status run(Call *call)
{
    const char *sort = call_value(call, OPTION_SORT), *levels = call_value(call, OPTION_DEPTH);
    CostOrder order = sort ? read_order(sort) : BY_MULTIPLY_ADDS;
    int depth = call_depth(call, INT_MAX);
    const State *state = call_open(call);
    ExampleSizes chosen = {0};
    for (int i = 0; i < call->arguments.options.count; i++)
        if (call->arguments.options.items[i].id == OPTION_AT)
            example_sizes_read(call->arena, state->analysis, call->arguments.options.items[i].value, &chosen);
    const CostTable *table = cost_table(call->arena, state->analysis,
                                        modules_find(call->arena, state->analysis, NULL), chosen, NULL);
    order = sort ? order : cost_default_order(table);

    if (call_value(call, OPTION_JSON)) {
        Json json = json_begin(&call->out);
        json_cost(&json, state->view, table, order, depth);
        json_close(&json);
    } else {
        report_cost(&call->out, state->view, table, order,
                    levels ? depth : cost_default_depth(call->arena, table, USUAL_MODULE_ROWS));
    }
    call_mention_errors(call, state);
    return STATUS_DONE;
}

const Command COST_COMMAND = {
    .name = "cost",
    .usage = "[EDITS] [--json] [--at DIM=SIZE]... [--sort COLUMN] MODEL",
    .summary = "parameters, multiply-adds and memory by module and operator",
    .options = TAKES_EDITS | TAKES(JSON) | TAKES(AT) | TAKES(SORT) | TAKES(DEPTH),
    .operand_count = 1,
    .run = run,
};
