/* Edits of every kind that fit a model's names and ranks, though not always its graph. */
#include <string.h>

#include "tests/fuzz/trial.h"

#define ONE_OF(trial, array) (array)[trial_roll(trial, COUNT_OF(array))]

static DeclaredDim other_dim(Trial *trial, DeclaredDim old)
{
    enum { MOST_SIZE = 1024 };
    static const char *const names[] = {"N", "T"};
    int64_t size = old.kind == DECLARED_FIXED && old.size > 0 && old.size < MOST_SIZE ? old.size : 4;
    const int64_t sizes[] = {2 * size, 3 * size, size + 1, size + 8, size / 2, 1};
    int choice = trial_roll(trial, 8);
    return choice == 0  ? (DeclaredDim){DECLARED_UNKNOWN}
           : choice < 4 ? (DeclaredDim){DECLARED_NAMED, 0, ONE_OF(trial, names)}
                        : (DeclaredDim){DECLARED_FIXED, ONE_OF(trial, sizes)};
}

/* Either each free dim gets a size, or one axis changes together with all others of its size. */
static void add_sizes(Trial *trial, const View *view, Edits *edits)
{
    Ids inputs = view_inputs(view, trial->arena);
    const Type *lead =
        inputs.count ? view_tensor(view, inputs.items[trial_roll(trial, inputs.count)])->declared : NULL;
    if (!lead || lead->rank <= 0)
        return;
    DeclaredDim old = lead->dims[trial_roll(trial, lead->rank)], dim = other_dim(trial, old);
    bool pins = !trial_roll(trial, 4), alone = !trial_roll(trial, 3);
    for (int i = 0; i < inputs.count; i++) {
        const Tensor *input = view_tensor(view, inputs.items[i]);
        for (int k = 0; input->declared && k < input->declared->rank; k++) {
            DeclaredDim own = input->declared->dims[k];
            if (pins && own.kind != DECLARED_FIXED)
                PUSH(trial->arena, *edits, (Edit){EDIT_AXIS, input->name, k, {DECLARED_FIXED, 8}});
            else if (!pins && declared_dim_equal(own, old) && !(alone && trial_roll(trial, 2)))
                PUSH(trial->arena, *edits, (Edit){EDIT_AXIS, input->name, k, dim});
        }
    }
}

/* "NCHW:NWHC", at times with an axis more or less. */
static const char *layout_text(Trial *trial, int rank)
{
    char from[] = "NCHWDE", to[sizeof from + 1] = "";
    rank = rank > 0 && rank < (int)sizeof from ? rank : 2;
    from[rank] = '\0';
    memcpy(to, from, rank);
    int a = trial_roll(trial, rank), b = trial_roll(trial, rank), change = trial_roll(trial, 4);
    to[a] = from[b];
    to[b] = from[a];
    if (change == 0)
        to[rank] = 'X';
    return arena_format(trial->arena, "%s:%s", from, to + (change == 1));
}

static void add_interface_edit(Trial *trial, const State *state, Edits *edits)
{
    static const EditKind kinds[] = {EDIT_RENAME,     EDIT_CAST,        EDIT_LAYOUT, EDIT_BIND,
                                     EDIT_ADD_OUTPUT, EDIT_DROP_OUTPUT, EDIT_FROM,   EDIT_TO,
                                     EDIT_METADATA,   EDIT_IR_VERSION};
    static const char *const types[] = {"f16", "f32", "f64", "u8", "i32", "i64", "bool"};
    static const char *const values[] = {"0", "1", "3", "-1", "0.5", "true", "false", "[2, 3]", "[1, -1, 4]"};
    static const char *const versions[] = {"3", "4", "7", "9"};
    const View *view = state->view;
    const Scope *graph = view_scope(view, MAIN_SCOPE);
    Edit edit = {ONE_OF(trial, kinds)};
    bool is_adapter = edit.kind == EDIT_CAST || edit.kind == EDIT_LAYOUT;
    bool on_output = edit.kind == EDIT_DROP_OUTPUT || (is_adapter && trial_roll(trial, 2));
    ValueInfos ends = on_output ? graph->outputs : graph->inputs;
    bool on_end = on_output || is_adapter || edit.kind == EDIT_BIND;
    if (on_end ? !ends.count : !view->tensors.count)
        return;
    TensorId id =
        on_end ? ends.items[trial_roll(trial, ends.count)].tensor : trial_roll(trial, view->tensors.count);
    edit.name = edit.kind == EDIT_IR_VERSION ? NULL : view_tensor(view, id)->name;
    if (edit.kind == EDIT_RENAME || edit.kind == EDIT_METADATA)
        edit.text =
            trial_roll(trial, 4) ? "new" : view_tensor(view, trial_roll(trial, view->tensors.count))->name;
    else if (edit.kind == EDIT_LAYOUT)
        edit.text = layout_text(trial, analysis_fact(state->analysis, NULL, id)->shape.rank);
    else if (!edit_is_listed(edit.kind))
        edit.text = edit.kind == EDIT_CAST   ? ONE_OF(trial, types)
                    : edit.kind == EDIT_BIND ? ONE_OF(trial, values)
                                             : ONE_OF(trial, versions);
    if (!edit.name || !edit.text || edit_check_text(trial->arena, &edit, &trial->error))
        PUSH(trial->arena, *edits, edit);
}

Edits trial_edits(Trial *trial, const State *state)
{
    Edits edits = {0};
    for (int left = 1 + trial_roll(trial, 3); left > 0; left--) {
        int choice = trial_roll(trial, 8);
        if (choice == 0) {
            DeclaredDim dim = other_dim(trial, (DeclaredDim){DECLARED_FIXED, 1});
            PUSH(trial->arena, edits, (Edit){EDIT_BATCH, .dim = dim});
        } else if (choice < 5) {
            add_sizes(trial, state->view, &edits);
        } else {
            add_interface_edit(trial, state, &edits);
        }
    }
    if (trial_roll(trial, 8))
        PUSH(trial->arena, edits, (Edit){EDIT_REPAIR});
    if (!trial_roll(trial, 3))
        PUSH(trial->arena, edits, (Edit){EDIT_FOLD});
    return edits;
}
