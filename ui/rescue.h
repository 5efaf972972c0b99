/* Unsaved edits outlive a dropped line or a signal as a recipe in $XDG_STATE_HOME/onnxed. */
#ifndef ONNXED_UI_RESCUE_H
#define ONNXED_UI_RESCUE_H

#include "ui/editor.h"

/* Returns the recipe's path, in the scratch arena. */
const char *rescue_keep(Editor *editor);
/* Asks whether to apply the edits that were kept for this model, one set after another, the newest first. */
void rescue_offer(Editor *editor);
/* Call it when the edits have been saved or given up: it removes a kept recipe that was applied. */
void rescue_settle(Editor *editor);

#endif
