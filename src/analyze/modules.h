/* The modules of the program that was exported, found from node names and the exporter's metadata, or else
 * from the edges. */
#ifndef ONNXED_ANALYZE_MODULES_H
#define ONNXED_ANALYZE_MODULES_H

#include "base/guard.h"
#include "infer/analysis.h"

enum { ROOT_MODULE = 0 };

typedef struct {
    const char *path;       /* "encoder/layer.0"; "" for the root. */
    const char *name;       /* The last segment of the path. */
    const char *class_name; /* "LlamaAttention", or "". */
    int parent, depth;      /* A parent has a lower number than its children. The root is its own. */
    int repeats;            /* For a group of layers that are alike, "layers.0-31", how many; else 0. */
    bool is_found;          /* No name tells of it: it is such a group, or a block. */
} Module;

typedef struct {
    VECTOR(Module) all;
    const int *of_node; /* By node of the model. */
} Modules;

/* A node that names no module joins the one around it, and one that prepares a weight joins its first reader.
 */
const Modules *modules_find(Arena *arena, const Analysis *analysis, const Progress *progress);
/* For a node that a repair added, its reader's. */
int module_of(const Modules *modules, const View *view, NodeId node);
/* Its name, or its `whole` path, and for a group of repeats their number: "layers.0-31 ×32". */
const char *module_title(Arena *arena, const Modules *modules, int module, bool whole);
/* The path that the node itself names, or "". It costs only that node. */
const char *module_path_of(Arena *arena, const View *view, NodeId node);

#endif
