/* The fields and the keys that change them. A key only marks the preview as due, so typing never waits. */
#include "ui/dims/dim_editor.h"

#include <inttypes.h>
#include <string.h>

#include "base/escape.h"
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

static const Type *declared_type(const Editor *editor, const DimEditor *dims)
{
    const State *state = document_state(editor->document);
    return type_tensor(view_tensor(state->view, ports_endpoint(state, dims->ports, 0)->tensor)->declared);
}

static void tell_of_parts(Editor *editor)
{
    Line *status = editor_status(editor);
    present_key(editor, status, ACTION_NEXT_AXIS, "also lead to the ");
    line_add(status, INK_PLAIN,
             editor->dims->ports.is_output       ? "type and the layout"
             : has_part(editor->dims, PART_NAME) ? "name, the type and the layout"
                                                 : "type and the layout");
}

void dim_editor_open(Editor *editor)
{
    Place place = editor_place(editor);
    const Tensor *tensor = place.tensor == NO_ID ? NULL : view_tensor(editor_view(editor), place.tensor);
    bool on_port = tensor && tensor->scope == MAIN_SCOPE &&
                   (place.is_output ? place.node == NO_ID : tensor->is_input && !tensor->data);
    PortChoice ports = ports_select(editor, on_port ? place : NOWHERE);
    if (!ports.places.count)
        guard_fail("the model has no input to edit");
    Arena *arena = arena_child(editor->arena);
    DimEditor *dims = NEW(arena, DimEditor);
    ports.places.items = COPY_ARRAY(arena, int32_t, ports.places.items, ports.places.count);
    *dims = (DimEditor){arena,
                        ports,
                        editor->focus,
                        .part = !ports.is_output          ? PART_AXES
                                : ports.places.count == 1 ? PART_NAME
                                                          : PART_TYPE,
                        .selected = true,
                        .solution_due = true,
                        .solution_arena = arena_child(arena),
                        .needed_rank = UNKNOWN_RANK};
    const Type *type = ports.is_output ? NULL : declared_type(editor, dims);
    dims->has_rank = type && type->rank != UNKNOWN_RANK;
    for (int i = 0; type && i < type->rank; i++)
        field_set(dims, field_insert(dims, i),
                  declared_dim_meaning(type->dims[shown_axis(editor, type->rank, i)]));
    words_open(editor, dims);
    editor_close_pages(editor);
    editor->dims = dims;
    editor->focus = PANE_PORTS;
    editor->panes[PANE_PORTS].stale = true;
    tell_of_parts(editor);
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
    const Type *old = declared_type(editor, dims);
    int rank = dims->fields.count;
    bool same = old ? old->rank == rank || !dims->has_rank : !dims->has_rank;
    DeclaredDim *shape = NEW_ARRAY(editor->scratch, DeclaredDim, rank);
    for (int axis = 0; axis < rank; axis++) {
        shape[axis] = dims->fields.items[shown_axis(editor, rank, axis)].dim;
        same = same && old && declared_dim_equal(shape[axis], declared_dim_meaning(old->dims[axis]));
    }
    Type *type = NEW(editor->scratch, Type);
    *type = (Type){TYPE_TENSOR, ELEMENT_UNKNOWN, rank, shape};
    Notes names = same || dims->ports.is_output ? (Notes){0} : ports_names(editor, dims->ports, true);
    Edits edits = {0};
    for (int i = 0; i < names.count; i++)
        PUSH(editor->scratch, edits, (Edit){EDIT_INPUT, names.items[i], .type = type});
    return edits;
}

static Edits row_edits(Editor *editor)
{
    Edits edits = fields_edits(editor, editor->dims);
    words_add_edits(editor, &edits);
    return edits;
}

/* The first reason why the row cannot be taken, or NULL. With `go_there` the cursor moves to it. */
static const char *row_problem(Editor *editor, bool go_there)
{
    DimEditor *dims = editor->dims;
    for (int i = -PART_COUNT; i < dims->fields.count; i++) {
        RowPart part = i < 0 ? PART_COUNT + i : PART_AXES;
        const char *problem = i < 0 ? words_problem(editor, part) : dims->fields.items[i].problem;
        if (problem && go_there) {
            dims->part = part;
            dims->current = i < 0 ? dims->current : i;
        }
        if (problem)
            return problem;
    }
    return NULL;
}

static void accept(Editor *editor)
{
    const char *problem = row_problem(editor, true);
    if (problem)
        guard_fail("%s", problem);
    Edits edits = row_edits(editor);
    if (edits.count)
        change_apply(editor, edits.items, edits.count);
    else
        editor_say(editor,
                   editor->dims->ports.is_output ? "The output is as it was" : "The dims are as they were");
    dim_editor_close(editor);
}

/* A field's text after a key that types or erases. */
static const char *text_after(Editor *editor, const char *old, Action action, Key key)
{
    Text text = {.arena = editor->scratch};
    text_append(&text, editor->dims->selected && action == ACTION_NONE ? "" : old);
    if (action == ACTION_NONE)
        utf8_append(&text, key);
    else
        text_truncate(&text, erased_from(text_string(&text), text.count, action));
    return text_string(&text);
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
    const char *text = text_after(editor, field->text, action, key);
    /* A space typed after a comma is not part of the next name. */
    if (action == ACTION_NONE && strcmp(text, " ") == 0)
        return;
    retype(dims, field, text);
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
    } else if (action == ACTION_COMMA) {
        dims->current = next;
    } else if (count) {
        change_field(editor, action);
    }
    dims->current = clamp(dims->current, 0, dims->fields.count - 1);
    dims->selected = true;
    if (action != ACTION_LARGER && action != ACTION_SMALLER && action != ACTION_KIND)
        advice_forget(dims);
}

/* To the next or the previous field, round the whole row. */
static void move(DimEditor *dims, int step)
{
    dims->selected = true;
    advice_forget(dims);
    if (dims->part == PART_AXES && dims->current + step >= 0 && dims->current + step < dims->fields.count) {
        dims->current += step;
        return;
    }
    do
        dims->part = (dims->part + PART_COUNT + step) % PART_COUNT;
    while (!has_part(dims, dims->part));
    dims->current = step > 0 ? 0 : most(dims->fields.count - 1, 0);
}

static bool is_typing(Action action)
{
    return action == ACTION_NONE || action == ACTION_ERASE || action == ACTION_ERASE_WORD ||
           action == ACTION_ERASE_ALL;
}

/* Here the keys of the axes, such as the comma, are text like any other. */
static void change_word(Editor *editor, Action action, Key key)
{
    DimEditor *dims = editor->dims;
    action = !is_typing(action) && key_is_text(key) ? ACTION_NONE : action;
    if (is_typing(action))
        dims->words[dims->part] =
            arena_string(dims->arena, text_after(editor, dims->words[dims->part], action, key));
    else if (dims->part == PART_TYPE && (action == ACTION_LARGER || action == ACTION_SMALLER))
        words_step_type(dims, action == ACTION_SMALLER ? 1 : -1);
    dims->selected = !is_typing(action);
}

void dim_editor_act(Editor *editor, Action action, Key key)
{
    DimEditor *dims = editor->dims;
    if (action == ACTION_ACCEPT) {
        accept(editor);
    } else if (action == ACTION_CANCEL) {
        dim_editor_close(editor);
        editor_status(editor);
    } else if (action == ACTION_NEXT_AXIS || action == ACTION_PREVIOUS_AXIS) {
        move(dims, action == ACTION_NEXT_AXIS ? 1 : -1);
    } else {
        dims->preview_due = true;
        if (dims->part != PART_AXES)
            change_word(editor, action, key);
        else if (is_typing(action))
            type_into(editor, action, key);
        else
            change_fields(editor, action);
        /* The nearest sizes depend on what the field holds. */
        dims->solution_due |= dims->solution != NULL;
    }
}

bool dim_editor_is_on_axis(const Editor *editor)
{
    return editor->dims->part == PART_AXES;
}

bool dim_editor_draw_name(Editor *editor, Line *line, int width)
{
    if (editor->dims->part != PART_NAME && !words_problem(editor, PART_NAME))
        return false;
    int end = line->width + width;
    words_draw(editor, line, PART_NAME);
    line_pad(line, end);
    return true;
}

static void draw_axes(const Editor *editor, Line *line)
{
    static const Ink styles[] = {
        [DECLARED_UNKNOWN] = INK_UNKNOWN, [DECLARED_FIXED] = INK_FIXED, [DECLARED_NAMED] = INK_NAMED};
    const DimEditor *dims = editor->dims;
    line_add(line, dims->has_rank || dims->part != PART_AXES ? INK_PLAIN : INK_FIELD,
             dims->has_rank ? "[" : "?");
    for (int i = 0; i < dims->fields.count; i++) {
        const Field *field = &dims->fields.items[i];
        line_add(line, INK_PLAIN, i ? ", " : "");
        int first = line->cells.count;
        line_add(line, field->problem ? INK_ERROR : styles[field->dim.kind],
                 *field->text ? field->text : " ");
        if (i == dims->current && dims->part == PART_AXES)
            line_overlay(line, first, INK_FIELD);
    }
    line_add(line, INK_PLAIN, dims->has_rank ? "]" : "");
}

static void draw_shape(Editor *editor, Line *line, const State *state)
{
    Text text = editor_text(editor, line->arena);
    shape_print(
        &text,
        analysis_fact(state->analysis, NULL, ports_endpoint(state, editor->dims->ports, 0)->tensor)->shape);
    line_add(line, INK_PLAIN, text_string(&text));
}

void dim_editor_draw(Editor *editor, Line *line, TensorId tensor)
{
    const DimEditor *dims = editor->dims;
    words_draw(editor, line, PART_TYPE);
    line_add(line, INK_PLAIN, " ");
    if (dims->ports.is_output)
        draw_shape(editor, line, document_state(editor->document));
    else
        draw_axes(editor, line);
    if (dims->part == PART_LAYOUT || *dims->words[PART_LAYOUT]) {
        line_add(line, INK_FAINT, " layout ");
        words_draw(editor, line, PART_LAYOUT);
    } else {
        present_was(editor, line, tensor);
    }
    if (*dims->words[PART_LAYOUT] && editor->preview && !row_problem(editor, false)) {
        line_add(line, INK_FAINT, " → ");
        draw_shape(editor, line, editor->preview);
    }
    line->hang = ADVICE_INDENT;
    line_break(line);
    (dims->part == PART_AXES ? advice_draw : words_draw_advice)(editor, line);
}

bool dim_editor_has_work(const Editor *editor)
{
    const DimEditor *dims = editor->dims;
    return dims && (dims->preview_due || (dims->solution_due && dims->part == PART_AXES));
}

static void preview(void *context)
{
    Editor *editor = context;
    if (row_problem(editor, false))
        return;
    Edits edits = row_edits(editor);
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
    if (!done && !error.cancelled) {
        /* An earlier preview would show what the row no longer says. */
        if (due == &dims->preview_due)
            change_end_preview(editor);
        guard_pass_on(&error);
    }
    error_clear(&error);
}
