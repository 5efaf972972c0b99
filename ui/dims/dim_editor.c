/* The fields and the keys that change them. A key only marks the preview as due, so typing never waits. */
#include "ui/dims/dim_editor.h"

#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "edit/inputs.h"
#include "ui/change.h"
#include "ui/dims/fields.h"
#include "ui/panes/panes.h"
#include "ui/present.h"
#include "ui/progress.h"
#include "ui/prompt.h"

enum { ADVICE_INDENT = 4 };

void field_set(DimEditor *dims, Field *field, DeclaredDim dim)
{
    if (dim.kind == DECLARED_NAMED)
        dim.name = arena_string(dims->arena, dim.name);
    field->text = dim.kind == DECLARED_FIXED   ? arena_format(dims->arena, "%" PRId64, dim.size)
                  : dim.kind == DECLARED_NAMED ? dim.name
                                               : "?";
    field->dim = field->recalled[dim.kind] = dim;
    field->problem = NULL;
}

Field *field_insert(DimEditor *dims, int position)
{
    if (dims->fields.count >= LIMIT_RANK)
        guard_fail("a tensor can have %d axes at most", LIMIT_RANK);
    PUSH(dims->arena, dims->fields, (Field){0});
    Field *field = &dims->fields.items[position];
    memmove(field + 1, field, (dims->fields.count - 1 - position) * sizeof *field);
    *field = (Field){.text = "?"};
    dims->has_rank = true;
    return field;
}

static void retype(DimEditor *dims, Field *field, const char *text)
{
    Error error = {0};
    DeclaredDim dim = {0};
    bool good = !*text || edit_parse_dim(dims->arena, text, &dim, &error);
    field_set(dims, field, good ? declared_dim_meaning(dim) : (DeclaredDim){0});
    field->text = arena_string(dims->arena, text);
    field->problem = good ? NULL : arena_string(dims->arena, error_message(&error));
    error_clear(&error);
}

static const Type *declared_type(const Editor *editor, TensorId input)
{
    return type_tensor(view_tensor(document_state(editor->document)->view, input)->declared);
}

void dim_editor_open(Editor *editor)
{
    Place place = editor_place(editor);
    const Tensor *tensor = place.tensor == NO_ID ? NULL : view_tensor(editor_view(editor), place.tensor);
    bool on_input = tensor && tensor->is_input && !tensor->data && tensor->scope == MAIN_SCOPE;
    Ids inputs = ports_select_inputs(editor, on_input ? place.tensor : NO_ID);
    if (!inputs.count)
        guard_fail("the model has no input to edit");
    Arena *arena = arena_child(editor->arena);
    DimEditor *dims = NEW(arena, DimEditor);
    *dims = (DimEditor){arena,
                        {inputs.count, COPY_ARRAY(arena, TensorId, inputs.items, inputs.count)},
                        editor->focus,
                        .selected = true,
                        .solution_due = true,
                        .solution_arena = arena_child(arena),
                        .needed_rank = UNKNOWN_RANK};
    const Type *type = declared_type(editor, inputs.items[0]);
    dims->has_rank = type && type->rank != UNKNOWN_RANK;
    for (int i = 0; type && i < type->rank; i++)
        field_set(dims, field_insert(dims, i),
                  declared_dim_meaning(type->dims[shown_axis(editor, type->rank, i)]));
    editor_close_pages(editor);
    editor->dims = dims;
    editor->focus = PANE_PORTS;
    editor->panes[PANE_PORTS].stale = true;
}

void dim_editor_close(Editor *editor)
{
    if (!editor->dims)
        return;
    advice_forget(editor->dims);
    change_end_preview(editor);
    editor->focus = editor->dims->old_focus;
    editor->panes[PANE_PORTS].stale = true;
    arena_destroy(editor->dims->arena);
    editor->dims = NULL;
}

Edits fields_edits(Editor *editor, const DimEditor *dims)
{
    const Type *old = declared_type(editor, dims->inputs.items[0]);
    int rank = dims->fields.count;
    bool same = old ? old->rank == rank || !dims->has_rank : !dims->has_rank;
    DeclaredDim *shape = NEW_ARRAY(editor->scratch, DeclaredDim, rank);
    for (int axis = 0; axis < rank; axis++) {
        shape[axis] = dims->fields.items[shown_axis(editor, rank, axis)].dim;
        same = same && old && declared_dim_equal(shape[axis], declared_dim_meaning(old->dims[axis]));
    }
    Type *type = NEW(editor->scratch, Type);
    *type = (Type){TYPE_TENSOR, ELEMENT_UNKNOWN, rank, shape};
    const char *glob = dims->inputs.count > 1 ? ports_glob(editor, dims->inputs) : NULL;
    Edits edits = {0};
    for (int i = 0; !same && i < (glob ? 1 : dims->inputs.count); i++)
        PUSH(editor->scratch, edits,
             (Edit){EDIT_INPUT, glob ? glob : place_name(editor, AT_TENSOR(dims->inputs.items[i])),
                    .type = type});
    return edits;
}

static void accept(Editor *editor)
{
    DimEditor *dims = editor->dims;
    for (int i = 0; i < dims->fields.count; i++) {
        if (dims->fields.items[i].problem) {
            dims->current = i;
            guard_fail("%s", dims->fields.items[i].problem);
        }
    }
    Edits edits = fields_edits(editor, editor->dims);
    if (edits.count)
        change_apply(editor, edits.items, edits.count);
    else
        editor_say(editor, "The dims are as they were");
    dim_editor_close(editor);
}

static void type_into(Editor *editor, Action action, Key key)
{
    DimEditor *dims = editor->dims;
    if (!dims->fields.count && action != ACTION_NONE)
        return;
    if (!dims->fields.count) {
        field_insert(dims, 0);
        advice_forget(dims);
    }
    Field *field = &dims->fields.items[dims->current];
    Text text = {.arena = editor->scratch};
    text_append(&text, dims->selected && action == ACTION_NONE ? "" : field->text);
    /* A space typed after a comma is not part of the next name. */
    if (action == ACTION_NONE && key == ' ' && !text.count)
        return;
    if (action == ACTION_NONE)
        key_type(&text, key);
    else
        text_truncate(&text, erased_from(text_string(&text), text.count, action));
    retype(dims, field, text_string(&text));
    dims->selected = false;
}

static void change_kind(DimEditor *dims, Field *field)
{
    DeclaredKind kind = (field->dim.kind + 1) % COUNT_OF(field->recalled);
    DeclaredDim dim = field->recalled[kind];
    if (dim.kind != kind)
        dim = kind == DECLARED_FIXED
                  ? (DeclaredDim){kind, 1}
                  : (DeclaredDim){kind, 0, arena_format(dims->arena, "d%d", dims->current)};
    field_set(dims, field, dim);
}

static void change_field(Editor *editor, Action action)
{
    DimEditor *dims = editor->dims;
    Field *field = &dims->fields.items[dims->current];
    if (action == ACTION_REMOVE_AXIS) {
        memmove(field, field + 1, (--dims->fields.count - dims->current) * sizeof *field);
    } else if (action == ACTION_KIND) {
        change_kind(dims, field);
    } else if (action == ACTION_LARGER || action == ACTION_SMALLER) {
        int64_t size = advice_step(editor, field->dim.kind == DECLARED_FIXED ? field->dim.size : 0,
                                   action == ACTION_LARGER ? 1 : -1);
        if (size != NO_SIZE)
            field_set(dims, field, (DeclaredDim){DECLARED_FIXED, size});
    }
}

static void change_fields(Editor *editor, Action action)
{
    DimEditor *dims = editor->dims;
    int count = dims->fields.count, next = least(dims->current + 1, count);
    if (action == ACTION_ADD_AXIS || (action == ACTION_COMMA && next == count)) {
        field_insert(dims, next);
        dims->current = next;
    } else if (action == ACTION_INSERT_AXIS) {
        field_insert(dims, dims->current);
    } else if (action == ACTION_DEDUCE) {
        advice_take(editor);
    } else if (action == ACTION_NEXT_AXIS || action == ACTION_COMMA || action == ACTION_PREVIOUS_AXIS) {
        dims->current =
            count ? (dims->current + (action == ACTION_PREVIOUS_AXIS ? count - 1 : 1)) % count : 0;
    } else if (count) {
        change_field(editor, action);
    }
    dims->current = clamp(dims->current, 0, dims->fields.count - 1);
    dims->selected = true;
    if (action != ACTION_LARGER && action != ACTION_SMALLER && action != ACTION_KIND)
        advice_forget(dims);
}

void dim_editor_act(Editor *editor, Action action, Key key)
{
    if (action == ACTION_ACCEPT) {
        accept(editor);
    } else if (action == ACTION_CANCEL) {
        dim_editor_close(editor);
        editor_status(editor);
    } else {
        editor->dims->preview_due |= action != ACTION_NEXT_AXIS && action != ACTION_PREVIOUS_AXIS;
        if (action == ACTION_NONE || action == ACTION_ERASE || action == ACTION_ERASE_WORD ||
            action == ACTION_ERASE_ALL)
            type_into(editor, action, key);
        else
            change_fields(editor, action);
        /* The nearest sizes depend on what the field holds. */
        editor->dims->solution_due |= editor->dims->solution != NULL;
    }
}

void dim_editor_draw(Editor *editor, Line *line)
{
    static const Ink styles[] = {
        [DECLARED_UNKNOWN] = INK_UNKNOWN, [DECLARED_FIXED] = INK_FIXED, [DECLARED_NAMED] = INK_NAMED};
    const DimEditor *dims = editor->dims;
    line_format(line, INK_FAINT, "%s ", element_text(editor_fact(editor, dims->inputs.items[0])->element));
    line_add(line, dims->has_rank ? INK_PLAIN : INK_FIELD, dims->has_rank ? "[" : "?");
    for (int i = 0; i < dims->fields.count; i++) {
        const Field *field = &dims->fields.items[i];
        line_add(line, INK_PLAIN, i ? ", " : "");
        int first = line->cells.count;
        line_add(line, field->problem ? INK_ERROR : styles[field->dim.kind],
                 *field->text ? field->text : " ");
        if (i == dims->current)
            line_overlay(line, first, INK_FIELD);
    }
    line_add(line, INK_PLAIN, dims->has_rank ? "]" : "");
    present_was(editor, line, dims->inputs.items[0]);
    line->hang = ADVICE_INDENT;
    line_break(line);
    advice_draw(editor, line);
}

bool dim_editor_has_work(const Editor *editor)
{
    return editor->dims && (editor->dims->preview_due || editor->dims->solution_due);
}

static void preview(void *context)
{
    Editor *editor = context;
    for (int i = 0; i < editor->dims->fields.count; i++)
        if (editor->dims->fields.items[i].problem)
            return;
    Edits edits = fields_edits(editor, editor->dims);
    if (edits.count) {
        change_preview(editor, edits.items, edits.count);
    } else {
        change_end_preview(editor);
        editor_status(editor);
    }
}

static void solve_input(void *context)
{
    advice_prepare(context, progress_yielding(context));
}

void dim_editor_work(Editor *editor)
{
    DimEditor *dims = editor->dims;
    bool *due = dims->preview_due ? &dims->preview_due : &dims->solution_due;
    Error error = {0};
    bool done = guard_run(dims->preview_due ? preview : solve_input, editor, &error);
    /* Work that a key press interrupted starts again at the next pause. */
    *due = !done && error.cancelled;
    if (!done && !error.cancelled)
        guard_pass_on(&error);
    error_clear(&error);
}
