/*
 * The one list widget. A pane's kind builds rows and may draw them on demand; scrolling, wrapping, the
 * cursor, search, filtering and the mouse are shared. Only the rows on the screen are ever drawn.
 */
#ifndef ONNXED_UI_PANE_H
#define ONNXED_UI_PANE_H

#include "analyze/place.h"
#include "ui/keymap.h"
#include "ui/term/terminal.h"

typedef struct Editor Editor;
typedef struct Pane Pane;
typedef struct Query Query;

/* It holds ids and text only, so it may outlive the state that it was built from. */
typedef struct {
    Place place;
    int kind, index; /* The pane's own. With the place, they find the row again after a rebuild. */
    bool wraps;
    const Line *line; /* Or NULL, for the pane's kind to draw. */
} Row;

typedef enum {
    PLACED_FULL,  /* A page that covers the panes. */
    PLACED_BELOW, /* A page below the graph, whose cursor the graph follows. */
    PLACED_MENU,  /* The same without the following. */
} Placement;

/* For a pane that shows its rows in two dimensions. */
typedef struct {
    void (*paint)(Editor *editor, Pane *pane, bool focused);
    void (*scroll)(Pane *pane, int lines);
    /* The row at that cell of the screen, or -1. */
    int (*row_at)(const Pane *pane, int x, int y);
} PaneCanvas;

typedef struct {
    const char *title;
    Context context;
    /* Adds the rows, and may add to the title. Runs again after each change of the state or of the width. */
    void (*build)(Editor *editor, Pane *pane);
    void (*draw)(Editor *editor, const Pane *pane, const Row *row, Line *line);
    /* Returns whether it has handled the action. */
    bool (*act)(Editor *editor, Pane *pane, Action action);
    Placement placement;
    bool no_cursor; /* It scrolls as a whole. */
    size_t data_size;
    void (*prepare)(Editor *editor, Pane *pane); /* Or NULL. Runs before each redraw. */
    const PaneCanvas *canvas;                    /* Or NULL, for a list. */
} PaneKind;

struct Pane {
    const PaneKind *kind;
    Arena *home;   /* Lives as long as the pane. */
    Place subject; /* What a page is about. */
    void *data;    /* The kind's own: `data_size` bytes in `home`, zero at first. */
    Query *filter; /* Or NULL. */

    Arena *arena; /* Holds what `build` makes. */
    bool stale;
    bool attempted; /* A build has begun and not ended. */
    VECTOR(Row) rows;
    Line title;

    Rect rect; /* Of the rows. The title is on the line above. */
    bool shown;
    bool terse; /* No row wraps. */
    int cursor, top;
    int skipped,
        unseen; /* Lines above and below the screen, of a selected row that is taller than the pane. */
};

void pane_init(Pane *pane, Arena *parent, const PaneKind *kind);
void pane_free(Pane *pane);

void pane_add(Pane *pane, Row row);
/* Adds a row that wraps, and returns its line to be filled. */
Line *pane_line(Pane *pane, Place place);
/* With a blank row before it, unless it is the first. */
Line *pane_heading(Pane *pane, const char *heading);
/* A row of a label and a value. The caller adds the value. */
Line *pane_field(Pane *pane, Place place, const char *label, int label_width);

/* Rebuilds a stale pane, and keeps the cursor on its row. */
void pane_refresh(Editor *editor, Pane *pane);
/* A row that is nowhere if there is none. */
Row pane_row(const Pane *pane);
/* The lines that the rows take, counted up to `limit`. */
int pane_height(Editor *editor, const Pane *pane, int limit);
void pane_draw(Editor *editor, Pane *pane, bool focused);

void pane_select(Pane *pane, int index);
/* Returns whether the action is one that moves the cursor. */
bool pane_move(Pane *pane, Action action);
/* The row on that line of the screen, or -1. */
int pane_row_at(Editor *editor, const Pane *pane, int y);

#endif
