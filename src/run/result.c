/* What a run came to, in a word or a line. */
#include "run/run.h"

bool run_passed(const RunResult *result)
{
    return result->outcome == RUN_RAN && !result->disagreements && result->numbers != NUMBERS_DIFFER;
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

void run_print_summary(Text *out, const RunResult *result, const View *view)
{
    static const char *const VERBS[] = {[RUN_RAN] = "ran",
                                        [RUN_NOT_LOADED] = "does not load",
                                        [RUN_FAILED] = "failed",
                                        [RUN_CRASHED] = "crashed"};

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
