/* The part of the cost page that the overview shows too. */
#ifndef ONNXED_UI_PANES_COST_H
#define ONNXED_UI_PANES_COST_H

#include "ui/editor.h"

/* Adds the example sizes, the totals and the peak. */
void cost_add_totals(Editor *editor, Pane *pane, int label_width);

#endif
