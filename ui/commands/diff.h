/* :diff, which compares the model as edited with a file. */
#ifndef ONNXED_UI_COMMANDS_DIFF_H
#define ONNXED_UI_COMMANDS_DIFF_H

#include "ui/editor.h"

void diff_run(Editor *editor, const char *path);

#endif
