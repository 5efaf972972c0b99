/* Losses, optimisers and gradients. */
#include "base/limits.h"
#include <string.h>

#include "ops/families.h"
#include "ops/operands.h"

/* scores [N, C, D...], labels [N, D...], weights [C] -> [] or [N, D...], and log probabilities like the
 * scores */
static void loss(Op *op)
{
    Shape scores = input_of_rank_between(op, 0, 2, LIMIT_RANK);
    require_input_shape(op, 1, without_axis(op, scores, 1), "there must be one label for each set of scores");
    require_input_shape(op, 2, SHAPE(axis(op, scores, 1)), "there must be one weight for each class");
    bool reduced = attribute_choice(op, "reduction", CHOICES("mean", "sum", "none")) != 2;
    set_output(op, 0, reduced ? SCALAR : has_rank(scores) ? without_axis(op, scores, 1) : input(op, 1));
    set_output(op, 1, scores);
}

/* rate, step, n tensors, their gradients, and `states` states of each -> the tensors and their states */
static void optimize(Op *op, int states)
{
    int count = (input_count(op) - 2) / (2 + states);
    if (count * (2 + states) != input_count(op) - 2 || count * (1 + states) != output_count(op))
        malformed(op, "each tensor needs %d operands and %d results", 2 + states, 1 + states);
    for (int i = 0; i < output_count(op); i++)
        set_output(op, i, input(op, 2 + i + (i < count ? 0 : count)));
}

static void one_state(Op *op)
{
    optimize(op, 1);
}

static void two_states(Op *op)
{
    optimize(op, 2);
}

/* Each result is like the operand that it is the gradient for. */
static void gradient(Op *op)
{
    for (int i = 0; i < output_count(op); i++) {
        set_output_type(op, i, input_type(op, i));
        set_output(op, i, input(op, i));
    }
}

/* Without a reduction, only the classes are combined. */
static AxisUse scored_axis(const Site *site, int operand, int axis, int rank)
{
    (void)rank;
    bool reduced = strcmp(site_string(site, "reduction", "mean"), "none") != 0;
    return reduced || (operand == 0 && axis == 1) ? AXIS_COMBINED : AXIS_APART;
}

static const Meaning LOSS = {"data:f* data:f* weight", scored_axis};

static const Rule RULES[] = {
    {"NegativeLogLikelihoodLoss", 12, "T index T? > T", loss, &LOSS},
    {"SoftmaxCrossEntropyLoss", 12, "T index T? > T T?", loss, &LOSS},
};

static const Rule PREVIEW[] = {
    {"Adagrad", 1, "_ i64 T... > T...", one_state},
    {"Adam", 1, "_ i64 T... > T...", two_states},
    {"Gradient", 1, "_... > _?...", gradient},
    {"Momentum", 1, "_ i64 T... > T...", one_state},
};

RULE_FAMILY(TRAINING_RULES, "", "Training", RULES);
RULE_FAMILY(PREVIEW_TRAINING_RULES, "ai.onnx.preview.training", "Training", PREVIEW);
