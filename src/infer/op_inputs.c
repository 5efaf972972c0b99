/* A rule's view of its operands' shapes and values. */
#include "file/data.h"
#include "infer/internal.h"

/* Larger index constants are not scanned for their extremes: opening a model must not read its weights. */
enum { MOST_SCANNED = 16384 };

int input_count(const Op *op)
{
    return op->node->input_count;
}

static TensorId operand(const Op *op, int index)
{
    return index >= 0 && index < op->node->input_count ? op->node->inputs[index] : NO_ID;
}

const Fact *input_fact(const Op *op, int index)
{
    return engine_operand(op->engine, operand(op, index));
}

const Fact *input_with_values(Op *op, int index)
{
    return engine_fact_with_values(op->engine, operand(op, index));
}

bool has_input(const Op *op, int index)
{
    return operand(op, index) != NO_ID &&
           (!op->engine->frame->caller || input_fact(op, index) != &OMITTED_FACT);
}

const char *input_name(const Op *op, int index)
{
    return operand(op, index) == NO_ID ? "" : view_tensor(op->engine->view, operand(op, index))->name;
}

ElementType input_type(const Op *op, int index)
{
    return input_fact(op, index)->element;
}

Shape input(const Op *op, int index)
{
    return input_fact(op, index)->shape;
}

Shape input_of_rank_between(Op *op, int index, int least, int most)
{
    Shape shape = input(op, index);
    const char *name = input_name(op, index);
    if (!has_rank(shape) || (shape.rank >= least && shape.rank <= most))
        return shape;
    if (least == most)
        conflict(op, "%s must have rank %d, but has rank %d", name, least, shape.rank);
    if (shape.rank < least)
        conflict(op, "%s must have at least rank %d, but has rank %d", name, least, shape.rank);
    conflict(op, "%s must have at most rank %d, but has rank %d", name, most, shape.rank);
}

Shape input_of_rank(Op *op, int index, int rank)
{
    Shape shape = input_of_rank_between(op, index, rank, rank);
    return has_rank(shape) ? shape : unknown_of_rank(op, rank);
}

bool has_values(const Op *op, int index)
{
    const Fact *fact = input_fact(op, index);
    return fact->integers || fact->reals || (fact->data && fact->data->count <= LIMIT_KNOWN_VALUES);
}

static const Fact *read_values(Op *op, int index)
{
    const Fact *fact = engine_fact_with_values(op->engine, operand(op, index));
    if (fact->integers || fact->reals) {
        NodeId producer = view_tensor(op->engine->view, operand(op, index))->producer;
        op->from_values |= producer != NO_ID && !node_is(view_node(op->engine->view, producer), "Constant");
    }
    return fact;
}

static Bounds bounds_of_type(ElementType element)
{
    if (element == ELEMENT_BOOL)
        return (Bounds){0, 1};
    return element_is_signed(element) ? BOUNDS_ANY : BOUNDS_SIZE;
}

Values input_values(Op *op, int index)
{
    const Fact *fact = read_values(op, index);
    if (fact->integers)
        return (Values){fact->value_count, fact->integers};
    int64_t count = shape_fixed_count(fact->shape);
    if (count < 0 || count > LIMIT_KNOWN_VALUES || (fact->element && !element_is_integer(fact->element)))
        return (Values){-1, NULL};

    Size *unknown = NEW_ARRAY(op_arena(op), Size, count);
    for (int i = 0; i < count; i++)
        unknown[i] = unknown_between(op, fact->element ? bounds_of_type(fact->element) : BOUNDS_ANY);
    Fact *named = COPY_ARRAY(op_arena(op), Fact, fact, 1);
    named->value_count = count;
    named->integers = engine_relabel_sizes(op->engine, unknown, count, operand(op, index), true, 0);
    engine_set_fact(op->engine, operand(op, index), named);
    return (Values){count, named->integers};
}

Ints input_ints(Op *op, int index)
{
    const Fact *fact = read_values(op, index);
    if (!fact->integers)
        return (Ints){shape_fixed_count(fact->shape) == 0 ? 0 : -1, NULL};
    int64_t *numbers = NEW_ARRAY(op_scratch(op), int64_t, fact->value_count);
    for (int i = 0; i < fact->value_count; i++) {
        if (!is_number(fact->integers[i]))
            return (Ints){-1, NULL};
        numbers[i] = number_of(fact->integers[i]);
        op->assumed |= size_is_assumed(fact->integers[i]);
    }
    return (Ints){fact->value_count, numbers};
}

Reals input_reals(Op *op, int index)
{
    const Fact *fact = read_values(op, index);
    if (fact->reals)
        return (Reals){fact->value_count, fact->reals};
    int64_t count = shape_fixed_count(fact->shape);
    if (count < 0 || count > LIMIT_KNOWN_VALUES)
        return (Reals){-1, NULL};
    Real *reals = NEW_ARRAY(op_arena(op), Real, count);
    for (int i = 0; fact->integers && i < count && i < fact->value_count; i++) {
        Size size = fact->integers[i];
        reals[i] = (Real){is_number(size) ? REAL_NUMBER : REAL_RATIO, is_number(size) ? number_of(size) : 0,
                          size, 1};
    }
    return (Reals){count, reals};
}

Ints attribute_or_input_ints(Op *op, const char *name, int index)
{
    return attribute(op, name) ? attribute_ints(op, name) : input_ints(op, index);
}

Size input_scalar(Op *op, int index)
{
    if (input(op, index).rank > 0) {
        because(op, arena_format(op_scratch(op), "%s must have one element", input_name(op, index)));
        require_equal(op, element_count(op, input(op, index)), number(op, 1));
    }
    Values values = input_values(op, index);
    return values.count == 1 ? values.items[0] : unknown_between(op, BOUNDS_ANY);
}

static const Size *scan_extremes(Op *op, int index, const Data *data)
{
    Arena *scratch = arena_child(op_arena(op));
    const int64_t *numbers = data_integers(scratch, op->engine->view->model, data);
    int at[2] = {0, 0};
    for (int i = 1; numbers && i < data->count; i++) {
        at[0] = numbers[i] < numbers[at[0]] ? i : at[0];
        at[1] = numbers[i] > numbers[at[1]] ? i : at[1];
    }
    Size *extremes = numbers ? NEW_ARRAY(op_arena(op), Size, 2) : NULL;
    for (int i = 0; extremes && i < 2; i++)
        extremes[i] = engine_source_size(op->engine, ORIGIN_CONSTANT, operand(op, index), at[i],
                                         dim_constant(op_pool(op), numbers[at[i]]));
    arena_destroy(scratch);
    return extremes;
}

const Size *input_extremes(Op *op, int index)
{
    const Fact *fact = input_fact(op, index);
    if (fact->extremes || !element_is_integer(fact->element))
        return fact->extremes;
    const Size *extremes = NULL;
    if (fact->data && fact->data->count > 0 && fact->data->count <= MOST_SCANNED) {
        extremes = scan_extremes(op, index, fact->data);
    } else if (fact->integers && fact->value_count) {
        Size *found = NEW_ARRAY(op_arena(op), Size, 2);
        found[0] = found[1] = fact->integers[0];
        for (int i = 0; i < fact->value_count; i++) {
            if (fact->integers[i].dim->hidden)
                return NULL;
            found[0] = minimum(op, found[0], fact->integers[i]);
            found[1] = maximum(op, found[1], fact->integers[i]);
        }
        extremes = found;
    }
    if (extremes) {
        Fact *scanned = COPY_ARRAY(op_arena(op), Fact, fact, 1);
        scanned->extremes = extremes;
        engine_set_fact(op->engine, operand(op, index), scanned);
    }
    return extremes;
}

void shape_operand(Op *op, int index)
{
    Engine *engine = op->engine;
    const Data *data = input_fact(op, index)->data;
    if (!data || data->place != DATA_EXTERNAL || view_constant(engine->view, operand(op, index)) != data)
        return;
    engine_report(engine, SEVERITY_ERROR, FINDING_EXTERNAL_OPERAND, op->id, operand(op, index),
                  "%s %s: its operand %s decides a shape but is stored as external data, which ONNX Runtime "
                  "cannot load",
                  op_type(op), view_node_label(engine->view, op->id), input_name(op, index));
}
