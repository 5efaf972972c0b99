/* Which version of the file format, the IR version, a model's content needs. */
#ifndef ONNXED_SCHEMA_IR_VERSION_H
#define ONNXED_SCHEMA_IR_VERSION_H

#include "graph/view.h"

enum { LATEST_IR_VERSION = 13 };

typedef struct {
    int64_t version;   /* Above LATEST_IR_VERSION if the model has something that is not known here. */
    const char *cause; /* "ai.onnx opset 21" */
} IrNeed;

IrNeed ir_version_needed(Arena *arena, const View *view);

#endif
