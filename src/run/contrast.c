/* Holding one real tensor against another, and recording the verdict on an output. */
#include <inttypes.h>
#include <math.h>

#include "analyze/gap.h"
#include "file/payload.h"
#include "run/job.h"

double run_tolerance(const Runner *runner, ElementType element, const Array *reference)
{
    double largest = 0;

    if (reference->is_label)
        return 0;
    if (runner->request->tolerance)
        return *runner->request->tolerance;
    if (element_is_integer(element))
        return 0;
    for (int64_t i = 0; i < reference->count; i++) {
        double value = fabs(payload_real(reference->element, reference->bytes, i));
        largest = isfinite(value) && value > largest ? value : largest;
    }
    bool narrow = element_bits(element) < 32 || element_bits(reference->element) < 32;
    return largest * (narrow ? 2e-2 : 1e-3) + 1e-7;
}

bool elements_are_alike(ElementType a, ElementType b)
{
    return a == b || (element_is_float(a) && element_is_float(b)) ||
           (element_is_integer(a) && element_is_integer(b));
}

bool array_holds_numbers(const Array *array)
{
    return array->rank != UNKNOWN_RANK &&
           (element_is_float(array->element) || element_is_integer(array->element));
}

const Arrays *array_comparables(Arena *arena, const Array *array)
{
    Arrays *itself = NEW(arena, Arrays);

    PUSH(arena, *itself, *array);
    const Arrays *parts = array->parts ? array->parts : itself;
    for (int i = 0; i < parts->count; i++)
        if (!array_holds_numbers(&parts->items[i]))
            return NULL;
    return parts;
}

static bool differ_in_type(const Array *a, const Array *b)
{
    return !elements_are_alike(a->element, b->element) || a->is_label != b->is_label ||
           !array_has_dims_of(a, b);
}

/* Appends how they differ, if they do. `most` rises to the largest distance. */
static NumbersVerdict contrast_values(Text *out, const Runner *runner, const Array *array,
                                      const Array *reference, double *most)
{
    double tolerance = run_tolerance(runner, array->element, reference);
    Data a = array_data(array), b = array_data(reference);
    Gap gap = {0};

    if (!gap_measure(out->arena, NULL, &a, NULL, &b, tolerance, &gap))
        guard_out_of_memory();
    *most = fmax(*most, gap.most);
    if (!gap.differing)
        return array->count && gap.nans[0] == array->count ? NUMBERS_NOT_COMPARED : NUMBERS_SAME;
    if (array->is_label) {
        text_format(out, "other strings or keys in %" PRId64 " of ", gap.differing);
        text_append_counted(out, array->count, "place");
        return NUMBERS_DIFFER;
    }
    gap_print(out, &gap, array->count);
    if (gap.differing > gap.lone_nans)
        text_format(out, " (the tolerance is %.3g)", tolerance);
    if (gap.lone_nans)
        text_format(out, "; NaNs: %" PRId64 " against %" PRId64, gap.nans[0], gap.nans[1]);
    return NUMBERS_DIFFER;
}

static NumbersVerdict contrast_parts(Text *out, const Runner *runner, const Arrays *own, const Arrays *others)
{
    bool has_numbers = false, has_only_nans = false;
    double most = 0;

    for (int i = 0; i < own->count; i++) {
        NumbersVerdict verdict = contrast_values(out, runner, &own->items[i], &others->items[i], &most);
        if (verdict == NUMBERS_DIFFER)
            return verdict;
        has_only_nans |= verdict == NUMBERS_NOT_COMPARED;
        has_numbers |= verdict == NUMBERS_SAME && !own->items[i].is_label;
    }
    if (has_only_nans && !has_numbers) {
        text_append(out, "both hold only NaN");
        return NUMBERS_NOT_COMPARED;
    }
    if (most > 0)
        text_format(out, "to within %.3g", most);
    else
        text_append(out, "exactly");
    return NUMBERS_SAME;
}

NumbersVerdict array_contrast(Text *out, const Runner *runner, const Array *array, const Array *reference)
{
    const Arrays *own = array_comparables(out->arena, array),
                 *others = array_comparables(out->arena, reference);

    if (!own || !others || !array->parts != !reference->parts) {
        text_append(out, own && others ? "only one of the two is a tensor of numbers"
                                       : "values of that type cannot be");
        return NUMBERS_NOT_COMPARED;
    }
    bool alike = own->count == others->count;
    for (int i = 0; alike && i < own->count; i++)
        alike = !differ_in_type(&own->items[i], &others->items[i]);
    if (alike)
        return contrast_parts(out, runner, own, others);
    if (array->rank == UNKNOWN_RANK || reference->rank == UNKNOWN_RANK) {
        text_append(out, "their items differ in number, type or shape");
    } else {
        array_print_type(out, array);
        text_append(out, " against ");
        array_print_type(out, reference);
    }
    return NUMBERS_DIFFER;
}

void run_add_check(const Runner *runner, RunResult *result, OutputCheck check)
{
    static const char *const FORMS[][2] = {[NUMBERS_NOT_COMPARED] = {"was not compared with", ":"},
                                           [NUMBERS_SAME] = {"agrees with", ""},
                                           [NUMBERS_DIFFER] = {"differs from", ":"}};

    check.note = arena_format(runner->arena, "%s %s %s%s %s", check.name, FORMS[check.verdict][0],
                              check.reference, FORMS[check.verdict][1], check.note);
    PUSH(runner->arena, result->checks, check);
}
