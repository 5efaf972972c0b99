/* Moving the graph pane's cursor: along edges, between scopes, and back. */
#ifndef ONNXED_UI_GRAPH_TRAVEL_H
#define ONNXED_UI_GRAPH_TRAVEL_H

#include "ui/editor.h"

typedef enum {
    LAND_EXACTLY, /* On the place's own row, out of any fold. */
    LAND_NEARBY,  /* On the fold that holds it, if there is one. */
} Landing;

/* Puts the graph's cursor there and does nothing else. A tensor stands for its maker, a weight for its
 * reader. */
void travel_show(Editor *editor, Place place, Landing landing);
/* Opens the folds around the module, and puts the cursor on the row of that node of it. */
void travel_show_module(Editor *editor, int module, NodeId node);
/* travel_show as a jump: it closes the pages, gives the graph the focus, and can be taken back. */
void travel_to(Editor *editor, Place place, Landing landing);
/* Notes where a jump began. */
void travel_remember(Editor *editor, Place place);
void travel_back(Editor *editor, bool forward);
/* Makes functions show the facts of the calls that lead to this frame, which may be NULL. */
void travel_use_frame(Editor *editor, const Frame *frame);

/* Where the edges of a row lead, each with its tensor. Constants and hidden nodes come only if nothing else
 * does. */
Places travel_neighbours(Editor *editor, Row row, bool downstream);
/* Goes there, by way of a chooser if there are several. */
void travel_follow(Editor *editor, Row row, bool downstream);
/* Into the node's subgraph or function. Returns false if it has none. */
bool travel_enter(Editor *editor, NodeId node);
void travel_leave(Editor *editor);
/* The node that holds or calls the scope, or NO_ID. */
NodeId travel_way_out(const Editor *editor, ScopeId scope);

/* The next place that `fits`, going round all scopes; or NOWHERE. With a direction of 0, `from` itself may be
 * it. */
Place travel_find(Editor *editor, Place from, int direction,
                  bool (*fits)(const Editor *, Place, const void *), const void *context);

#endif
