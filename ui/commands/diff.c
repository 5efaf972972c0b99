/* The other model is open only while its differences are written down. */
#include "ui/commands/diff.h"

#include <string.h>

#include "document/queries.h"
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

static void compare(void *context)
{
    Comparing *comparing = context;
    Editor *editor = comparing->editor;
    Arena *arena = comparing->arena;
    Diff diff = query_diff(arena, editor->state, editor->shapes, comparing->other,
                           progress_shown(editor, "Comparing"));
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
