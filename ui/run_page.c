/* The run's result, as a page and beside the shapes. */
#include "ui/run_page.h"

#include "run/run.h"
#include "ui/present.h"
#include "ui/progress.h"

struct LastRun {
    Arena *arena;
    const RunResult *result;
};

void last_run_forget(Editor *editor)
{
    if (editor->last_run)
        arena_destroy(editor->last_run->arena);
    editor->last_run = NULL;
}

void last_run_present(const Editor *editor, Line *line, TensorId tensor)
{
    const Observation *seen =
        editor->last_run && !editor->preview ? run_observation(editor->last_run->result, tensor) : NULL;
    if (!seen || !(seen->informs || seen->disagrees))
        return;
    Ink style = seen->disagrees ? INK_ERROR : INK_OBSERVED;
    line_add(line, style, " observed ");
    if (seen->element != editor_fact(editor, tensor)->element)
        line_format(line, style, "%s ", element_text(seen->element));
    present_sizes(editor, line, seen->dims, seen->rank, style);
}

static Line *add_observation(Editor *editor, Pane *pane, const Observation *seen)
{
    Line *line = pane_field(pane, AT_TENSOR(seen->tensor), "", 2);
    line_format(line, INK_PLAIN, "%s  ", place_name(editor, AT_TENSOR(seen->tensor)));
    return line;
}

static void add_observations(Editor *editor, Pane *pane, const RunResult *result, bool disagreeing)
{
    bool headed = false;
    for (int i = 0; i < result->observed.count; i++) {
        const Observation *seen = &result->observed.items[i];
        if (seen->disagrees != disagreeing || !(seen->disagrees || seen->informs))
            continue;
        if (!headed)
            pane_heading(pane, disagreeing ? "Not as inferred" : "Known only from the run");
        headed = true;
        present_tensor(editor, add_observation(editor, pane, seen), seen->tensor);
    }
}

static void add_summary(const Editor *editor, Line *line)
{
    const RunResult *result = editor->last_run->result;
    Text summary = {.arena = line->arena};
    run_print_summary(&summary, result, editor_view(editor));
    line_add(line,
             !run_passed(result)        ? INK_ERROR
             : run_leaves_doubt(result) ? INK_WARNING
                                        : INK_GOOD,
             text_string(&summary));
}

static void add_not_finite(Editor *editor, Pane *pane, const RunResult *result)
{
    pane_heading(pane, "Not finite");
    for (int i = 0; i < result->observed.count; i++) {
        Text counts = {.arena = pane->arena};
        run_print_not_finite(&counts, &result->observed.items[i]);
        if (counts.count)
            line_add(add_observation(editor, pane, &result->observed.items[i]), INK_WARNING,
                     text_string(&counts));
    }
    if (result->not_finite_note)
        line_add(pane_field(pane, NOWHERE, "", 2), INK_PLAIN, result->not_finite_note);
}

static void add_library(Pane *pane, const RunResult *result)
{
    Text library = {.arena = pane->arena};
    run_print_library(&library, result);
    pane_heading(pane, "Runtime");
    line_add(pane_field(pane, NOWHERE, "", 2), INK_FAINT, text_string(&library));
}

static void build(Editor *editor, Pane *pane)
{
    if (!editor->last_run) {
        line_format(pane_line(pane, NOWHERE), INK_FAINT, "The model has changed; %s runs it again.",
                    editor_key(editor, ACTION_RUN));
        return;
    }
    const RunResult *result = editor->last_run->result;
    add_summary(editor, pane_line(pane, AT_NODE(result->node)));
    if (result->failure)
        line_add(pane_field(pane, AT_NODE(result->node), "", 2), INK_PLAIN, result->failure);
    if (result->numbers_note)
        line_add(pane_line(pane, NOWHERE), result->numbers == NUMBERS_DIFFER ? INK_ERROR : INK_PLAIN,
                 result->numbers_note);
    if (result->unverified)
        line_add(pane_line(pane, NOWHERE), INK_WARNING, result->unverified);
    if (result->note)
        line_add(pane_line(pane, NOWHERE), INK_PLAIN, result->note);
    if (result->not_finite)
        add_not_finite(editor, pane, result);
    if (result->feeds.count)
        pane_heading(pane, "Fed");
    for (int i = 0; i < result->feeds.count; i++) {
        const Observation *fed = &result->feeds.items[i];
        present_sizes(editor, add_observation(editor, pane, fed), fed->dims, fed->rank, INK_PLAIN);
    }
    add_observations(editor, pane, result, true);
    add_observations(editor, pane, result, false);
    add_library(pane, result);
}

static const PaneKind RUN_PAGE = {"Run", IN_PLACES, build, .placement = PLACED_BELOW};

void run_page_open(Editor *editor, const char *argument)
{
    (void)argument;
    Arena *arena = arena_child(editor->arena);
    LastRun *last_run = NEW(arena, LastRun);
    Error error = {0};
    *last_run = (LastRun){arena, run_document(arena, editor->document,
                                              progress_shown(editor, "Running in ONNX Runtime"), &error)};
    if (!last_run->result) {
        arena_destroy(arena);
        guard_pass_on(&error);
    }
    last_run_forget(editor);
    editor->last_run = last_run;
    editor_open(editor, &RUN_PAGE, NOWHERE);
}
