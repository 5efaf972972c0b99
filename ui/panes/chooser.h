/* A short menu below the graph. Nothing can be edited while it is open. */
#ifndef ONNXED_UI_PANES_CHOOSER_H
#define ONNXED_UI_PANES_CHOOSER_H

#include "ui/editor.h"

/* It closes itself before it calls `choose` with the selected row. The title is copied. */
Pane *chooser_open(Editor *editor, const char *title, void (*choose)(Editor *editor, Row row));
/* A row that shows its place. */
void chooser_add(Pane *chooser, Row row);
/* A row whose line the caller fills. */
Line *chooser_add_line(Pane *chooser, Row row);

#endif
