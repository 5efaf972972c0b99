/* Holding one real tensor against another, and recording the verdict on an output. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analyze/gap.h"
#include "file/payload.h"
#include "run/job.h"

double run_tolerance(const Runner *runner, ElementType element, const Array *reference)
{
    double largest = 0;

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

static NumbersVerdict contrast_values(Text *out, const Runner *runner, const Array *array,
                                      const Array *reference)
{
    double tolerance = run_tolerance(runner, array->element, reference);
    Data a = array_data(array), b = array_data(reference);
    Gap gap = {0};

    if (!gap_measure(out->arena, NULL, &a, NULL, &b, tolerance, &gap))
        guard_out_of_memory();
    if (gap.differing) {
        gap_print(out, &gap, array->count);
        if (gap.differing > gap.lone_nans)
            text_format(out, " (the tolerance is %.3g)", tolerance);
        if (gap.lone_nans)
            text_format(out, "; NaNs: %" PRId64 " against %" PRId64, gap.nans[0], gap.nans[1]);
        return NUMBERS_DIFFER;
    }
    if (array->count && gap.nans[0] == array->count) {
        text_append(out, "both hold only NaN");
        return NUMBERS_NOT_COMPARED;
    }
    if (gap.most > 0)
        text_format(out, "to within %.3g", gap.most);
    else
        text_append(out, "exactly");
    return NUMBERS_SAME;
}

NumbersVerdict array_contrast(Text *out, const Runner *runner, const Array *array, const Array *reference)
{
    if (!array_holds_numbers(array) || !array_holds_numbers(reference)) {
        text_append(out, "only tensors of real numbers can be");
        return NUMBERS_NOT_COMPARED;
    }
    if (elements_are_alike(array->element, reference->element) && array->rank == reference->rank &&
        memcmp(array->dims, reference->dims, array->rank * sizeof *array->dims) == 0)
        return contrast_values(out, runner, array, reference);
    array_print_type(out, array);
    text_append(out, " against ");
    array_print_type(out, reference);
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
