/* Marking tensors, and cutting out or saving the part of the graph between them. */
#ifndef ONNXED_UI_MARKS_H
#define ONNXED_UI_MARKS_H

#include "ui/editor.h"

/* The selected tensor goes from unmarked to an end, to a start, and back. */
void marks_toggle(Editor *editor);
/* "to " or "from ", before a marked tensor's type. */
void marks_present(const Editor *editor, Line *line, TensorId tensor);
/* Takes away the marks of names that no tensor has any more. */
void marks_forget_lost(Editor *editor);

/* The commands. */
/* Makes the marks an edit, and takes them away. With none, the graph ends at the selected tensor. */
void marks_cut(Editor *editor, const char *argument);
void marks_extract(Editor *editor, const char *path);

#endif
