/* Changing the document, and telling the panes and the user what followed. */
#ifndef ONNXED_UI_CHANGE_H
#define ONNXED_UI_CHANGE_H

#include "ui/editor.h"

/* As one step of the history. */
void change_apply(Editor *editor, const Edit *edits, int count);
void change_undo(Editor *editor);
void change_redo(Editor *editor);
void change_infer(Editor *editor);
void change_settings(Editor *editor, Settings settings);
/* Shows the document's state, after something else has changed it. */
void change_adopt(Editor *editor);

/* Shows what the edits would do. Gives way to any key, by leaving the guard as cancelled. */
void change_preview(Editor *editor, const Edit *edits, int count);
void change_end_preview(Editor *editor);

#endif
