/* From an event to what it does. */
#ifndef ONNXED_UI_ACTIONS_H
#define ONNXED_UI_ACTIONS_H

#include "ui/editor.h"

/* A key becomes an action, which goes to the pane, then to the list widget, and then to the editor. */
void actions_handle(Editor *editor, Event event);

#endif
