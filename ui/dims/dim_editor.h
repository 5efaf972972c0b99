/* Editing an input's dims in place, one field an axis, while the other panes show what would follow. */
#ifndef ONNXED_UI_DIMS_DIM_EDITOR_H
#define ONNXED_UI_DIMS_DIM_EDITOR_H

#include "ui/editor.h"

/* On the selected input, or else on the one that the ports pane has selected. */
void dim_editor_open(Editor *editor);
/* Drops what was typed. Does nothing if it is closed. */
void dim_editor_close(Editor *editor);
/* With ACTION_NONE, the key is text to type. */
void dim_editor_act(Editor *editor, Action action, Key key);
/* The fields, and below them what the graph requires of the current one. */
void dim_editor_draw(Editor *editor, Line *line);

/* Whether a preview or the solver waits for a pause in the typing. */
bool dim_editor_has_work(const Editor *editor);
void dim_editor_work(Editor *editor);
/* Whether the graph forces something that the fields do not say. */
bool dim_editor_can_deduce(const Editor *editor);

#endif
