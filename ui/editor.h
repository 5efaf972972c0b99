/*
 * The editor's state, and what every part of it does with it.
 *
 * Each event is handled under a guard, so any function here may fail with guard_fail: the message reaches the
 * status line, and the document stays as it was. Panes are rebuilt only when they are stale.
 */
#ifndef ONNXED_UI_EDITOR_H
#define ONNXED_UI_EDITOR_H

#include "analyze/cost_sizes.h"
#include "document/document.h"
#include "document/extract.h"
#include "ui/config.h"
#include "ui/pane.h"

typedef enum { PANE_PORTS, PANE_GRAPH, PANE_DETAIL, PANE_FINDINGS, PANE_COUNT } PaneId;

enum { MOST_PAGES = 8 };

typedef struct DimEditor DimEditor;
typedef struct Files Files;
typedef struct Outline Outline;
typedef struct Prompt Prompt;
typedef struct Search Search;
typedef struct LastRun LastRun;

/* A question in the status line. It is open while it has `yes`. */
typedef struct {
    void (*yes)(Editor *editor, const char *argument);
    void (*no)(Editor *editor, const char *argument); /* Or NULL. */
    const char *argument;
    void (*dismiss)(Editor *editor, const char *argument); /* Or NULL. */
} Question;

/* What each redraw needs to know of the whole state, worked out once. */
typedef struct {
    Arena *arena;
    bool stale;
    int errors, warnings, open_repairs, nodes;
    int64_t parameters;
    const uint8_t *severity_levels; /* By node: 0, or 1 plus the highest Severity at it or inside it. */
} Digest;

struct Editor {
    Arena *arena;
    Arena *scratch; /* Reset before each event and each redraw. */
    Terminal *terminal;
    Config config;
    bool done;

    Document *document;
    ShapePolicy shapes;
    const char *rescued;   /* The kept recipe that has been applied (ui/rescue.h), or NULL. */
    const State *state;    /* What the panes show: the document's, or else the preview. */
    State *preview;        /* Or NULL. */
    const State *original; /* The state without edits, if that is another; else NULL. */
    Digest digest;

    Pane panes[PANE_COUNT];
    PaneId focus;
    Pane pages[MOST_PAGES]; /* The last one is on the screen. */
    int page_count;

    Arena *status_arena;
    Line status;
    Error failure; /* Shown in place of the status, if `failed`. */
    bool failed;
    Question question;

    /* See ui/progress.h. */
    Progress progress;
    const char *work;
    int64_t work_reported;

    Outline *outline;
    Prompt *prompt;
    Search *search;
    Files *files;
    Marks marks;
    ExampleSizes example_sizes; /* Those that the user has chosen for the costs. */
    DimEditor *dims;            /* NULL unless it is open. */
    LastRun *last_run;          /* The last run in ONNX Runtime, while it fits the state; or NULL. */
};

static inline const View *editor_view(const Editor *editor)
{
    return editor->state->view;
}

/* An empty text, in which shapes stand in the order that the user chose. */
static inline Text editor_text(const Editor *editor, Arena *arena)
{
    return analysis_text(editor->state->analysis, arena);
}

int editor_edit_count(const Editor *editor);

/* The page on top, or else the pane with the focus. */
Pane *editor_pane(Editor *editor);
Context editor_context(Editor *editor);
/* Opens a page, in place of any open one of that kind. */
Pane *editor_open(Editor *editor, const PaneKind *kind, Place subject);
void editor_close_page(Editor *editor);
void editor_close_pages(Editor *editor);
/* Brings the digest and all that is on the screen up to date. */
void editor_refresh(Editor *editor);
/* Makes every pane stale. */
void editor_touch(Editor *editor);

/* Clears the status line, and returns it to be filled. */
Line *editor_status(Editor *editor);
void editor_say(Editor *editor, const char *format, ...) PRINTF_LIKE(2, 3);
/* Asks what the status line says. The argument, which may be NULL, is copied. */
void editor_ask(Editor *editor, Question question);
/* The name of the action's first key, for a message. */
const char *editor_key(Editor *editor, Action action);

/* Whether the state has it still. */
bool place_exists(const Editor *editor, Place place);
/* Its tensor, or else its node's first output; or NO_ID. */
TensorId place_tensor(const Editor *editor, Place place);
ScopeId place_scope(const Editor *editor, Place place);
/* Its node's label, or else its tensor's name; or "". */
const char *place_name(const Editor *editor, Place place);
/* What an action on "the selected" thing means: the selected row's place, or else the graph's. */
Place editor_place(Editor *editor);
/* The name by which an edit can refer to a tensor of the main graph. It fails for any other. */
const char *editor_name_to_edit(const Editor *editor, TensorId tensor);

/* In the call of a function by which the user came. Never NULL. */
const Fact *editor_fact(const Editor *editor, TensorId tensor);
/* The same before the edits, if it was another then; else NULL. */
const Fact *editor_old_fact(const Editor *editor, TensorId tensor);

#endif
