/* Pages of the text that the subcommands print: the review before saving, the recipe, and any other. */
#include <string.h>

#include "document/shape_counts.h"
#include "edit/recipe.h"
#include "report/changes.h"
#include "report/findings.h"
#include "report/questions.h"
#include "ui/files.h"
#include "ui/panes/panes.h"
#include "ui/present.h"

static void add_lines(Pane *pane, const char *text, Ink unindented)
{
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, "\n");
        Line *line = pane_line(pane, NOWHERE);
        line_add(line, *text == ' ' ? INK_PLAIN : unindented, arena_substring(pane->arena, text, length));
        line->hang = strspn(text, " ") + 2;
    }
}

void pane_add_report(Pane *pane, const char *text)
{
    add_lines(pane, text, INK_HEADING);
}

static void add_findings_left(Editor *editor, Pane *pane)
{
    const Findings *findings = &editor->state->analysis->findings;
    int errors = state_blocking_errors(editor->state), shown = 0;
    if (errors)
        line_format(pane_line(pane, NOWHERE), INK_ERROR, "The saved model would have %s",
                    counted(pane->arena, errors, "error"));
    else
        line_add(pane_line(pane, NOWHERE), INK_GOOD, "The saved model would have no errors");
    int questions = count_open_questions(editor->state);
    if (questions)
        line_format(pane_line(pane, NOWHERE), INK_WARNING, "Press %s to answer %s",
                    editor_key(editor, ACTION_REPAIRS), counted(pane->arena, questions, "question"));
    for (int i = 0; i < findings->count && shown < errors; i++) {
        if (finding_is_cured(editor->state, &findings->items[i]))
            continue;
        Line *line = pane_field(pane, NOWHERE, "", 2);
        present_severity(line, findings->items[i].severity);
        line_format(line, INK_PLAIN, " %s", findings->items[i].message);
        line->hang = 4;
        shown++;
    }
}

static void build_review(Editor *editor, Pane *pane)
{
    static const char *const records[] = {
        [SHAPES_KEEP] = "those that the file records are rewritten",
        [SHAPES_ALL] = "all are recorded",
        [SHAPES_NONE] = "none is recorded",
    };
    int count = 0;
    const Edit *edits = document_edits(editor->document, &count);
    line_format(&pane->title, INK_FAINT, " · %s", files_save_path(editor));
    add_findings_left(editor, pane);
    if (files_undone_past_save(editor))
        line_format(pane_line(pane, NOWHERE), INK_WARNING,
                    "%s holds edits that have been undone. Saving over it takes them back.",
                    editor_view(editor)->model->path);
    if (!count)
        line_add(pane_line(pane, NOWHERE), INK_PLAIN, "There are no edits.");
    if (!editor->state->edited)
        return;
    Report report = report_create(pane->arena, -1);
    report_changes(&report, editor->state, edits, count);
    pane_add_report(pane, text_string(&report.pending));
    line_add(pane_line(pane, NOWHERE), INK_HEADING, "Shapes");
    line_format(pane_field(pane, NOWHERE, "", 2), INK_PLAIN, "%s changed; %s",
                grouped(pane->arena, count_shapes(editor->original, editor->state, NULL).changed),
                records[editor->shapes]);
}

const PaneKind REVIEW_PAGE = {"Review", IN_REVIEW, build_review, .no_cursor = true};

static void build_recipe(Editor *editor, Pane *pane)
{
    int count = 0;
    const Edit *edits = document_edits(editor->document, &count);
    Text text = {.arena = pane->arena};
    recipe_print(&text, edits, count);
    add_lines(pane, text_string(&text), INK_PLAIN);
}

const PaneKind RECIPE_PAGE = {"Recipe", IN_RECIPE, build_recipe, .no_cursor = true};

typedef struct {
    const char *title, *text;
} TextPage;

static void build_fixed(Editor *editor, Pane *pane)
{
    (void)editor;
    const TextPage *fixed = pane->data;
    if (!fixed->text)
        return;
    line_add(&pane->title, INK_PLAIN, fixed->title);
    pane_add_report(pane, fixed->text);
}

static const PaneKind FIXED_PAGE = {"", IN_TEXT, build_fixed, .no_cursor = true,
                                    .data_size = sizeof(TextPage)};

void report_open(Editor *editor, const char *title, const char *text)
{
    Pane *pane = editor_open(editor, &FIXED_PAGE, NOWHERE);
    *(TextPage *)pane->data = (TextPage){arena_string(pane->home, title), arena_string(pane->home, text)};
}
