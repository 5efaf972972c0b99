#include "document/queries.h"

#include <stdlib.h>
#include <string.h>

#include "base/quote.h"
#include "document/value_info.h"
#include "edit/inputs.h"
#include "solve/why.h"

static TensorId find_tensor(const View *view, const char *name)
{
    TensorId tensor = view_find_tensor_anywhere(view, name);
    for (NodeId id = 0; tensor == NO_ID && name[0] && id < view->nodes.count; id++) {
        const Node *node = view_node(view, id);
        if (!node->removed && node->output_count && strcmp(node->name, name) == 0)
            tensor = node->outputs[0];
    }
    return tensor;
}

TensorId query_tensor(const View *view, const char *name)
{
    TensorId tensor = find_tensor(view, name);
    if (tensor == NO_ID)
        guard_fail("the model has no tensor or node called '%s'; `onnxed shapes` lists the tensors", name);
    return tensor;
}

Notes query_input_names(Arena *arena, const View *view, bool dims)
{
    Notes names = {0};
    Ids inputs = view_inputs(view, arena);
    for (int i = 0; i < inputs.count; i++) {
        const Tensor *input = view_tensor(view, inputs.items[i]);
        const Type *type = type_tensor(input->declared);
        if (!dims)
            PUSH(arena, names, input->name);
        for (int axis = 0; dims && type && axis < type->rank; axis++)
            if (declared_dim_meaning(type->dims[axis]).kind == DECLARED_NAMED)
                PUSH(arena, names, type->dims[axis].name);
    }
    return names;
}

AxisChoice query_axis(Arena *arena, const Analysis *analysis, const char *text)
{
    const View *view = analysis->view;
    const char *bracket = strrchr(text, '[');
    if (!bracket || find_tensor(view, text) != NO_ID)
        return (AxisChoice){query_tensor(view, text), EVERY_AXIS};
    char *end = NULL;
    long axis = strtol(bracket + 1, &end, 10);
    if (end == bracket + 1 || strcmp(end, "]") != 0)
        guard_fail("%s: the axis must be a number, as in 'y[2]' or 'y[-1]'", text);
    TensorId tensor = query_tensor(view, arena_substring(arena, text, bracket - text));
    int rank = analysis_fact(analysis, NULL, tensor)->shape.rank;
    if (rank == UNKNOWN_RANK)
        return (AxisChoice){tensor, EVERY_AXIS};
    if (axis < -rank || axis >= rank)
        guard_fail("%s has rank %d, so it has no axis %ld", view_tensor(view, tensor)->name, rank, axis);
    return (AxisChoice){tensor, analysis_shown_axis(analysis, rank, axis < 0 ? axis + rank : axis)};
}

const char *query_lack_of_axes(Arena *arena, const Analysis *analysis, const Frame *frame, TensorId tensor)
{
    const char *name = view_tensor(analysis->view, tensor)->name;
    int rank = analysis_fact(analysis, frame, tensor)->shape.rank;
    if (rank != UNKNOWN_RANK)
        return rank ? NULL : arena_format(arena, "%s is a scalar", name);
    return arena_format(arena, "%s has no known rank: %s", name,
                        why_unranked(arena, analysis, frame, tensor));
}

Diff query_diff(Arena *arena, const State *state, ShapePolicy shapes, const Model *other,
                const Progress *progress)
{
    const Model *model = state->view->model;
    SaveOptions saving = value_info_save_options(arena, state, shapes, NEW(arena, Notes));
    Diff diff = diff_models(arena, state->analysis, &saving,
                            infer(arena, view_create(arena, other), &(InferOptions){.progress = progress}));
    if (!diff.differences.count && !saving.retype &&
        (model->size != other->size || memcmp(model->bytes, other->bytes, model->size) != 0))
        PUSH(arena, diff.notes,
             "the files differ only in what is not compared: storage, order, doc strings and annotations");
    return diff;
}

bool finding_is_cured(const State *state, const Finding *finding)
{
    return state->edited && finding->cured_by_saving;
}

/* Only the user knows what an operator without a rule makes, so the remedy has blanks. */
const char *finding_remedy(Arena *arena, const State *state, const Finding *finding)
{
    if (finding->remedy || finding->code != FINDING_UNKNOWN_OPERATOR || finding->node == NO_ID)
        return finding->remedy;
    const Node *node = view_node(state->view, finding->node);
    for (int i = 0; i < node->output_count; i++) {
        const Fact *fact =
            node->outputs[i] == NO_ID ? NULL : analysis_fact(state->analysis, NULL, node->outputs[i]);
        if (fact && !has_rank(fact->shape) && !fact->contents && fact->basis != BASIS_ASSERTED)
            return arena_format(arena, "declare %s=" TYPE_BLANK,
                                quoted_name(arena, view_tensor(state->view, node->outputs[i])->name));
    }
    return NULL;
}

bool shape_policy_read(const char *word, ShapePolicy *shapes)
{
    static const char *const words[] = {[SHAPES_KEEP] = "keep", [SHAPES_ALL] = "all", [SHAPES_NONE] = "none"};
    for (int i = 0; i < COUNT_OF(words); i++) {
        if (strcmp(word, words[i]) == 0) {
            *shapes = i;
            return true;
        }
    }
    return false;
}
