/* Folding modules and hiding noise in the graph pane. The cursor stays with its node. */
#ifndef ONNXED_UI_GRAPH_FOLDING_H
#define ONNXED_UI_GRAPH_FOLDING_H

#include "ui/editor.h"

void folding_toggle_all(Editor *editor);
/* Folds the innermost open module around the cursor. */
void folding_collapse(Editor *editor);
/* Opens the fold under the cursor by one level. */
void folding_expand(Editor *editor);
void folding_toggle_hiding(Editor *editor);
/* Rebuilds the graph pane after such a change, with the cursor on the nearest row that is left. */
void folding_rebuild(Editor *editor);

#endif
