/* Runs a saved model and a reference, which is the original or a twin, and compares their outputs. */
#include "tests/repair/proof.h"

#include <string.h>

#include "base/map.h"
#include "tests/support/runtime.h"

enum { NO_AXIS = -1, DEFAULT_INTEGERS_BELOW = 100 };

/* Each comparison has a round for each of these. Open dims take them in turn, so that no two are equal. */
static const int64_t SIZES[] = {3, 5, 1, 2, 4};

typedef struct {
    Arena *arena;
    const Proof *proof;
    Runner *saved, *reference;
    uint64_t seed;
    int round;
    Map open_dims;         /* The place of each open dim's name, in the order of first use. */
    VECTOR(NdArrays) runs; /* All inputs that the saved model has been given. */
} Comparison;

static int64_t open_size(Comparison *comparison, const RunnerInput *input, int axis)
{
    const char *name = input->dim_names[axis][0]
                           ? input->dim_names[axis]
                           : arena_format(comparison->arena, "%s[%d]", input->name, axis);
    MapEntry *entry = map_entry(&comparison->open_dims, name, strlen(name));
    if (entry->value == MAP_ABSENT)
        entry->value = comparison->open_dims.entries.count - 1;
    return SIZES[(comparison->round + entry->value) % COUNT_OF(SIZES)];
}

/* The saved model's dims. An open one takes the reference's size if that is fixed, except on `batch_axis`. */
static int64_t *input_dims(Comparison *comparison, int index, int batch_axis)
{
    const RunnerInput *input = &comparison->saved->inputs.items[index];
    const int64_t *reference = comparison->reference->inputs.items[index].dims;
    int64_t *dims = COPY_ARRAY(comparison->arena, int64_t, input->dims, input->rank);
    for (int axis = 0; axis < input->rank; axis++)
        if (dims[axis] == OPEN_DIM)
            dims[axis] = axis != batch_axis && reference[axis] != OPEN_DIM
                             ? reference[axis]
                             : open_size(comparison, input, axis);
    return dims;
}

static NdArray random_input(Comparison *comparison, int index, const int64_t *dims)
{
    const RunnerInput *input = &comparison->saved->inputs.items[index];
    NdArray array = ndarray_zeros(comparison->arena, input->element, input->rank, dims);
    int below = comparison->proof->integers_below;
    if (array.element == ELEMENT_BOOL && array.count == 1) /* So that both branches of an If run. */
        array.values[0] = comparison->round % 2;
    else if (element_is_integer(array.element))
        ndarray_randomize(array, &comparison->seed, 0, below ? below : DEFAULT_INTEGERS_BELOW);
    else
        ndarray_randomize(array, &comparison->seed, -1, 1);
    return array;
}

static NdArrays run_saved(Comparison *comparison, NdArrays inputs)
{
    PUSH(comparison->arena, comparison->runs, inputs);
    return runner_run(comparison->saved, inputs);
}

static const char *runtime_error(const Comparison *comparison)
{
    if (comparison->saved->error)
        return arena_format(comparison->arena, "the saved model fails: %s", comparison->saved->error);
    if (comparison->reference->error)
        return arena_format(comparison->arena, "the reference fails: %s", comparison->reference->error);
    return NULL;
}

static const char *compare_whole(Comparison *comparison)
{
    Arena *arena = comparison->arena;
    NdArrays inputs = {0};
    for (int i = 0; i < comparison->saved->inputs.count; i++)
        PUSH(arena, inputs, random_input(comparison, i, input_dims(comparison, i, NO_AXIS)));
    NdArrays found = run_saved(comparison, inputs), expected = runner_run(comparison->reference, inputs);
    const char *failure = runtime_error(comparison);
    for (int i = 0; !failure && i < found.count; i++) {
        const char *difference = ndarray_difference(arena, found.items[i], expected.items[i]);
        if (difference)
            failure = arena_format(arena, "output %d: %s", i, difference);
    }
    return failure;
}

/* Different samples, enough to fill a whole number of old batches. The saved model takes the first ones. */
typedef struct {
    int64_t old_batch, new_batch;
    NdArrays inputs;
    int *axes; /* Where each input has its batch, or NO_AXIS. */
} Samples;

static int input_batch_axis(const RunnerInput *saved, const RunnerInput *original)
{
    for (int axis = 0; axis < saved->rank; axis++)
        if (saved->dims[axis] == OPEN_DIM || saved->dims[axis] != original->dims[axis])
            return axis;
    return NO_AXIS;
}

static Samples random_samples(Comparison *comparison)
{
    Samples samples = {.axes = NEW_ARRAY(comparison->arena, int, comparison->saved->inputs.count)};
    for (int i = 0; i < comparison->saved->inputs.count; i++) {
        const RunnerInput *original = &comparison->reference->inputs.items[i];
        int axis = samples.axes[i] = input_batch_axis(&comparison->saved->inputs.items[i], original);
        int64_t *dims = input_dims(comparison, i, axis);
        if (axis != NO_AXIS) {
            /* An original whose batch has a name, and yet needs repair, runs with one sample. */
            samples.old_batch = original->dims[axis] == OPEN_DIM ? 1 : original->dims[axis];
            samples.new_batch = dims[axis];
            dims[axis] = (dims[axis] + samples.old_batch - 1) / samples.old_batch * samples.old_batch;
        }
        PUSH(comparison->arena, samples.inputs, random_input(comparison, i, dims));
    }
    return samples;
}

static NdArrays batch_of(Arena *arena, const Samples *samples, int64_t first, int64_t count)
{
    NdArrays batch = {0};
    for (int i = 0; i < samples->inputs.count; i++) {
        NdArray input = samples->inputs.items[i];
        PUSH(arena, batch,
             samples->axes[i] == NO_AXIS ? input
                                         : ndarray_slice(arena, input, samples->axes[i], first, count));
    }
    return batch;
}

/* The elements of one sample, from an output that is laid out as [outer, batch, the rest]. */
static NdArray sample_of(Arena *arena, NdArray output, int64_t outer, int64_t batch, int64_t sample)
{
    const int64_t dims[] = {outer, batch, output.count / outer / batch};
    output.rank = COUNT_OF(dims);
    output.dims = dims;
    return ndarray_slice(arena, output, 1, sample, 1);
}

/* `found` is an output for all samples, and `expected` one for the old batch that holds this sample. */
static const char *sample_difference(const Comparison *comparison, const Samples *samples, int64_t sample,
                                     NdArray found, NdArray expected)
{
    Arena *arena = comparison->arena;
    /* The batch has its old size, or the output has no batch. */
    if (ndarray_same_type(found, expected))
        return ndarray_difference(arena, found, expected);
    int64_t outer = comparison->proof->before_batch ? comparison->proof->before_batch : 1;
    for (int i = 0; i < found.rank && i < expected.rank && found.dims[i] == expected.dims[i]; i++)
        outer *= found.dims[i];
    if (!found.count || found.count % (outer * samples->new_batch) ||
        found.count * samples->old_batch != expected.count * samples->new_batch)
        return arena_format(arena, "it is %s for a batch of %jd, but was %s for one of %jd",
                            ndarray_type_text(arena, found), (intmax_t)samples->new_batch,
                            ndarray_type_text(arena, expected), (intmax_t)samples->old_batch);
    return ndarray_difference(
        arena, sample_of(arena, found, outer, samples->new_batch, sample),
        sample_of(arena, expected, outer, samples->old_batch, sample % samples->old_batch));
}

static const char *compare_samples(Comparison *comparison)
{
    Arena *arena = comparison->arena;
    Samples samples = random_samples(comparison);
    if (!samples.new_batch)
        return "no input has a new batch";
    NdArrays found = run_saved(comparison, batch_of(arena, &samples, 0, samples.new_batch));
    for (int64_t sample = 0; sample < samples.new_batch; sample++) {
        int64_t first = sample - sample % samples.old_batch;
        NdArrays expected =
            runner_run(comparison->reference, batch_of(arena, &samples, first, samples.old_batch));
        const char *error = runtime_error(comparison);
        if (error)
            return error;
        for (int i = 0; i < found.count; i++) {
            const char *difference =
                sample_difference(comparison, &samples, sample, found.items[i], expected.items[i]);
            if (difference)
                return arena_format(arena, "output %d, sample %jd: %s", i, (intmax_t)sample, difference);
        }
    }
    return NULL;
}

static bool same_signature(const Runner *a, const Runner *b)
{
    bool same = a->inputs.count == b->inputs.count && a->outputs.count == b->outputs.count;
    for (int i = 0; same && i < a->inputs.count; i++)
        same = a->inputs.items[i].rank == b->inputs.items[i].rank;
    return same;
}

static const char *compare_with(Comparison *comparison, const char *reference)
{
    Arena *arena = comparison->arena;
    comparison->reference = runner_from_text(arena, reference);
    const char *failure = runtime_error(comparison);
    if (!failure && !same_signature(comparison->saved, comparison->reference))
        failure = "the two have different inputs or outputs";
    for (comparison->round = 0; !failure && comparison->round < COUNT_OF(SIZES); comparison->round++)
        failure = comparison->proof->kind == PROOF_BY_SAMPLE ? compare_samples(comparison)
                                                             : compare_whole(comparison);
    runner_close(comparison->reference);
    if (!failure)
        return NULL;
    Text text = {.arena = arena};
    text_format(&text, "%s\n  against:  %s\n  last fed:", failure, reference);
    NdArrays fed =
        comparison->runs.count ? comparison->runs.items[comparison->runs.count - 1] : (NdArrays){0};
    for (int i = 0; i < fed.count; i++)
        text_format(&text, " %s", ndarray_type_text(arena, fed.items[i]));
    return text_string(&text);
}

static bool has_varied(const Comparison *comparison, int input, int axis)
{
    const NdArrays *runs = comparison->runs.items;
    for (int i = 1; i < comparison->runs.count; i++)
        if (runs[i].items[input].dims[axis] != runs[0].items[input].dims[axis])
            return true;
    return false;
}

static const char *dim_left_untested(const Comparison *comparison)
{
    for (int i = 0; i < comparison->saved->inputs.count; i++) {
        const RunnerInput *input = &comparison->saved->inputs.items[i];
        for (int axis = 0; axis < input->rank; axis++)
            if (input->dims[axis] == OPEN_DIM && !has_varied(comparison, i, axis))
                return arena_format(comparison->arena,
                                    "%s[%d] is open, but ran at one size: add a twin at another", input->name,
                                    axis);
    }
    return NULL;
}

const char *proof_failure(Arena *arena, const Proof *proof, const char *original, const char *saved)
{
    Comparison comparison = {arena, proof, runner_open(arena, saved), .open_dims = {.arena = arena}};
    const char *failure = proof->kind == PROOF_BY_TWIN ? NULL : compare_with(&comparison, original);
    for (int i = 0; !failure && i < MOST_TWINS && proof->twins[i]; i++)
        failure = compare_with(&comparison, proof->twins[i]);
    runner_close(comparison.saved);
    return failure ? failure : dim_left_untested(&comparison);
}
