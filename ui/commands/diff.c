/* The other model is open only while its differences are written down. */
#include "ui/commands/diff.h"

#include <string.h>

#include "document/records.h"
#include "file/load.h"
#include "report/surgery.h"
#include "ui/files.h"
#include "ui/panes/panes.h"
#include "ui/progress.h"

typedef struct {
    Arena *arena;
    Editor *editor;
    Model *other;
} Comparing;

static Records as_saved(Arena *arena, const SaveOptions *saving, ScopeId scope, RecordRole role, Records old)
{
    Record *records = NEW_ARRAY(arena, Record, old.count);
    int count = 0;
    for (int i = 0; i < old.count; i++) {
        records[count] = old.items[i];
        records[count].type = saving->retype(saving->context, scope, role, &old.items[i]);
        count += records[count].type || role != RECORD_INTERMEDIATE;
    }
    return (Records){count, records};
}

/* The state's analysis, on a view whose declarations are those that saving would write. */
static const Analysis *analysis_as_saved(Arena *arena, const State *state)
{
    Notes ignored = {0};
    SaveOptions saving = records_save_options(arena, state, SHAPES_KEEP, &ignored);
    View *view = COPY_ARRAY(arena, View, state->view, 1);
    view->scopes.items = COPY_ARRAY(arena, const Scope *, view->scopes.items, view->scopes.count);
    for (ScopeId id = 0; saving.retype && id < view->scopes.count; id++) {
        Scope *scope = COPY_ARRAY(arena, Scope, view_scope(view, id), 1);
        if (scope->removed)
            continue;
        scope->inputs = as_saved(arena, &saving, id, RECORD_INPUT, scope->inputs);
        scope->outputs = as_saved(arena, &saving, id, RECORD_OUTPUT, scope->outputs);
        scope->records = as_saved(arena, &saving, id, RECORD_INTERMEDIATE, scope->records);
        view->scopes.items[id] = scope;
    }
    Analysis *analysis = COPY_ARRAY(arena, Analysis, state->analysis, 1);
    analysis->view = view;
    return analysis;
}

static void compare(void *context)
{
    Comparing *comparing = context;
    Editor *editor = comparing->editor;
    Arena *arena = comparing->arena;
    InferOptions options = {.progress = progress_shown(editor, "Comparing")};
    Diff diff = diff_models(arena, analysis_as_saved(arena, editor->state),
                            infer(arena, view_create(arena, comparing->other), &options));
    Report report = report_create(arena, -1);
    report_diff(&report, &diff);
    if (!diff.differences.count)
        report_line(&report, STYLE_PLAIN, "No differences");
    for (int i = 0; i < diff.notes.count; i++)
        report_line(&report, STYLE_PLAIN, "  note: %s", diff.notes.items[i]);
    report_open(editor, arena_format(arena, "From this model to %s", comparing->other->path),
                text_string(&report.pending));
}

void diff_run(Editor *editor, const char *path)
{
    if (strcmp(path, "-") == 0)
        guard_fail("name a file to compare with");
    Error error = {0};
    Comparing comparing = {NULL, editor, model_open(files_expand(editor->scratch, path), &error)};
    bool good = comparing.other && guard_run_with_arena(&comparing.arena, compare, &comparing, &error);
    model_close(comparing.other);
    if (!good)
        guard_pass_on(&error);
}
