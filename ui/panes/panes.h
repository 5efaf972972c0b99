/* Every kind of pane and page. Each has a file of its own. */
#ifndef ONNXED_UI_PANES_PANES_H
#define ONNXED_UI_PANES_PANES_H

#include "ui/editor.h"

extern const PaneKind PORTS_PANE, GRAPH_PANE, DETAIL_PANE, FINDINGS_PANE;
extern const PaneKind HELP_PAGE, OVERVIEW_PAGE, NEIGHBOURS_PAGE, NAMES_PAGE;
extern const PaneKind TENSORS_PAGE, CHANGES_PAGE, WEIGHTS_PAGE;
extern const PaneKind REPAIRS_PAGE, REVIEW_PAGE, RECIPE_PAGE, SOLVE_PAGE;

/* Makes the detail pane stale if the selection has moved. */
void detail_follow(Editor *editor);

/* Selects the row of that input or, with NO_ID, of any; and gives the inputs that it stands for. */
Ids ports_select_inputs(Editor *editor, TensorId input);
/* A glob that matches these inputs and no others, or NULL. */
const char *ports_glob(Editor *editor, Ids inputs);

/* The selected finding, or NULL. */
const Finding *findings_selected(const Editor *editor);
void findings_go_to_next(Editor *editor);

void why_run(Editor *editor, const char *argument);

/* The constant that the place is or, for a node, its largest; else NO_ID. */
TensorId weight_at(const Editor *editor, Place place);
void weight_open(Editor *editor, TensorId tensor);
/* Shows the open weight's values from that index on. */
void weight_go_to(Editor *editor, const char *index);

/* Adds a report's lines, of which those that are not indented are headings. */
void pane_add_report(Pane *pane, const char *text);
/* A page of such text, which is copied. */
void report_open(Editor *editor, const char *title, const char *text);

#endif
