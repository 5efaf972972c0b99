/* Editing an input's or output's row in place (name, type, one field an axis, layout), while the other panes
 * show what would follow. */
#ifndef ONNXED_UI_DIMS_DIM_EDITOR_H
#define ONNXED_UI_DIMS_DIM_EDITOR_H

#include "ui/editor.h"

/* On the selected input or output, or else on the input that the ports pane has selected. */
void dim_editor_open(Editor *editor);
/* Drops what was typed. Does nothing if it is closed. */
void dim_editor_close(Editor *editor);
/* With ACTION_NONE, the key is text to type. */
void dim_editor_act(Editor *editor, Action action, Key key);
/* Returns false, and draws nothing, while the row can show the name as it does otherwise. */
bool dim_editor_draw_name(Editor *editor, Line *line, int width);
/* The rest of the row of that tensor, and below it advice on the current field. */
void dim_editor_draw(Editor *editor, Line *line, TensorId tensor);
/* Whether the cursor is on an axis. */
bool dim_editor_is_on_axis(const Editor *editor);

/* Whether a preview or the solver waits for a pause in the typing. */
bool dim_editor_has_work(const Editor *editor);
void dim_editor_work(Editor *editor);
/* Whether the graph forces something that the fields do not say. */
bool dim_editor_can_deduce(const Editor *editor);

#endif
