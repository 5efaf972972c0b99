/* Recurrent layers. */
#include "ops/families.h"
#include "ops/operands.h"

enum { X, W, R, BIAS, LENGTHS, INITIAL_HIDDEN, INITIAL_CELL, PEEPHOLES };

typedef struct {
    Size steps, batch, features, directions, hidden;
    Size gates; /* The rows of all gates together. */
    bool batch_first;
} Recurrence;

/* `hidden_axis` is where R has the hidden size, for a node that does not state it. */
static Recurrence read_recurrence(Op *op, int gate_count, int hidden_axis)
{
    Shape x = input_of_rank(op, X, 3);
    bool batch_first = attribute_flag(op, "layout");
    bool both = attribute_choice(op, "direction", CHOICES("forward", "reverse", "bidirectional")) == 2;
    Size hidden = attribute(op, "hidden_size") ? number(op, positive_int(op, "hidden_size", 0))
                                               : input_of_rank(op, R, 3).sizes[hidden_axis];
    return (Recurrence){.steps = x.sizes[batch_first],
                        .batch = x.sizes[!batch_first],
                        .features = x.sizes[2],
                        .directions = number(op, both ? 2 : 1),
                        .hidden = hidden,
                        .gates = times_number(op, hidden, gate_count),
                        .batch_first = batch_first};
}

/* W is [directions, gates, features] and R [directions, gates, hidden], or both have the last two swapped. */
static void require_weights(Op *op, const Recurrence *layer, Size features, int gate_axis)
{
    for (int index = W; index <= R; index++) {
        Shape weights = input_of_rank(op, index, 3);
        equal_because(op, weights.sizes[0], layer->directions,
                      "the weights must have a set for each direction");
        equal_because(op, weights.sizes[gate_axis], layer->gates,
                      "the weights must have hidden_size rows for each gate");
        if (index == W)
            equal_because(op, features, weights.sizes[3 - gate_axis],
                          "the input's features must match the weights");
        else
            equal_because(op, weights.sizes[3 - gate_axis], layer->hidden,
                          "the recurrent weights must match hidden_size");
    }
}

static void require_state(Op *op, const Recurrence *layer, int index)
{
    if (!has_input(op, index))
        return;
    Shape state = input_of_rank(op, index, 3);
    equal_because(op, state.sizes[layer->batch_first], layer->directions,
                  "the initial state must have an entry for each direction");
    equal_because(op, state.sizes[!layer->batch_first], layer->batch,
                  "the initial state must have the input's batch");
    equal_because(op, state.sizes[2], layer->hidden, "the initial state must match hidden_size");
}

/* [steps, batch, features] -> [steps, directions, batch, hidden], and states of [directions, batch, hidden].
 */
static void recur(Op *op, const Recurrence *layer)
{
    require_input_shape(op, BIAS, SHAPE(layer->directions, times_number(op, layer->gates, 2)),
                        "the bias must have two values for each row of the weights");
    require_input_shape(op, LENGTHS, SHAPE(layer->batch),
                        "there must be one sequence length for each of the batch");
    require_elements_between(op, LENGTHS, number(op, 0), layer->steps,
                             "a sequence length must lie between 0 and the input's steps");
    require_state(op, layer, INITIAL_HIDDEN);
    require_state(op, layer, INITIAL_CELL);
    require_input_shape(op, PEEPHOLES, SHAPE(layer->directions, times_number(op, layer->hidden, 3)),
                        "the peepholes must have three values for each hidden unit");

    Shape state = layer->batch_first ? SHAPE(layer->batch, layer->directions, layer->hidden)
                                     : SHAPE(layer->directions, layer->batch, layer->hidden);
    set_output(op, 0, insert_axis(op, state, layer->batch_first, layer->steps));
    set_output(op, 1, state);
    set_output(op, 2, state);
}

static void recurrent(Op *op, int gate_count, int gate_axis)
{
    Recurrence layer = read_recurrence(op, gate_count, 3 - gate_axis);
    require_weights(op, &layer, layer.features, gate_axis);
    /* ONNX Runtime aborts the whole process there. An input's own batch is taken to be at least 1. */
    if (gate_count > 1 && layer.batch.dim->bounds[USUALLY].low < 1 && !layer.batch.dim->hidden) {
        because(op, "the batch must not be empty");
        require_at_most(op, number(op, 1), layer.batch);
    }
    recur(op, &layer);
}

static void rnn(Op *op)
{
    recurrent(op, 1, 1);
}

static void gru(Op *op)
{
    recurrent(op, 3, 1);
}

static void lstm(Op *op)
{
    recurrent(op, 4, 1);
}

/* As LSTM, with transposed weights; their scales and zero points are [directions] or [directions, gates]. */
static void quantized_lstm(Op *op)
{
    recurrent(op, 4, 2);
    Shape each = without_axis(op, input_of_rank(op, W, 3), 1);
    for (int i = PEEPHOLES + 1; i < input_count(op); i++)
        require_input_shape(op, i, axes_between(op, each, 0, input(op, i).rank == 2 ? 2 : 1),
                            "the weights need a scale and a zero point for each direction, or for each row");
}

/* As LSTM; the weights also take the attention, whose width the last operand or else the memory gives. */
static void attention_lstm(Op *op)
{
    enum { MEMORY = 11, ATTENTION_WEIGHTS = 13 };
    Recurrence layer = read_recurrence(op, 4, 2);
    Size attention =
        input_of_rank(op, has_input(op, ATTENTION_WEIGHTS) ? ATTENTION_WEIGHTS : MEMORY, 3).sizes[2];
    require_weights(op, &layer, plus(op, layer.features, attention), 1);
    recur(op, &layer);
}

/* [1, N, H], gates [1, N, 3*H] -> [1, N, H] */
static void gru_unit(Op *op)
{
    Shape state = input_of_rank(op, 0, 3);
    require_input_shape(op, 1, with_axis(op, state, 2, times_number(op, state.sizes[2], 3)),
                        "the gates must have three values for each hidden unit");
    set_output(op, 0, state);
}

/* The data is [time, batch, features] and a state [directions, batch, hidden]; layout 1 puts the batch first.
 */
static AxisUse recurrent_axis(const Site *site, int operand, int axis, int rank)
{
    (void)rank;
    if (axis == !site_int(site, "layout", 0))
        return AXIS_BATCH;
    return operand == 0 ? AXIS_TIME : AXIS_COMBINED;
}

/* Each step of each sample takes all of W and R. */
static Quantity recurrent_cost(Arena *arena, const Site *site)
{
    Quantity step = count_elements(arena, site, operand_shape(site, 1)),
             state = count_elements(arena, site, operand_shape(site, 2));
    quantity_add(arena, &step, &state, 1);
    return times_axes(arena, site, step, operand_shape(site, 0), 0, 2);
}

#define RECURRENT_OPERANDS "data:ffc weight weight weight data:b state:ffc state:ffc weight..."

static const Meaning RECURRENCE = {RECURRENT_OPERANDS, recurrent_axis, recurrent_cost};
static const Meaning QUANTIZED_RECURRENCE = {RECURRENT_OPERANDS, recurrent_axis, recurrent_cost,
                                             .shares_scale = true};
static const Meaning ATTENDING_RECURRENCE = {"data:tbc weight weight weight data:b state:cbc state:cbc "
                                             "weight weight weight weight data:bcc data:b weight",
                                             NULL, uncounted};

static const Rule RULES[] = {
    {"GRU", 1, "T T T T? i32? T? > T? T?", gru, &RECURRENCE},
    {"GRUUnit", 1, "T T _ _ > T", gru_unit, NULL, 10},
    {"LSTM", 1, "T T T T? i32? T? T? T? > T? T? T?", lstm, &RECURRENCE},
    {"RNN", 1, "T T T T? i32? T? > T? T?", rnn, &RECURRENCE},
};

static const Rule MICROSOFT[] = {
    {"AttnLSTM", 1, "T T T T? i32? T? T? T? T? T? T? T? i32? T? > T? T? T?", attention_lstm,
     &ATTENDING_RECURRENCE},
    {"DynamicQuantizeLSTM", 1, "T U U T? i32? T? T? T? T U T U > T? T? T?", quantized_lstm,
     &QUANTIZED_RECURRENCE},
};

RULE_FAMILY(RECURRENT_RULES, "", "Recurrent layers", RULES);
RULE_FAMILY(MICROSOFT_RECURRENT_RULES, MICROSOFT_DOMAIN, "Recurrent layers", MICROSOFT);
