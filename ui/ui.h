/* The interactive editor. This is all that the rest of the program knows of it. */
#ifndef ONNXED_UI_UI_H
#define ONNXED_UI_UI_H

#include "document/document.h"

/* Runs until the user quits, on a document that has a state. The terminal is restored however it ends. */
bool ui_run(Document *document, ShapePolicy shapes, Error *error);

#endif
