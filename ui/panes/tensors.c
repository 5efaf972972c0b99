/* Three lists of tensors: all of them, those that the edits changed, and the weights. */
#include <stdlib.h>
#include <string.h>

#include "document/shape_counts.h"
#include "ui/panes/panes.h"
#include "ui/present.h"

/* The pane's data is the length of the longest name. */
static void add_tensor(const Editor *editor, Pane *pane, TensorId id)
{
    int *longest = pane->data;
    *longest = most(*longest, strlen(view_tensor(editor_view(editor), id)->name));
    pane_add(pane, (Row){AT_TENSOR(id), .wraps = pane->kind == &CHANGES_PAGE});
}

static void add_shape(const Editor *editor, Pane *pane, TensorId id)
{
    if (id != NO_ID && tensor_has_shape_row(view_tensor(editor_view(editor), id)) &&
        (pane->kind != &CHANGES_PAGE || editor_old_fact(editor, id)))
        add_tensor(editor, pane, id);
}

static void build_shapes(Editor *editor, Pane *pane)
{
    const View *view = editor_view(editor);
    for (ScopeId id = 0; id < view->scopes.count; id++) {
        const Scope *scope = view_scope(view, id);
        for (int i = 0; !scope->removed && i < scope->inputs.count; i++)
            add_shape(editor, pane, scope->inputs.items[i].tensor);
        for (int i = 0; !scope->removed && i < scope->order.count; i++) {
            const Node *node = view_node(view, scope->order.items[i]);
            for (int j = 0; j < node->output_count; j++)
                add_shape(editor, pane, node->outputs[j]);
        }
    }
    line_format(&pane->title, INK_FAINT, " · %s", counted(pane->arena, pane->rows.count, "tensor"));
}

static void add_name(const Editor *editor, const Pane *pane, const Row *row, Line *line)
{
    const Row *neighbour = row > pane->rows.items ? row - 1 : row;
    present_name(line, INK_PLAIN, place_name(editor, row->place), place_name(editor, neighbour->place),
                 least(*(const int *)pane->data, pane->rect.width * 2 / 5));
    line_add(line, INK_PLAIN, "  ");
}

static void draw_shape(Editor *editor, const Pane *pane, const Row *row, Line *line)
{
    TensorId id = row->place.tensor;
    Place maker = {view_tensor(editor_view(editor), id)->producer, id};
    line_add_column(line, maker.node == NO_ID ? INK_FAINT : INK_OPERATOR, place_role(editor, maker), 10);
    line_add(line, INK_PLAIN, " ");
    add_name(editor, pane, row, line);
    line->hang = line->width;
    const Fact *old = pane->kind == &CHANGES_PAGE ? editor_old_fact(editor, id) : NULL;
    if (old) {
        present_fact(editor, line, old, NULL);
        line_add(line, INK_FAINT, " → ");
    }
    present_tensor(editor, line, id);
}

const PaneKind TENSORS_PAGE = {"Shapes", IN_PLACES, build_shapes, draw_shape, .data_size = sizeof(int)};
const PaneKind CHANGES_PAGE = {"Changed shapes", IN_PLACES, build_shapes, draw_shape,
                               .data_size = sizeof(int)};

static int compare_sizes(const void *left, const void *right, void *context)
{
    const View *view = editor_view(context);
    TensorId a = ((const Row *)left)->place.tensor, b = ((const Row *)right)->place.tensor;
    int64_t a_count = view_constant(view, a)->count, b_count = view_constant(view, b)->count;
    return a_count == b_count ? a - b : a_count > b_count ? -1 : 1;
}

static void build_weights(Editor *editor, Pane *pane)
{
    const View *view = editor_view(editor);
    for (TensorId id = 0; id < view->tensors.count; id++) {
        const Tensor *tensor = view_tensor(view, id);
        const Data *data = tensor->removed ? NULL : view_constant(view, id);
        if (data && (tensor->data || data->count > 1))
            add_tensor(editor, pane, id);
    }
    if (pane->rows.count)
        qsort_r(pane->rows.items, pane->rows.count, sizeof(Row), compare_sizes, editor);
    line_format(&pane->title, INK_FAINT, " · %s", counted(pane->arena, pane->rows.count, "constant"));
}

static void draw_weight(Editor *editor, const Pane *pane, const Row *row, Line *line)
{
    const Data *data = view_constant(editor_view(editor), row->place.tensor);
    line_add_right(line, INK_PLAIN, grouped(line->arena, data->count), 13);
    line_add(line, INK_PLAIN, "  ");
    add_name(editor, pane, row, line);
    present_tensor(editor, line, row->place.tensor);
    line_add(line, INK_FAINT,
             data->place == DATA_EXTERNAL ? " external"
             : data->place == DATA_SPARSE ? " sparse"
                                          : "");
}

static bool act_on_weight(Editor *editor, Pane *pane, Action action)
{
    if (action != ACTION_OPEN || !pane->rows.count)
        return false;
    weight_open(editor, pane_row(pane).place.tensor);
    return true;
}

const PaneKind WEIGHTS_PAGE = {"Weights",   IN_PLACES,     build_weights,
                               draw_weight, act_on_weight, .data_size = sizeof(int)};
