/* Scan and SequenceMap: a body that runs once for each slice or item. */
#include <inttypes.h>

#include "ops/containers.h"
#include "ops/control.h"
#include "ops/elements.h"
#include "ops/families.h"

static int64_t listed_axis(Op *op, const char *name, int index, int count)
{
    Ints axes = attribute_ints(op, name);
    if (axes.count > 0 && axes.count != count)
        malformed(op, "%s has %d entries, but needs %d", name, axes.count, count);
    return axes.count > 0 ? axes.items[index] : 0;
}

/* Merges the size of an axis into what all operands must share, whose dim is NULL at first. */
static Shape take_axis(Op *op, Shape shape, int64_t index, Size *shared, const char *reason)
{
    if (!has_rank(shape))
        return shape;
    Size size = axis(op, shape, index);
    because(op, reason);
    *shared = require_equal(op, shared->dim ? *shared : size, size);
    return without_axis(op, shape, index);
}

/* states..., [T, ...]... -> states..., [T, ...]...; at opset 8 all have a batch axis first */
static void scan(Op *op)
{
    bool batched = op_opset(op) < 9;
    int count = input_count(op) - batched;
    int64_t scanned = required_int(op, "num_scan_inputs");
    if (scanned < 1 || scanned > count || count - scanned > output_count(op))
        malformed(op, "num_scan_inputs is %" PRId64 ", which does not fit its operands and outputs", scanned);
    int states = count - scanned;
    ScopeId body = required_graph(op, "body", output_count(op));

    const Fact **inputs = NEW_ARRAY(op_arena(op), const Fact *, count);
    Size batch = {0}, length = {0};
    for (int i = 0; i < count; i++) {
        Shape shape = input(op, batched + i);
        if (batched)
            shape = take_axis(op, shape, 0, &batch, "the operands must have the same batch");
        if (i >= states)
            shape = take_axis(op, shape, listed_axis(op, "scan_input_axes", i - states, scanned), &length,
                              "the scanned axes must be equally long");
        inputs[i] = new_fact(op, input_type(op, batched + i), shape);
    }
    batch = batch.dim ? batch : unknown_size(op);
    length = length.dim ? length : unknown_size(op);
    because(op, "there must be a slice to scan");
    require_at_most(op, number(op, 1), length);
    const Fact *const *outputs = run_subgraph(op, body, inputs, count, true);

    for (int i = 0; i < output_count(op); i++)
        set_output_type(op, i, outputs[i]->element);
    for (int i = 0; i < output_count(op); i++) {
        Shape shape = outputs[i]->shape;
        if (i >= states) {
            shape = insert_axis(op, shape,
                                listed_axis(op, "scan_output_axes", i - states, output_count(op) - states),
                                length);
        } else {
            because(op, "a state must keep its shape from turn to turn");
            shape = require_same_shape(op, inputs[i]->shape, shape);
        }
        set_output(op, i, batched ? insert_axis(op, shape, 0, batch) : shape);
    }
}

/* Whether the body runs for so many items, inputs being taken not to be empty. */
static Reach reach_for(Size length)
{
    if (size_is(length, 0))
        return RUNS_NEVER;
    return length.dim->bounds[USUALLY].low > 0 || !length.dim->hidden ? RUNS_SURELY : RUNS_PERHAPS;
}

static bool is_sequence(const Op *op, int index)
{
    return index == 0 || input_fact(op, index)->kind == TYPE_SEQUENCE;
}

/* The body's inputs for one position, or with -1 for any. */
static const Fact *const *items_at(Op *op, int position)
{
    const Fact **items = NEW_ARRAY(op_arena(op), const Fact *, input_count(op));
    for (int i = 0; i < input_count(op); i++) {
        const Contents *sequence = is_sequence(op, i) ? input_sequence(op, i) : NULL;
        items[i] = !sequence                          ? input_with_values(op, i)
                   : sequence->items && position >= 0 ? sequence->items[position]
                                                      : any_item(op, sequence);
    }
    return items;
}

/* Maps items of different shapes one by one. False after a conflict. */
static bool map_each_item(Op *op, ScopeId body, int count)
{
    const Fact **items = NEW_ARRAY(op_arena(op), const Fact *, output_count(op) * count);
    for (int position = 0; position < count; position++) {
        EngineMark mark = engine_mark(op->engine);
        const Fact *const *outputs = run_subgraph(op, body, items_at(op, position), input_count(op), true);
        if (has_conflict(op, mark.findings, engine_mark(op->engine).findings))
            return false;
        mark.requirements = engine_mark(op->engine).requirements;
        engine_rollback(op->engine, mark);
        for (int i = 0; i < output_count(op); i++)
            items[i * count + position] = outputs[i];
    }
    for (int i = 0; i < output_count(op); i++)
        set_output_fact(op, i, sequence_of(op, ELEMENT_UNKNOWN, items + i * count, count));
    return true;
}

/* (a, b, ...), others... -> (f(a), f(b), ...)...; the others are sequences as long, or tensors */
static void sequence_map(Op *op)
{
    ScopeId body = required_graph(op, "body", output_count(op));
    const Contents *first = input_sequence(op, 0);
    Size length = first->length;
    for (int i = 1; i < input_count(op); i++) {
        because(op, "the sequences must be equally long");
        length = require_equal(op, length, is_sequence(op, i) ? input_sequence(op, i)->length : length);
    }
    bool each = first->items && !size_is(length, 0) && !fact_is_known(first->item) && op->engine->depth == 0;
    if (each && !map_each_item(op, body, number_of(first->length)))
        return;
    Reach reach = reach_for(length);
    int first_finding = engine_mark(op->engine).findings;
    const Fact *const *outputs =
        run_subgraph(op, body, items_at(op, -1), input_count(op), reach == RUNS_SURELY);
    excuse_conflicts(op, first_finding, engine_mark(op->engine).findings, body, reach);
    for (int i = 0; i < output_count(op) && !each; i++)
        set_output_fact(op, i, new_sequence(op, outputs[i], length));
}

static const Meaning SCAN = {"-"};

static const Rule RULES[] = {
    {"Scan", 8, "i64? _... > _...", scan, &SCAN},
    {"Scan", 9, "_... > _...", scan, &SCAN},
    {"SequenceMap", 17, "*... > *...", sequence_map, &SCAN},
};

RULE_FAMILY(SCAN_RULES, "", "Scans", RULES);
