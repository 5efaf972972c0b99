/* Which rows the graph pane has: one scope's nodes in order, less what is hidden, folded or filtered out. */
#ifndef ONNXED_UI_GRAPH_OUTLINE_H
#define ONNXED_UI_GRAPH_OUTLINE_H

#include "analyze/modules.h"
#include "ui/editor.h"
#include "ui/graph/lanes.h"

/* A fold's `index` is its module, and its place is its last result. */
typedef enum { ROW_PLACE, ROW_FOLD } GraphRowKind;

typedef VECTOR(TensorId) Tensors;

/* A module that is shown as one row. */
typedef struct {
    int nodes;
    double parameters;
    uint8_t severity_level; /* As in Digest.severity_levels. */
    Tensors reads, gives;   /* What crosses its border, constants and sizes apart. */
    NodeId first, last;     /* Its row stands where the last would. */
    Places graph_outputs;   /* Their rows follow its own. */
} Fold;

struct Outline {
    /* What the user has chosen. */
    Arena *arena;
    ScopeId scope;
    NodeId *calls; /* By function: the call by which the user came, or NO_ID. */
    bool hiding;
    const Modules *modules; /* NULL until first needed. */
    bool *folded;           /* By module; NULL while nothing is. */
    Place revealed;         /* Has a row of its own, whatever would hide it. */
    int revealed_module;    /* Is open, with all those around it. */
    Places back, forward;   /* The trail of jumps. */

    /* What follows from that, in the graph pane's arena. */
    const bool *noise;  /* By node, while hiding; else NULL. */
    Fold *folds;        /* By module, while folding. */
    int *node_rows;     /* By node: 1 plus its row, or 0. */
    int *port_rows;     /* The same, twice by tensor: as an input, and as an output. */
    const Lanes *lanes; /* NULL under a filter. */
    int hidden, role_width, name_width;
    size_t prefix;       /* The length of the path that all nodes' names start with. */
    const NodeId *order; /* What it was built from. */
};

Outline *outline_create(Arena *parent, const Model *model, bool hiding);
/* Builds the graph pane's rows. */
void outline_build(Editor *editor, Pane *pane);
/* Whether the rows would be the same for the state that is shown now. */
bool outline_still_fits(const Editor *editor);
/* The row that shows the place, which may be a fold's; or -1. */
int outline_row(const Editor *editor, Place place);
/* Without the path that all rows share. */
const char *outline_row_name(const Editor *editor, const Row *row);
/* Whether hiding leaves it out, or it is a constant. */
bool outline_is_noise(const Editor *editor, Place place);

/* Adds the scope's nodes in order, each input just before its first reader and each output after its maker.
 */
void outline_walk(Arena *arena, const View *view, ScopeId scope, Places *places);
/* The frame in which the user sees that scope; NULL for the main graph or a function's first call. */
const Frame *outline_frame(const Outline *outline, const Analysis *analysis, ScopeId scope);

const Modules *outline_modules(Editor *editor);
/* By module: the nodes of the scope in it and below it, constants and hidden nodes apart. */
int *outline_module_sizes(Editor *editor, Arena *arena);

#endif
