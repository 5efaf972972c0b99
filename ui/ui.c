/* The editor's one loop: draw, use a pause for work that can wait, and handle the next event. */
#include "ui/ui.h"

#include "document/shape_counts.h"
#include "ui/actions.h"
#include "ui/change.h"
#include "ui/dims/dim_editor.h"
#include "ui/files.h"
#include "ui/graph/outline.h"
#include "ui/panes/panes.h"
#include "ui/present.h"
#include "ui/prompt.h"
#include "ui/rescue.h"
#include "ui/screen.h"
#include "ui/search.h"

typedef struct {
    Editor editor;
    Event event;
    const char *kept; /* Where the unsaved edits went. */
} Loop;

static void greet(Editor *editor)
{
    ShapeCounts counts = count_shapes(NULL, editor->state, NULL);
    editor_say(editor, "%s inferred, %s unknown", counted(editor->scratch, counts.total, "shape"),
               grouped(editor->scratch, counts.unknown));
    if (editor->outline->folded)
        line_format(&editor->status, INK_PLAIN, " · %s opens a fold, %s draws the graph",
                    editor_key(editor, ACTION_OPEN), editor_key(editor, ACTION_DRAWING));
    for (int i = 0; i < editor->state->notes.count; i++)
        line_format(&editor->status, INK_FAINT, " · %s", editor->state->notes.items[i]);
}

static void set_up(void *context)
{
    static const PaneKind *const kinds[PANE_COUNT] = {&PORTS_PANE, &GRAPH_PANE, &DETAIL_PANE, &FINDINGS_PANE};
    Editor *editor = context;
    Arena *arena = editor->arena;
    editor->scratch = arena_child(arena);
    editor->status_arena = arena_child(arena);
    editor->digest.arena = arena_child(arena);
    Error error = {0};
    const char *complaint =
        config_load(arena, &editor->config, &error) ? NULL : arena_string(arena, error_message(&error));
    error_clear(&error);
    editor->outline = outline_create(arena, document_model(editor->document), &editor->config);
    editor->prompt = prompt_create(arena);
    editor->search = search_create(arena);
    editor->files = files_create(arena);
    for (int i = 0; i < PANE_COUNT; i++)
        pane_init(&editor->panes[i], arena, kinds[i]);
    editor->terminal = terminal_open(arena, &editor->config.theme, editor->config.mouse, &error);
    if (!editor->terminal)
        guard_pass_on(&error);
    change_adopt(editor);
    screen_arrange(editor);
    greet(editor);
    if (complaint)
        line_format(editor_status(editor), INK_ERROR, "%s. The built-in settings are used", complaint);
    rescue_offer(editor);
}

static void draw(void *context)
{
    screen_draw(&((Loop *)context)->editor);
}

static void arrange(void *context)
{
    screen_arrange(&((Loop *)context)->editor);
}

static void work(void *context)
{
    Editor *editor = &((Loop *)context)->editor;
    (editor->dims ? dim_editor_work : prompt_work)(editor);
}

static void handle(void *context)
{
    Loop *loop = context;
    actions_handle(&loop->editor, loop->event);
}

static void wind_up(void *context)
{
    Loop *loop = context;
    if (loop->editor.done)
        rescue_settle(&loop->editor);
    else if (document_unsaved(loop->editor.document))
        loop->kept = rescue_keep(&loop->editor);
}

/* A failure goes to the status line, where it needs no memory of its own. */
static bool attempt(Loop *loop, void (*step)(void *context))
{
    Editor *editor = &loop->editor;
    Error error = {0};
    arena_reset(editor->scratch);
    if (guard_run(step, loop, &error))
        return true;
    if (step == work && error.cancelled) {
        error_clear(&error);
        return false;
    }
    editor_status(editor);
    editor->failure = error;
    editor->failed = true;
    return false;
}

static void run_loop(Loop *loop)
{
    Editor *editor = &loop->editor;
    while (!editor->done) {
        bool busy = terminal_pending(editor->terminal);
        /* If drawing fails, a second try leaves out the page that could not be built, and shows the error. */
        bool ready = attempt(loop, busy ? arrange : draw) || attempt(loop, draw);
        if (!ready)
            terminal_alert("Out of memory. Any key tries again; q keeps the edits and quits.");
        if (ready && !busy && (dim_editor_has_work(editor) || prompt_has_work(editor))) {
            attempt(loop, work);
            continue;
        }
        loop->event = terminal_read(editor->terminal);
        if (loop->event.kind == EVENT_END || (!ready && loop->event.key == 'q'))
            return;
        if (ready)
            attempt(loop, handle);
    }
}

static bool finish(Loop *loop, Error *error)
{
    Editor *editor = &loop->editor;
    bool wound_up = attempt(loop, wind_up);
    if (editor->done)
        return true;
    if (!wound_up)
        return error_set(error, "%s, and the unsaved edits could not be kept: %s", terminal_end_cause(),
                         error_message(&editor->failure));
    if (loop->kept)
        return error_set(
            error, "%s; the unsaved edits are kept in %s, and are offered when the model is next opened",
            terminal_end_cause(), loop->kept);
    return error_set(error, "%s", terminal_end_cause());
}

bool ui_run(Document *document, ShapePolicy shapes, Error *error)
{
    Loop loop = {{arena_create(), .document = document, .shapes = shapes, .focus = PANE_GRAPH}};
    Editor *editor = &loop.editor;
    bool good = editor->arena && guard_run(set_up, editor, error);
    if (good) {
        run_loop(&loop);
        good = finish(&loop, error);
    }
    terminal_close(editor->terminal);
    dim_editor_close(editor);
    editor_close_pages(editor);
    for (int i = 0; i < PANE_COUNT; i++)
        pane_free(&editor->panes[i]);
    search_clear(editor->search);
    files_close(editor->files);
    error_clear(&editor->failure);
    arena_destroy(editor->arena);
    return good;
}
