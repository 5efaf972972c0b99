/* Every kind of pane and page. Each has a file of its own. */
#ifndef ONNXED_UI_PANES_PANES_H
#define ONNXED_UI_PANES_PANES_H

#include "ui/editor.h"

extern const PaneKind PORTS_PANE, GRAPH_PANE, DETAIL_PANE, FINDINGS_PANE;
extern const PaneKind HELP_PAGE, OVERVIEW_PAGE, NAMES_PAGE;
extern const PaneKind TENSORS_PAGE, CHANGES_PAGE, WEIGHTS_PAGE;
extern const PaneKind REPAIRS_PAGE, READINGS_PAGE, REVIEW_PAGE, RECIPE_PAGE, SOLVE_PAGE;

/* Makes the detail pane stale if the selection has moved. */
void detail_follow(Editor *editor);

/* One input or output, or a group of them: places in that list of a State's interface. */
typedef struct {
    bool is_output;
    Ids places;
} PortChoice;

const Endpoint *ports_endpoint(const State *state, PortChoice choice, int index);
/* Selects the row that holds that input or output, or with NOWHERE the next input. Empty if there is none. */
PortChoice ports_select(Editor *editor, Place place);
/* What edits of them should name: a glob that matches no others, or else each name. */
Notes ports_names(Editor *editor, PortChoice choice, bool among_inputs);

/* The selected finding, or NULL. */
const Finding *findings_selected(const Editor *editor);
void findings_go_to_next(Editor *editor);

/* Opens the list at the selected node's repair if that is on offer, or else at the first that is. */
void repairs_open(Editor *editor);
/* The question that is selected among the repairs, or whose readings are shown; else NULL. */
const Repair *repairs_selected_question(Editor *editor);
/* Applies one repair, and leads on. `reading` is as in an Edit. */
void repairs_apply(Editor *editor, const Repair *repair, int reading);
/*
 * After the repair with that key, or with NULL all certain ones: moves the cursor and the graph to what is
 * next, and adds to the status line what is left.
 */
void repairs_lead_on(Editor *editor, const char *key);
/* Shows the readings of the question with that index among the repairs. */
void readings_open(Editor *editor, int index);

void why_run(Editor *editor, const char *argument);
/* Whether what was typed as a search is a runtime's error message. */
bool why_is_message(const char *text);
/* Goes to the node that the message names, and explains its sizes. Fails if it names none. */
void why_follow_message(Editor *editor, const char *text);

/* Opens the costs. The argument is "", or example sizes as in "batch=8 sequence=512". */
void cost_run(Editor *editor, const char *argument);

/* The constant that the place is or, for a node, its largest; else NO_ID. */
TensorId weight_at(const Editor *editor, Place place);
void weight_open(Editor *editor, TensorId tensor);
/* Shows the open weight's values from that index on. */
void weight_go_to(Editor *editor, const char *index);

/* Adds a report's lines, of which those that are not indented are headings. */
void pane_add_report(Pane *pane, const char *text);
/* A page of such text, which is copied. */
void report_open(Editor *editor, const char *title, const char *text);

/* graph.c */

/* Builds the graph pane's rows and its title. */
void graph_build(Editor *editor, Pane *pane);
/* Ends its title with as much of the legend as there is room for. */
void graph_add_legend(Pane *pane, const char *legend);

/* drawing.c */

/* Turns the graph pane from a list into a drawing, or back. */
void drawing_toggle(Editor *editor, const char *argument);
/* Writes what the graph pane holds as a drawing: for a name that ends in .dot or .gv as DOT, and else as
 * text. */
void drawing_write(Editor *editor, const char *path);

#endif
