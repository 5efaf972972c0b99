/* Every change of state passes through here. */
#include "ui/change.h"

#include "document/shape_counts.h"
#include "report/info.h"
#include "report/questions.h"
#include "ui/graph/outline.h"
#include "ui/marks.h"
#include "ui/present.h"
#include "ui/progress.h"
#include "ui/run_page.h"

/* "412 shapes changed, 0 unknown, 1 error" */
static void add_counts(Line *line, ShapeCounts counts, const State *state)
{
    const Findings *findings = &state->analysis->findings;
    int errors = findings_count(findings, SEVERITY_ERROR),
        warnings = findings_count(findings, SEVERITY_WARNING);
    line_format(line, INK_PLAIN, "%s changed, %s unknown, ", counted(line->arena, counts.changed, "shape"),
                grouped(line->arena, counts.unknown));
    line_add(line, errors ? INK_ERROR : INK_PLAIN, counted(line->arena, errors, "error"));
    if (warnings)
        line_format(line, INK_PLAIN, ", %s", counted(line->arena, warnings, "warning"));
}

/* Allocates nothing, so that no failure can leave the panes on a state that is gone. */
static void show(Editor *editor, State *preview)
{
    State *old_preview = editor->preview;
    editor->preview = preview;
    editor->state = preview ? preview : document_state(editor->document);
    bool graph_stale = editor->panes[PANE_GRAPH].stale;
    editor_touch(editor);
    if ((preview || old_preview) && outline_still_fits(editor))
        editor->panes[PANE_GRAPH].stale = graph_stale;
    state_destroy(old_preview);
}

static void find_original(Editor *editor, const Progress *progress)
{
    Error error = {0};
    if (editor_edit_count(editor))
        editor->original = document_original(editor->document, progress, &error);
    else
        editor->original = editor->preview ? document_state(editor->document) : NULL;
    /* Without it the panes only lack the old shapes. */
    error_clear(&error);
}

void change_adopt(Editor *editor)
{
    last_run_forget(editor);
    show(editor, NULL);
    editor->panes[PANE_GRAPH].stale = true;
    marks_forget_lost(editor);
    find_original(editor, progress_shown(editor, "Inferring the shapes before the edits"));
}

/* "Now 1 input, 2 outputs and 83 nodes · " */
static void add_interface_changes(Line *line, const State *before, const State *after)
{
    const Interface *old = &before->interface, *now = &after->interface;
    if (old->inputs.count == now->inputs.count && old->outputs.count == now->outputs.count &&
        old->is_cut == now->is_cut)
        return;
    int nodes = 0;
    info_count(line->arena, after->view, &nodes, &(int64_t){0});
    line_format(line, INK_PLAIN, "Now %s, %s and %s · ", counted(line->arena, now->inputs.count, "input"),
                counted(line->arena, now->outputs.count, "output"), counted(line->arena, nodes, "node"));
}

static void report(Editor *editor, const char *opening)
{
    change_adopt(editor);
    const State *before = document_previous_state(editor->document), *after = editor->state;
    Line *status = editor_status(editor);
    line_add(status, INK_PLAIN, opening);
    if (before)
        add_interface_changes(status, before, after);
    add_counts(status, count_shapes(before, after, NULL), after);
    int questions = count_open_questions(after);
    if (questions)
        line_format(status, INK_WARNING, " · %s %s", counted(editor->scratch, questions, "question"),
                    after->more_questions ? "for now" : "left");
    if (questions && editor_pane(editor)->kind->context != IN_REPAIRS)
        line_format(status, INK_WARNING, ": %s", editor_key(editor, ACTION_REPAIRS));
    for (int i = before ? before->notes.count : 0; i < after->notes.count; i++)
        line_format(status, INK_FAINT, " · %s", after->notes.items[i]);
}

void change_apply(Editor *editor, const Edit *edits, int count)
{
    Error error = {0};
    if (!document_apply(editor->document, edits, count, progress_shown(editor, "Inferring"), &error))
        guard_pass_on(&error);
    report(editor, "");
}

static void take_step(Editor *editor, bool (*step)(Document *, const Progress *, Error *),
                      const char *opening)
{
    Error error = {0};
    if (!step(editor->document, progress_shown(editor, "Inferring"), &error))
        guard_pass_on(&error);
    report(editor, opening);
}

void change_undo(Editor *editor)
{
    take_step(editor, document_undo, "Undone: ");
}

void change_redo(Editor *editor)
{
    take_step(editor, document_redo, "Redone: ");
}

void change_infer(Editor *editor)
{
    take_step(editor, document_infer, "Inferred again: ");
}

void change_settings(Editor *editor, Settings settings)
{
    Error error = {0};
    if (!document_configure(editor->document, settings, progress_shown(editor, "Inferring"), &error))
        guard_pass_on(&error);
    report(editor, "");
}

typedef struct {
    Editor *editor;
    const State *preview;
    ShapeCounts counts;
} Counting;

static void count_changes(void *context)
{
    Counting *counting = context;
    counting->counts = count_shapes(document_state(counting->editor->document), counting->preview,
                                    progress_yielding(counting->editor));
}

void change_preview(Editor *editor, const Edit *edits, int count)
{
    Error error = {0};
    State *preview = document_preview(editor->document, edits, count, progress_yielding(editor), &error);
    Counting counting = {editor, preview};
    if (!preview || !guard_run(count_changes, &counting, &error)) {
        state_destroy(preview);
        guard_pass_on(&error);
    }
    show(editor, preview);
    find_original(editor, progress_yielding(editor));
    add_counts(editor_status(editor), counting.counts, preview);
}

void change_end_preview(Editor *editor)
{
    if (!editor->preview)
        return;
    show(editor, NULL);
    find_original(editor, progress_yielding(editor));
}
