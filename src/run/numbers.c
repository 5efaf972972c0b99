/* Running the original and the edited model, and lining up their outputs sample by sample. */
#include <inttypes.h>
#include <math.h>

#include "infer/meaning.h"
#include "run/comparison.h"

enum { MOST_LISTED = 4 };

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

PRINTF_LIKE(3, 0)
static void record(Comparison *comparison, NumbersVerdict verdict, const char *format, va_list arguments)
{
    Text note = analysis_text(comparison->edited->analysis, comparison->arena);

    if (verdict == NUMBERS_NOT_COMPARED)
        text_append(&note, "the numbers were not compared: ");
    else
        print_sizes(&note, comparison);
    text_format_list(&note, format, arguments);
    comparison->result->numbers = verdict;
    comparison->result->numbers_note = text_string(&note);
}

PRINTF_LIKE(3, 4)
static void conclude(Comparison *comparison, NumbersVerdict verdict, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    record(comparison, verdict, format, arguments);
    va_end(arguments);
}

bool comparison_give_up(Comparison *comparison, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    record(comparison, NUMBERS_NOT_COMPARED, format, arguments);
    va_end(arguments);
    return false;
}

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
static double difference(const Comparison *comparison, const Array *whole, const Array *part, int round,
                         double tolerance)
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
    return least > tolerance ? least : has_finite(a, whole->count) ? 0 : -1;
}

/* The same once the edited model's values have the original's layout, and those the edited type. */
static double adapted_difference(Comparison *comparison, const Endpoint *output, Array whole, Array part,
                                 int round)
{
    ElementType element = output->adapter.element;
    double tolerance = run_tolerance(comparison->runner, whole.element, &part);

    if (whole.is_label != part.is_label || !array_lay_back(comparison->arena, &whole, &output->adapter))
        return -1;
    if (element && !array_convert(comparison->arena, &part, element)) {
        comparison->hindrance =
            arena_format(comparison->arena, "the original's values of %s cannot be converted to %s",
                         output->name, element_name(element));
        return -1;
    }
    double gap = difference(comparison, &whole, &part, round, tolerance);
    return gap > 0 && whole.is_label ? INFINITY : gap;
}

/* The same over all rounds, and all that is compared of an output. */
static double output_difference(Comparison *comparison, int position, const Array *whole, const Arrays *parts)
{
    const Endpoint *output = &comparison->edited->interface.outputs.items[position];
    const Arrays *edited = array_comparables(comparison->arena, whole);
    double gap = 0;

    for (int round = 0; gap == 0 && round < comparison->rounds; round++) {
        const Arrays *original = array_comparables(comparison->arena, &parts[round].items[position]);
        if (!edited || !original)
            return -1;
        if (edited->count != original->count)
            return comparison->batch == comparison->at_once ? INFINITY : -1;
        gap = edited->count ? 0 : -1;
        for (int i = 0; gap == 0 && i < edited->count; i++)
            gap = adapted_difference(comparison, output, edited->items[i], original->items[i], round);
    }
    return gap;
}

static void compare_outputs(Comparison *comparison, Arrays whole, const Arrays *parts)
{
    int compared = 0;

    for (int i = 0; i < whole.count; i++) {
        const char *name = view_tensor(comparison->edited->view, whole.items[i].tensor)->name;
        double gap = output_difference(comparison, i, &whole.items[i], parts);
        if (gap > 0) {
            conclude(comparison, NUMBERS_DIFFER, "%s differs from the original's%s", name,
                     isinf(gap) ? "" : arena_format(comparison->arena, " by up to %.3g", gap));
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
    if (comparison->hindrance)
        text_format(&rest, " (%s)", comparison->hindrance);
    if (compared)
        conclude(comparison, NUMBERS_SAME, "the numbers are the original's%s", text_string(&rest));
    else
        comparison_give_up(comparison, "%s",
                           comparison->hindrance ? comparison->hindrance
                                                 : "no output has finite numbers for each sample");
}

static Reply run_original(const Comparison *comparison)
{
    Ids outputs = run_outputs(comparison->arena, comparison->original->view);
    Job job = {comparison->runner, comparison->original,         false, outputs, DETAIL_VALUES,
               comparison->rounds, comparison_rounds(comparison)};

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

static void run_both(Comparison *comparison)
{
    Ids outputs = run_outputs(comparison->arena, comparison->edited->view);
    Reply parts = run_original(comparison);
    if (parts.outcome == RUN_FAILED && comparison_make_integers_plain(comparison))
        parts = run_original(comparison);
    if (parts.outcome != RUN_RAN) {
        comparison_give_up(comparison, "the original does not %s",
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
        comparison_give_up(comparison, "the model draws random ones");
}

/* The edited model agrees with a part of the original. That counts in full only if the part agrees with the
 * whole. */
static void check_cut(Comparison *comparison, const State *whole)
{
    RunResult *result = comparison->result;
    Text note = {.arena = comparison->arena};

    result->numbers = part_check(&note, comparison->runner, whole, comparison->original) == NUMBERS_DIFFER
                          ? NUMBERS_DIFFER
                          : NUMBERS_SAME;
    if (note.count)
        result->numbers_note =
            arena_format(comparison->arena, "%s; %s", result->numbers_note, text_string(&note));
}

void run_compare_numbers(const Runner *runner, RunResult *result, const State *original, const State *edited,
                         bool vouched)
{
    Arena *arena = runner->arena;
    Comparison comparison = {arena,      result,      original_part(runner, original, edited),
                             edited,     runner,      vouched,
                             .batch = 1, .at_once = 1};

    if (!comparison_plan(&comparison))
        return;
    run_both(&comparison);
    if (result->numbers == NUMBERS_SAME && edited->interface.is_cut && comparison.original != original &&
        !draws_random_numbers(comparison.original->analysis))
        check_cut(&comparison, original);
    for (int i = 0; result->numbers != NUMBERS_NOT_COMPARED && i < comparison.feeds.count; i++) {
        const Array *feed = &comparison.feeds.items[i];
        PUSH(arena, result->compared, (Observation){feed->tensor, feed->element, feed->rank, feed->dims});
    }
}
