/* The editor's keys and commands for document/extract.h. */
#include "ui/marks.h"

#include "ui/change.h"
#include "ui/files.h"
#include "ui/present.h"
#include "ui/progress.h"

static int count_marks(const Editor *editor, MarkKind kind)
{
    int count = 0;
    for (int i = 0; i < editor->marks.count; i++)
        count += editor->marks.items[i].kind == kind;
    return count;
}

static void set_mark(Editor *editor, const char *name, MarkKind kind)
{
    static const char *const verdicts[] = {
        [MARK_NONE] = "Unmarked", [MARK_TO] = "The part ends at", [MARK_FROM] = "The part starts at"};
    marks_set(editor->arena, &editor->marks, name, kind);
    editor_say(editor, "%s %s · %s, %s", verdicts[kind], name,
               counted(editor->scratch, count_marks(editor, MARK_FROM), "start"),
               counted(editor->scratch, count_marks(editor, MARK_TO), "end"));
    if (kind == MARK_TO)
        line_format(&editor->status, INK_PLAIN, " · %s makes it a start", editor_key(editor, ACTION_MARK));
    if (count_marks(editor, MARK_TO))
        line_format(&editor->status, INK_PLAIN, " · %s cuts, %s extracts", editor_key(editor, ACTION_CUT),
                    editor_key(editor, ACTION_EXTRACT));
}

void marks_toggle(Editor *editor)
{
    TensorId tensor = place_tensor(editor, editor_place(editor));
    if (tensor == NO_ID || place_scope(editor, AT_TENSOR(tensor)) != MAIN_SCOPE)
        guard_fail("only a tensor of the main graph can be marked");
    const char *name = place_name(editor, AT_TENSOR(tensor));
    MarkKind kind = marks_get(&editor->marks, name);
    set_mark(editor, name, kind == MARK_FROM ? MARK_NONE : kind + 1);
}

void marks_present(const Editor *editor, Line *line, TensorId id)
{
    const Tensor *tensor = view_tensor(editor_view(editor), id);
    MarkKind kind = tensor->scope == MAIN_SCOPE ? marks_get(&editor->marks, tensor->name) : MARK_NONE;
    if (kind == MARK_NONE)
        return;
    line_add(line, INK_MATCH, kind == MARK_TO ? "to" : "from");
    line_add(line, INK_PLAIN, " ");
}

void marks_cut(Editor *editor, const char *argument)
{
    (void)argument;
    Edits edits = {0};
    for (int i = 0; i < editor->marks.count; i++) {
        Mark mark = editor->marks.items[i];
        TensorId tensor = extract_find_tensor(editor_view(editor), mark.name);
        PUSH(editor->scratch, edits,
             (Edit){mark.kind == MARK_FROM ? EDIT_FROM : EDIT_TO, editor_name_to_edit(editor, tensor)});
    }
    if (!edits.count)
        PUSH(editor->scratch, edits,
             (Edit){EDIT_TO, editor_name_to_edit(editor, place_tensor(editor, editor_place(editor)))});
    change_apply(editor, edits.items, edits.count);
    editor->marks.count = 0;
}

void marks_forget_lost(Editor *editor)
{
    Marks *marks = &editor->marks;
    int kept = 0;
    for (int i = 0; i < marks->count; i++)
        if (view_find_tensor(editor_view(editor), MAIN_SCOPE, marks->items[i].name) != NO_ID)
            marks->items[kept++] = marks->items[i];
    marks->count = kept;
}

static void write_part(Editor *editor, const char *path)
{
    Arena *arena = editor->scratch;
    Excerpt part = {0};
    Error error = {0};
    if (!extract_save(editor->state, &editor->marks, path, NULL, progress_shown(editor, "Extracting"), arena,
                      &part, &error))
        guard_pass_on(&error);
    Line *line = editor_status(editor);
    line_format(line, INK_GOOD, "Saved %s: %s, %s, %s", path, counted(arena, part.node_count, "node"),
                counted(arena, part.inputs.count, "input"), counted(arena, part.outputs.count, "output"));
    if (part.error_count)
        line_format(line, INK_ERROR, ", with %s", counted(arena, part.error_count, "error"));
    for (int i = 0; i < part.warnings.count; i++)
        line_format(line, INK_WARNING, " · %s", part.warnings.items[i]);
    for (int i = 0; i < part.notes.count; i++)
        line_format(line, INK_WARNING, " · %s", part.notes.items[i]);
}

void marks_extract(Editor *editor, const char *path)
{
    if (!count_marks(editor, MARK_TO) && !editor->state->interface.is_cut)
        guard_fail("no end is marked; select the last node of the part and press %s",
                   editor_key(editor, ACTION_MARK));
    files_confirm(editor, path, WRITE_PART, write_part);
}
