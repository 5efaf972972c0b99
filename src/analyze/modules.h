/* The modules of the program that was exported, found from node names and the exporter's metadata. */
#ifndef ONNXED_ANALYZE_MODULES_H
#define ONNXED_ANALYZE_MODULES_H

#include "base/guard.h"
#include "graph/view.h"

enum { ROOT_MODULE = 0 };

typedef struct {
    const char *path;       /* "encoder/layer.0"; "" for the root. */
    const char *name;       /* The last segment of the path. */
    const char *class_name; /* "LlamaAttention", or "". */
    int parent, depth;      /* A parent has a lower number than its children. The root is its own. */
} Module;

typedef struct {
    VECTOR(Module) all;
    const int *of_node; /* By node of the model. */
} Modules;

/* A node that names no module joins the one around it, and a constant that of its first reader. */
const Modules *modules_find(Arena *arena, const View *view, const Progress *progress);
/* For a node that a repair added, its reader's. */
int module_of(const Modules *modules, const View *view, NodeId node);
/* The path that the node itself names, or "". It costs only that node. */
const char *module_path_of(Arena *arena, const View *view, NodeId node);

#endif
