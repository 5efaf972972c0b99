/* What the user has chosen to see of the graph, and the rows of the graph pane: one for each entry of a
 * Listing. */
#ifndef ONNXED_UI_GRAPH_OUTLINE_H
#define ONNXED_UI_GRAPH_OUTLINE_H

#include "analyze/listing.h"
#include "ui/editor.h"
#include "ui/graph/lanes.h"

/* A fold's `index` is its module, and its place is its last result. */
typedef enum { ROW_PLACE, ROW_FOLD } GraphRowKind;

struct Outline {
    /* What the user has chosen. */
    Arena *arena;
    ScopeId scope;
    NodeId *calls; /* By function: the call by which the user came, or NO_ID. */
    bool hiding;
    bool compact;           /* The drawing's zoom. */
    bool may_fold;          /* Nothing has been shown yet, so a model that does not fit is folded first. */
    const Modules *modules; /* NULL until first needed. */
    bool *folded;           /* By module; NULL while nothing is. */
    Place revealed;         /* Has a row of its own, whatever would hide it. */
    int revealed_module;    /* Is open, with all those around it. */
    Places back, forward;   /* The trail of jumps. */

    /* What follows from that, in the graph pane's arena. */
    const Listing *listing;
    const Lanes *lanes; /* NULL under a filter. */
    int role_width, name_width;
    size_t prefix;       /* The length of the path that all nodes' names start with. */
    size_t fold_prefix;  /* The same for the folds' paths. */
    const NodeId *order; /* What it was built from. */
};

Outline *outline_create(Arena *parent, const Model *model, const Config *config);
/* Builds the graph pane's rows. */
void outline_build(Editor *editor, Pane *pane);
/* Whether the rows would be the same for the state that is shown now. */
bool outline_still_fits(const Editor *editor);
/* The row that shows the place, which may be a fold's; or -1. */
int outline_row(const Editor *editor, Place place);
/* The module that the row folds. */
const Fold *outline_fold(const Editor *editor, int module);
/* Without the path that all rows share. */
const char *outline_row_name(const Editor *editor, const Row *row);
/* Its operator, "input" or "output"; for a fold its class or its main operators. */
const char *outline_row_role(const Editor *editor, const Row *row);
/* Whether hiding leaves it out, or it is a constant. */
bool outline_is_noise(const Editor *editor, Place place);

/* The frame in which the user sees that scope; NULL for the main graph or a function's first call. */
const Frame *outline_frame(const Outline *outline, const Analysis *analysis, ScopeId scope);

const Modules *outline_modules(Editor *editor);
/* By module: the nodes of the scope in it and below it, constants and hidden nodes apart. */
int *outline_module_sizes(Editor *editor, Arena *arena);

#endif
