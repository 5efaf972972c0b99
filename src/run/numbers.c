/*
 * Whether an edited graph still computes what the original did. The edited model runs once on a batch, the
 * original on that batch's samples, as many at a time as it takes; other axes have the original's sizes.
 * At any other height, width or length there is no reference: the original, with its dims overridden, would
 * hold the same stale constants as the edited model, and agree with it.
 */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analyze/batch_axis.h"
#include "infer/meaning.h"
#include "run/job.h"

enum { NO_AXIS = -1, MOST_ROUNDS = 16, MOST_LISTED = 4 };

typedef struct {
    Arena *arena;
    RunResult *result;
    const State *original, *edited;
    const Runner *runner;
    bool vouched;           /* The user's files have confirmed all outputs at the sizes that were fed. */
    Arrays feeds;           /* For the edited model. */
    int *batch_axes;        /* By feed: the axis whose size the original does not take, or NO_AXIS. */
    int64_t batch, at_once; /* Samples in the feeds, and in one run of the original. */
    int rounds;
    bool merged;      /* A feed has several entries for each sample on its batch axis, as in [33*N, 16]. */
    bool interleaved; /* Those are taken to lie as in [33, N], not as in [N, 33]. */
    bool plain;       /* The integers are all 1, since the original took no others. */
} Comparison;

/* "at x=[3, 8], mask=[3, 8] " */
static void print_sizes(Text *out, const Comparison *comparison)
{
    int count = comparison->feeds.count;

    for (int i = 0; i < count && i < MOST_LISTED; i++) {
        const Array *feed = &comparison->feeds.items[i];
        text_format(out, "%s%s=", i ? ", " : "at ",
                    view_tensor(comparison->edited->view, feed->tensor)->name);
        run_print_dims(out, feed->rank, feed->dims);
    }
    if (count > MOST_LISTED)
        text_format(out, " and %d more", count - MOST_LISTED);
    text_append(out, count ? " " : "");
}

PRINTF_LIKE(3, 4)
static bool conclude(Comparison *comparison, NumbersVerdict verdict, const char *format, ...)
{
    Text note = analysis_text(comparison->edited->analysis, comparison->arena);
    va_list arguments;

    if (verdict != NUMBERS_NOT_COMPARED)
        print_sizes(&note, comparison);
    va_start(arguments, format);
    text_format_list(&note, format, arguments);
    va_end(arguments);
    comparison->result->numbers = verdict;
    comparison->result->numbers_note = text_string(&note);
    return false;
}

/* ---- The feeds ---- */

/* By tensor. */
static const int *original_batch_axes(Arena *arena, const Model *model, const Progress *progress)
{
    View *view = view_create(arena, model);
    int *by_tensor = NEW_ARRAY(arena, int, view->tensors.count);
    BatchAxes axes = {0};
    Notes notes = {0};
    Error error = {0};
    bool found = batch_find_axes(view, &(InferOptions){.progress = progress}, &axes, &notes, &error);

    error_clear(&error);
    for (TensorId id = 0; id < view->tensors.count; id++)
        by_tensor[id] = NO_AXIS;
    for (int i = 0; found && i < axes.count; i++)
        by_tensor[axes.items[i].input] = axes.items[i].axis;
    return by_tensor;
}

/* The size that the original fixes for an axis, if the feed has another; else NO_SIZE. */
static int64_t former_size(const SolvedInput *before, const Observation *fed, int axis)
{
    if (axis == NO_AXIS || before->rank != fed->rank)
        return NO_SIZE;
    DeclaredDim old = before->axes[axis].dim;
    return old.kind == DECLARED_FIXED && old.size != fed->dims[axis] ? old.size : NO_SIZE;
}

/* Of the batch axes that changed, the shortest holds the batch alone. */
static void find_batch(Comparison *comparison, const Solution *solution, const int *batch_axes)
{
    for (int i = 0; i < comparison->result->feeds.count; i++) {
        const Observation *fed = &comparison->result->feeds.items[i];
        const SolvedInput *before = solution_input(solution, fed->tensor);
        int64_t old = before ? former_size(before, fed, batch_axes[fed->tensor]) : NO_SIZE;
        if (old > 0 && fed->dims[batch_axes[fed->tensor]] > 0 &&
            (comparison->batch == comparison->at_once || old < comparison->at_once)) {
            comparison->batch = fed->dims[batch_axes[fed->tensor]];
            comparison->at_once = old;
        }
    }
}

/* Whether an axis that had the size `old` has changed in step with the batch. */
static bool follows_batch(const Comparison *comparison, int64_t old, int64_t size)
{
    return old % comparison->at_once == 0 && size % comparison->batch == 0 &&
           old / comparison->at_once == size / comparison->batch;
}

bool run_axis_was_changed(const View *edited, TensorId input, int axis)
{
    const Type *old = fed_tensor(edited->model->tensors.items[input].declared);
    const Type *now = fed_tensor(view_tensor(edited, input)->declared);

    if (!old || !now || axis >= old->rank || declared_dim_meaning(old->dims[axis]).kind != DECLARED_FIXED)
        return false;
    return now->rank != old->rank || now->dims[axis].kind != DECLARED_FIXED ||
           now->dims[axis].size != old->dims[axis].size;
}

/* Whether the axis was fed, or may be, at a size for which the original is no reference. */
static bool lacks_reference(const Comparison *comparison, const SolvedInput *before, const Observation *fed,
                            int axis, int batch_axis)
{
    int64_t old = former_size(before, fed, axis);

    if (comparison->vouched && old != NO_SIZE)
        return false;
    if (axis == batch_axis)
        return old != NO_SIZE && !follows_batch(comparison, old, fed->dims[axis]);
    return old != NO_SIZE || run_axis_was_changed(comparison->edited->view, fed->tensor, axis);
}

static void note_unverified_axes(Comparison *comparison, const Solution *solution, const int *batch_axes)
{
    Text sizes = analysis_text(comparison->edited->analysis, comparison->arena);
    int count = 0;

    for (int i = 0; i < comparison->result->feeds.count; i++) {
        const Observation *fed = &comparison->result->feeds.items[i];
        const SolvedInput *before = solution_input(solution, fed->tensor);
        for (int axis = 0; before && before->rank == fed->rank && axis < fed->rank; axis++)
            if (lacks_reference(comparison, before, fed, axis, batch_axes[fed->tensor]) &&
                count++ < MOST_LISTED)
                text_format(&sizes, "%s%s[%d] = %" PRId64, sizes.count ? " and " : "",
                            view_tensor(comparison->edited->view, fed->tensor)->name,
                            text_shown_axis(&sizes, fed->rank, axis), before->axes[axis].dim.size);
    }
    if (count > MOST_LISTED)
        text_format(&sizes, " and %d more", count - MOST_LISTED);
    if (count)
        comparison->result->unverified =
            arena_format(comparison->arena,
                         "nothing vouches for the numbers unless %s, as in the original. To check them, run "
                         "the source network at the new size, and give `onnxed run` its inputs with --feed "
                         "and its outputs with --expect",
                         text_string(&sizes));
}

static bool plan_feed(Comparison *comparison, int position, const SolvedInput *before, int batch_axis)
{
    const Observation *fed = &comparison->result->feeds.items[position];
    const View *view = comparison->edited->view;
    Shape now = analysis_fact(comparison->edited->analysis, NULL, fed->tensor)->shape;
    int64_t *dims = COPY_ARRAY(comparison->arena, int64_t, fed->dims, fed->rank);
    bool fits = before && (before->rank == UNKNOWN_RANK || before->rank == fed->rank);

    comparison->batch_axes[position] = NO_AXIS;
    for (int axis = 0; fits && axis < before->rank; axis++) {
        int64_t old = former_size(before, fed, axis);
        if (old == NO_SIZE)
            continue;
        if (axis == batch_axis && follows_batch(comparison, old, dims[axis])) {
            comparison->batch_axes[position] = axis;
            comparison->merged |= old != comparison->at_once;
        } else {
            fits = axis >= now.rank || !dim_is_constant(now.sizes[axis].dim);
            dims[axis] = old;
        }
    }
    if (!fits)
        return conclude(comparison, NUMBERS_NOT_COMPARED,
                        "the numbers were not compared: the original takes no %s of this shape",
                        view_tensor(view, fed->tensor)->name);
    const UserArray *file = user_array_find(&comparison->runner->request->feeds, fed->tensor);
    Array array = file && memcmp(dims, fed->dims, fed->rank * sizeof *dims) == 0
                      ? array_of_data(fed->tensor, file->data)
                      : array_generate(comparison->arena, comparison->edited->analysis, fed->tensor,
                                       fed->rank, dims, true);
    PUSH(comparison->arena, comparison->feeds, array);
    return true;
}

/* Putting back the original's sizes on some axes can break what ties them to others. */
static bool edited_takes_feeds(Comparison *comparison)
{
    const int64_t **sizes = NEW_ARRAY(comparison->arena, const int64_t *, comparison->feeds.count);
    Arena *scratch = arena_child(comparison->arena);

    for (int i = 0; i < comparison->feeds.count; i++)
        sizes[i] = comparison->feeds.items[i].dims;
    bool takes =
        comparison->batch == comparison->at_once ||
        !conflict_at_sizes(scratch, comparison->edited->analysis, sizes, comparison->runner->progress);
    arena_destroy(scratch);
    return takes || conclude(comparison, NUMBERS_NOT_COMPARED,
                             "the numbers were not compared: the inputs cannot be cut into samples that the "
                             "original takes");
}

static bool plan_feeds(Comparison *comparison)
{
    const Progress *progress = comparison->runner->progress;
    const Solution *solution = solve(comparison->arena, comparison->original->analysis, progress);
    const int *batch_axes =
        original_batch_axes(comparison->arena, comparison->original->view->model, progress);
    int count = comparison->result->feeds.count;

    comparison->batch_axes = NEW_ARRAY(comparison->arena, int, count);
    find_batch(comparison, solution, batch_axes);
    note_unverified_axes(comparison, solution, batch_axes);
    for (int i = 0; i < count; i++) {
        TensorId input = comparison->result->feeds.items[i].tensor;
        const SolvedInput *before = solution_input(solution, input);
        if (!plan_feed(comparison, i, before, before ? batch_axes[input] : NO_AXIS))
            return false;
    }
    int64_t rounds = (comparison->batch + comparison->at_once - 1) / comparison->at_once;
    comparison->rounds = rounds < MOST_ROUNDS ? rounds : MOST_ROUNDS;
    return edited_takes_feeds(comparison);
}

/* For a model that takes its integers as lengths or sizes. Returns whether there were any. */
static bool make_integers_plain(Comparison *comparison)
{
    for (int i = 0; i < comparison->feeds.count; i++) {
        Array *feed = &comparison->feeds.items[i];
        const UserArray *file = user_array_find(&comparison->runner->request->feeds, feed->tensor);
        if (!element_is_integer(feed->element) || (file && file->data->bytes == feed->bytes))
            continue;
        *feed = array_generate(comparison->arena, comparison->edited->analysis, feed->tensor, feed->rank,
                               feed->dims, false);
        comparison->plain = true;
    }
    return comparison->plain;
}

static const Arrays *feeds_by_round(const Comparison *comparison)
{
    Arrays *rounds = NEW_ARRAY(comparison->arena, Arrays, comparison->rounds);

    for (int round = 0; round < comparison->rounds; round++)
        for (int i = 0; i < comparison->feeds.count; i++) {
            Array array = comparison->feeds.items[i];
            SampleAxis along = {comparison->batch_axes[i], comparison->batch, comparison->interleaved};
            if (along.axis != NO_AXIS)
                array = array_take(comparison->arena, &array, along, round * comparison->at_once,
                                   comparison->at_once);
            PUSH(comparison->arena, rounds[round], array);
        }
    return rounds;
}

/* ---- The outputs ---- */

/* An output's elements as [outer, samples, inner]. */
typedef struct {
    int64_t outer, inner;
} Layout;

/* The axis that grew with the batch; the rank if the batch is as it was and so is the shape; or NO_AXIS. */
static int sample_axis(const Comparison *comparison, const Array *whole, const Array *part)
{
    int found = whole->rank, differing = 0;

    for (int axis = 0; whole->rank == part->rank && axis < whole->rank; axis++)
        if (whole->dims[axis] != part->dims[axis]) {
            found = axis;
            differing++;
        }
    if (whole->rank != part->rank || differing != (comparison->batch != comparison->at_once))
        return NO_AXIS;
    if (differing && (part->dims[found] % comparison->at_once || whole->dims[found] % comparison->batch ||
                      part->dims[found] / comparison->at_once != whole->dims[found] / comparison->batch))
        return NO_AXIS;
    return found;
}

static double distance(double a, double b)
{
    if (a == b || (isnan(a) && isnan(b)))
        return 0;
    return isnan(a - b) ? INFINITY : fabs(a - b);
}

static double largest_distance(const Comparison *comparison, Layout layout, const double *whole,
                               const double *part, int round)
{
    double largest = 0;

    for (int64_t outer = 0; outer < layout.outer; outer++)
        for (int64_t k = 0; k < comparison->at_once; k++) {
            int64_t sample = (round * comparison->at_once + k) % comparison->batch;
            const double *a = whole + (outer * comparison->batch + sample) * layout.inner;
            const double *b = part + (outer * comparison->at_once + k) * layout.inner;
            for (int64_t i = 0; i < layout.inner; i++)
                largest = fmax(largest, distance(a[i], b[i]));
        }
    return largest;
}

static bool has_finite(const double *numbers, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        if (isfinite(numbers[i]))
            return true;
    return false;
}

/*
 * The largest difference if it is more than rounding, else 0. Negative if the two cannot be lined up, or
 * agree only in holding no finite number.
 */
static double difference(const Comparison *comparison, const Array *whole, const Array *part, int round)
{
    const Model *model = comparison->edited->view->model;
    const double *a = array_numbers(comparison->arena, model, whole),
                 *b = array_numbers(comparison->arena, model, part);
    int axis = a && b ? sample_axis(comparison, whole, part) : NO_AXIS;

    if (a && b && axis == NO_AXIS && comparison->batch == comparison->at_once)
        return INFINITY;
    if (axis == NO_AXIS || !part->count)
        return -1;
    int64_t outer = 1, per_sample = part->count / comparison->at_once;
    for (int i = 0; i < axis; i++)
        outer *= part->dims[i];
    double least = largest_distance(comparison, (Layout){outer, per_sample / outer}, a, b, round);
    /* An axis that holds time and batch may hold them in either order. */
    if (axis < part->rank) {
        outer *= part->dims[axis] / comparison->at_once;
        least = fmin(least, largest_distance(comparison, (Layout){outer, per_sample / outer}, a, b, round));
    }
    return least > run_tolerance(comparison->runner, whole->element, part) ? least
           : has_finite(a, whole->count)                                   ? 0
                                                                           : -1;
}

static void compare_outputs(Comparison *comparison, Arrays whole, const Arrays *parts)
{
    int compared = 0;

    for (int i = 0; i < whole.count; i++) {
        const char *name = view_tensor(comparison->edited->view, whole.items[i].tensor)->name;
        double gap = 0;
        for (int round = 0; gap == 0 && round < comparison->rounds; round++)
            gap = difference(comparison, &whole.items[i], &parts[round].items[i], round);
        if (gap > 0) {
            conclude(comparison, NUMBERS_DIFFER, "%s differs from the original's by up to %.3g", name, gap);
            return;
        }
        compared += gap == 0;
    }
    Text rest = {.arena = comparison->arena};
    if (comparison->batch != comparison->at_once)
        text_format(&rest, ", sample by sample in a batch of %" PRId64, comparison->batch);
    if (comparison->rounds * comparison->at_once < comparison->batch)
        text_format(&rest, " (its first %" PRId64 ")", comparison->rounds * comparison->at_once);
    if (comparison->plain)
        text_append(&rest, ", though only with all integers 1");
    text_append(&rest, "; ");
    if (compared < whole.count)
        text_format(&rest, "only %d of ", compared);
    text_append_counted(&rest, whole.count, "output");
    text_append(&rest, " compared");
    if (compared)
        conclude(comparison, NUMBERS_SAME, "the numbers are the original's%s", text_string(&rest));
    else
        conclude(comparison, NUMBERS_NOT_COMPARED,
                 "the numbers were not compared: no output has numbers for each sample");
}

static Reply run_original(const Comparison *comparison)
{
    Ids outputs = run_outputs(comparison->arena, comparison->original->view);
    Job job = {comparison->runner, comparison->original,      false, outputs, DETAIL_VALUES,
               comparison->rounds, feeds_by_round(comparison)};

    return job_run(&job);
}

static bool draws_random_numbers(const Analysis *analysis)
{
    for (NodeId id = 0; id < analysis->view->nodes.count; id++)
        if (!view_node(analysis->view, id)->removed &&
            site_at(analysis, NULL, id).meaning->result == RESULT_RANDOM)
            return true;
    return false;
}

static void run_both(Comparison *comparison, Ids outputs)
{
    Reply parts = run_original(comparison);
    if (parts.outcome == RUN_FAILED && make_integers_plain(comparison))
        parts = run_original(comparison);
    if (parts.outcome != RUN_RAN) {
        conclude(comparison, NUMBERS_NOT_COMPARED, "the numbers were not compared: the original does not %s",
                 parts.outcome == RUN_NOT_LOADED ? "load" : "run on such data");
        return;
    }
    Job job = {comparison->runner, comparison->edited, false, outputs, DETAIL_VALUES, 1, &comparison->feeds};
    Reply whole = job_run(&job);
    if (whole.outcome != RUN_RAN) {
        conclude(comparison, NUMBERS_DIFFER, "it fails on data that the original takes: %s", whole.failure);
        return;
    }
    compare_outputs(comparison, whole.results[0], parts.results);
    if (comparison->result->numbers == NUMBERS_DIFFER && comparison->merged) {
        comparison->interleaved = true;
        parts = run_original(comparison);
        if (parts.outcome == RUN_RAN)
            compare_outputs(comparison, whole.results[0], parts.results);
    }
    if (comparison->result->numbers == NUMBERS_DIFFER && draws_random_numbers(comparison->edited->analysis))
        conclude(comparison, NUMBERS_NOT_COMPARED,
                 "the numbers were not compared: the model draws random ones");
}

void run_compare_numbers(const Runner *runner, RunResult *result, const State *original, const State *edited,
                         bool vouched)
{
    Arena *arena = runner->arena;
    Comparison comparison = {arena, result, original, edited, runner, vouched, .batch = 1, .at_once = 1};
    Ids old_outputs = run_outputs(arena, original->view), outputs = run_outputs(arena, edited->view);

    if (outputs.count != old_outputs.count || !plan_feeds(&comparison))
        return;
    run_both(&comparison, outputs);
    for (int i = 0; result->numbers != NUMBERS_NOT_COMPARED && i < comparison.feeds.count; i++) {
        const Array *feed = &comparison.feeds.items[i];
        PUSH(arena, result->compared, (Observation){feed->tensor, feed->element, feed->rank, feed->dims});
    }
}
