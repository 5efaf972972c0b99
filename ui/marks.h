/* Marking tensors, and saving the part of the graph between them. */
#ifndef ONNXED_UI_MARKS_H
#define ONNXED_UI_MARKS_H

#include "ui/editor.h"

/* The selected tensor goes from unmarked to an end, to a start, and back. */
void marks_toggle(Editor *editor);
/* "to " or "from ", before a marked tensor's type. */
void marks_present(const Editor *editor, Line *line, TensorId tensor);

/* The commands. */
void marks_from(Editor *editor, const char *name);
void marks_to(Editor *editor, const char *name);
void marks_extract(Editor *editor, const char *path);

#endif
