/* Running the model in ONNX Runtime from the editor. What was observed is shown until the state changes. */
#ifndef ONNXED_UI_RUN_PAGE_H
#define ONNXED_UI_RUN_PAGE_H

#include "ui/editor.h"

void trial_run(Editor *editor, const char *argument);
void trial_forget(Editor *editor);
/* " observed [1, 7]", where a run saw more than inference knows, or something else. */
void trial_present(const Editor *editor, Line *line, TensorId tensor);

#endif
