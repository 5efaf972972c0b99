/* What a run came to, in a word or a line. */
#include "run/run.h"

/* The checks against one reference follow each other. */
NumbersVerdict run_references(const RunResult *result)
{
    const OutputCheck *checks = result->checks.items;
    bool each_agrees = result->checks.count > 0, agrees = false;

    for (int i = 0; i < result->checks.count; i++) {
        if (checks[i].verdict == NUMBERS_DIFFER)
            return NUMBERS_DIFFER;
        agrees |= checks[i].verdict == NUMBERS_SAME;
        if (i + 1 == result->checks.count || checks[i + 1].reference != checks[i].reference) {
            each_agrees &= agrees;
            agrees = false;
        }
    }
    return each_agrees ? NUMBERS_SAME : NUMBERS_NOT_COMPARED;
}

bool run_passed(const RunResult *result)
{
    return result->outcome == RUN_RAN && !result->disagreements && result->numbers != NUMBERS_DIFFER &&
           (!result->checks.count || run_references(result) == NUMBERS_SAME);
}

bool run_leaves_doubt(const RunResult *result)
{
    return run_passed(result) && (result->not_finite || result->unverified);
}

static void print_shape_counts(Text *out, const RunResult *result)
{
    int informing = 0;

    for (int i = 0; i < result->observed.count; i++)
        informing += result->observed.items[i].informs && !result->observed.items[i].disagrees;
    if (result->disagreements) {
        text_format(out, "%d of ", result->disagreements);
        text_append_counted(out, result->observed.count, "shape");
        text_append(out, " not as inferred");
    } else {
        text_append_counted(out, result->observed.count - informing, "shape");
        text_append(out, " as inferred");
    }
    if (informing)
        text_format(out, ", %d more observed", informing);
}

void run_print_library(Text *out, const RunResult *result)
{
    text_format(out, "using %s, %s", result->library.path ? result->library.path : "the library",
                library_source_text(result->library.source));
}

void run_print_summary(Text *out, const RunResult *result, const View *view)
{
    static const char *const VERBS[] = {[RUN_RAN] = "ran",
                                        [RUN_NOT_LOADED] = "does not load",
                                        [RUN_FAILED] = "failed",
                                        [RUN_CRASHED] = "crashed"};
    static const char *const AGREEMENTS[] = {[NUMBERS_NOT_COMPARED] = "not compared with",
                                             [NUMBERS_SAME] = "agrees with",
                                             [NUMBERS_DIFFER] = "differs from"};

    text_format(out, "%s in ONNX Runtime%s%s", VERBS[result->outcome], result->version[0] ? " " : "",
                result->version);
    if (result->node != NO_ID)
        text_format(out, " at %s %s", view_node(view, result->node)->op_type,
                    view_node_label(view, result->node));
    if (result->outcome != RUN_RAN)
        return;
    text_append(out, "; ");
    print_shape_counts(out, result);
    if (result->not_finite) {
        text_append(out, "; NaN or Inf in ");
        text_append_counted(out, result->not_finite, "output");
    }
    if (result->numbers == NUMBERS_DIFFER)
        text_append(out, "; other numbers");
    else if (result->unverified)
        text_append(out, "; numbers unverified");
    else if (result->numbers == NUMBERS_SAME)
        text_append(out, "; same numbers");
    else if (result->numbers_note)
        text_append(out, "; numbers not compared");
    if (result->checks.count)
        text_format(out, "; %s the reference", AGREEMENTS[run_references(result)]);
}

void run_print_not_finite(Text *out, const Observation *seen)
{
    if (seen->nans) {
        text_append_grouped(out, seen->nans);
        text_append(out, seen->infinities ? " NaN, " : " NaN");
    }
    if (seen->infinities) {
        text_append_grouped(out, seen->infinities);
        text_append(out, " Inf");
    }
}

void run_print_dims(Text *out, int rank, const int64_t *dims)
{
    text_append(out, "[");
    for (int axis = 0; axis < rank; axis++) {
        text_append(out, axis ? ", " : "");
        text_append_integer(out, dims[text_shown_axis(out, rank, axis)]);
    }
    text_append(out, "]");
}

void run_print_type(Text *out, ElementType element, int rank, const int64_t *dims)
{
    text_append(out, element_short_name(element) ? element_short_name(element) : "?");
    run_print_dims(out, rank, dims);
}
