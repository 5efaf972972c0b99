#include "tests/ops/claims.h"

#include <math.h>
#include <string.h>

#include "file/load.h"
#include "tests/support/core.h"
#include "tests/support/model.h"
#include "tests/support/runtime.h"

enum { DRAWS = 4, FLOAT_LIMIT = 2, BYTE_LIMIT = 100, INDEX_LIMIT = 3 };

/* How far a float may move because a shared scale has changed. */
static const double REQUANTIZED = 0.02;

typedef struct {
    Arena *arena;
    const ClaimCase *row;
    Site site;
    Runner *runner;
    uint64_t seed;
    const char *fault;
} Experiment;

/* An axis of the model's input that is called apart. */
typedef struct {
    int operand, input, axis;
    int64_t size;
} Claim;

typedef VECTOR(Claim) Claims;

static Site subject_of(Arena *arena, const Model *model)
{
    const View *view = view_create(arena, model);
    NodeId id = 0;
    while (id + 1 < view->nodes.count && strcmp(view_node_label(view, id), "it") != 0)
        id++;
    return site_at(infer(arena, view, NULL), NULL, id);
}

/* Which of the model's inputs the operand is made from, or -1. */
static int input_behind(Arena *arena, const Site *site, int operand)
{
    const View *view = site->analysis->view;
    TensorId tensor = site_operand(site, operand);
    while (tensor != NO_ID && view_tensor(view, tensor)->producer != NO_ID)
        tensor = view_node(view, view_tensor(view, tensor)->producer)->inputs[0];
    Ids inputs = view_inputs(view, arena);
    for (int i = 0; i < inputs.count; i++)
        if (inputs.items[i] == tensor)
            return i;
    return -1;
}

static Claims claims_of(Arena *arena, const Site *site)
{
    Claims claims = {0};
    for (int operand = 0; operand < site->node->input_count; operand++) {
        Shape shape = operand_shape(site, operand);
        int input = input_behind(arena, site, operand);
        for (int axis = 0; input >= 0 && axis < shape.rank; axis++)
            if (keeps_apart(axis_use(site, operand, axis)) && !size_is(shape.sizes[axis], 1))
                PUSH(arena, claims, (Claim){operand, input, axis, number_of(shape.sizes[axis])});
    }
    return claims;
}

/* ---- Inputs ---- */

static NdArray draw_like(Experiment *experiment, NdArray like)
{
    NdArray array = ndarray_zeros(experiment->arena, like.element, like.rank, like.dims);
    if (element_is_integer(array.element)) {
        ndarray_randomize(array, &experiment->seed, 0,
                          element_bits(array.element) == 8 ? BYTE_LIMIT : INDEX_LIMIT);
        return array;
    }
    ndarray_randomize(array, &experiment->seed, -FLOAT_LIMIT, FLOAT_LIMIT);
    /* A scale that is taken from the extremes then stays the same. */
    if (experiment->site.meaning->shares_scale) {
        array.values[0] = -FLOAT_LIMIT;
        array.values[array.count - 1] = FLOAT_LIMIT;
    }
    return array;
}

static NdArrays draw_inputs(Experiment *experiment)
{
    NdArrays inputs = runner_random_inputs(experiment->runner, &experiment->seed, 0, 1);
    for (int i = 0; i < inputs.count; i++)
        inputs.items[i] = draw_like(experiment, inputs.items[i]);
    return inputs;
}

static NdArrays with_position_redrawn(Experiment *experiment, NdArrays inputs, Claim claim, int64_t position)
{
    NdArray old = inputs.items[claim.input], changed = draw_like(experiment, old);
    for (int64_t i = 0; i < old.count; i++)
        if (ndarray_position(old, i, claim.axis) != position)
            changed.values[i] = old.values[i];
    inputs.items = COPY_ARRAY(experiment->arena, NdArray, inputs.items, inputs.count);
    inputs.items[claim.input] = changed;
    return inputs;
}

/* Swaps `position` with the next one, on every axis of that size. */
static NdArrays with_positions_swapped(Arena *arena, NdArrays arrays, int64_t size, int64_t position)
{
    arrays.items = COPY_ARRAY(arena, NdArray, arrays.items, arrays.count);
    for (int i = 0; i < arrays.count; i++)
        for (int axis = 0; axis < arrays.items[i].rank; axis++)
            if (arrays.items[i].dims[axis] == size)
                arrays.items[i] =
                    ndarray_swapped(arena, arrays.items[i], axis, position, (position + 1) % size);
    return arrays;
}

/* ---- Results ---- */

static void note_fault(Experiment *experiment, const char *fault)
{
    if (!experiment->fault)
        experiment->fault = fault;
}

static void refute(Experiment *experiment, Claim claim, const char *reason)
{
    note_fault(experiment, arena_format(experiment->arena, "axis %d of operand %d is called apart, but %s",
                                        claim.axis, claim.operand, reason));
}

static NdArrays run(Experiment *experiment, NdArrays inputs)
{
    /* A new session starts its random numbers from the node's seed again. */
    if (experiment->site.meaning->result == RESULT_RANDOM) {
        runner_close(experiment->runner);
        experiment->runner = runner_from_text(experiment->arena, experiment->row->model);
    }
    NdArrays outputs = runner_run(experiment->runner, inputs);
    note_fault(experiment, experiment->runner->error);
    return outputs;
}

static bool differs_at(const Experiment *experiment, NdArray a, NdArray b, int64_t index)
{
    if (experiment->site.meaning->shares_scale && element_is_float(a.element))
        return !(fabs(a.values[index] - b.values[index]) <= REQUANTIZED);
    return !ndarray_same_at(a, b, index);
}

/* The one axis of that size, or -1. */
static int axis_of_size(NdArray array, int64_t size)
{
    int found = -1, count = 0;
    for (int axis = 0; axis < array.rank; axis++) {
        if (array.dims[axis] == size) {
            found = axis;
            count++;
        }
    }
    return count == 1 ? found : -1;
}

/* ---- The claims ---- */

/* Returns whether any result changed. */
static bool change_one(Experiment *experiment, Claim claim, NdArrays inputs, NdArrays before,
                       int64_t position)
{
    NdArrays after = run(experiment, with_position_redrawn(experiment, inputs, claim, position));
    bool changed = false;
    for (int i = 0; i < after.count && !experiment->fault; i++) {
        NdArray result = after.items[i];
        int axis = axis_of_size(result, claim.size);
        if (!ndarray_same_type(result, before.items[i]))
            refute(experiment, claim, "its values decide the shape of a result");
        for (int64_t k = 0; k < result.count && !experiment->fault; k++) {
            if (!differs_at(experiment, result, before.items[i], k))
                continue;
            changed = true;
            if (axis < 0)
                refute(experiment, claim, "it changes a result that has not exactly one axis of its size");
            else if (ndarray_position(result, k, axis) != position)
                refute(experiment, claim, "changing one position changes another");
        }
    }
    return changed;
}

static void swap_two(Experiment *experiment, Claim claim, NdArrays inputs, NdArrays before, int64_t position)
{
    NdArrays expected = with_positions_swapped(experiment->arena, before, claim.size, position);
    NdArrays after = run(experiment, with_positions_swapped(experiment->arena, inputs, claim.size, position));
    for (int i = 0; i < after.count; i++)
        for (int64_t k = 0; k < after.items[i].count && !experiment->fault; k++)
            if (!ndarray_same_type(after.items[i], expected.items[i]) ||
                differs_at(experiment, after.items[i], expected.items[i], k))
                refute(experiment, claim, "swapping two positions does not swap their results");
}

static void check_apart(Experiment *experiment, Claim claim)
{
    bool swaps = !experiment->row->no_swap && experiment->site.meaning->result != RESULT_RANDOM;
    bool changed = false;
    for (int draw = 0; draw < DRAWS && !experiment->fault; draw++) {
        NdArrays inputs = draw_inputs(experiment), before = run(experiment, inputs);
        for (int64_t position = 0; position < claim.size && !experiment->fault; position++) {
            changed |= change_one(experiment, claim, inputs, before, position);
            if (swaps && !experiment->fault)
                swap_two(experiment, claim, inputs, before, position);
        }
    }
    if (!changed)
        refute(experiment, claim, "it changes no result, so the model shows nothing");
}

static bool has_element(NdArray array, double value)
{
    for (int64_t i = 0; i < array.count; i++)
        if ((float)array.values[i] == (float)value)
            return true;
    return false;
}

static void check_copied(Experiment *experiment)
{
    NdArrays inputs = draw_inputs(experiment), results = run(experiment, inputs);
    for (int i = 0; i < results.count; i++)
        for (int64_t k = 0; k < results.items[i].count; k++)
            if (!has_element(inputs.items[0], results.items[i].values[k]))
                note_fault(experiment,
                           "a result is called a copy, but has an element that the operand lacks");
}

/* False if an attribute counts axes from the front, so that one more axis there shifts what it names. */
static bool counts_from_the_end(const Site *site)
{
    int rank = operand_shape(site, 0).rank;
    for (int axis = 0; axis < rank; axis++)
        if (axis_use(site, 0, axis) != axis_use_at_rank(site, 0, axis + 1, rank + 1))
            return false;
    return true;
}

/* The first input, which has the model's first bracket, gets an axis of 1 in front. */
static void check_any_rank(Experiment *experiment)
{
    Arena *arena = experiment->arena;
    const char *model = experiment->row->model, *dims = strchr(model, '[') + 1;
    NdArrays inputs = draw_inputs(experiment), before = run(experiment, inputs);
    Runner *deeper =
        runner_from_text(arena, arena_format(arena, "%.*s1,%s", (int)(dims - model), model, dims));
    if (!deeper->error) {
        inputs.items[0].rank++;
        inputs.items[0].dims = deeper->inputs.items[0].dims;
    }
    NdArrays after = runner_run(deeper, inputs);
    bool same = !deeper->error && !experiment->fault;
    for (int i = 0; same && i < after.count; i++) {
        same = after.items[i].count == before.items[i].count;
        for (int64_t k = 0; same && k < after.items[i].count; k++)
            same = ndarray_same_at(after.items[i], before.items[i], k);
    }
    if (!same)
        note_fault(experiment, arena_format(arena, "it is said to take any rank, but with one more axis: %s",
                                            deeper->error ? deeper->error : "the results differ"));
    runner_close(deeper);
}

Coverage claims_covered(Arena *arena, const ClaimCase *row)
{
    Model *model = model_from_text(row->model);
    Site site = subject_of(arena_child(model->arena), model);
    Claims claims = claims_of(arena, &site);
    Coverage coverage = {rule_find(site.node->domain, site.node->op_type, site.opset)};
    for (int i = 0; i < claims.count; i++)
        coverage.operands |= UINT32_C(1) << claims.items[i].operand;
    model_close(model);
    return coverage;
}

static void check_all(Experiment *experiment)
{
    const Site *site = &experiment->site;
    Claims claims = claims_of(experiment->arena, site);
    const Findings *findings = &site->analysis->findings;
    for (int i = 0; i < findings->count; i++)
        if (findings->items[i].severity == SEVERITY_ERROR)
            note_fault(experiment, arena_string(experiment->arena, findings->items[i].message));
    for (int i = 0; i < claims.count; i++)
        check_apart(experiment, claims.items[i]);
    if (site->meaning->result == RESULT_COPIED)
        check_copied(experiment);
    if (site->meaning->any_rank && counts_from_the_end(site))
        check_any_rank(experiment);
}

const char *claims_check(Arena *arena, const ClaimCase *row, const Meaning *meaning)
{
    Model *model = model_from_text(row->model);
    Experiment experiment = {arena, row, subject_of(arena_child(model->arena), model),
                             runner_from_text(arena, row->model), .seed = 1};
    if (meaning)
        experiment.site.meaning = meaning;
    experiment.fault = experiment.runner->error;
    if (!experiment.fault)
        check_all(&experiment);
    runner_close(experiment.runner);
    model_close(model);
    return experiment.fault;
}
