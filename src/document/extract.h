/* Saving the part of the main graph between marked tensors as a model of its own. */
#ifndef ONNXED_DOCUMENT_EXTRACT_H
#define ONNXED_DOCUMENT_EXTRACT_H

#include "document/state.h"
#include "file/destination.h"
#include "rewrite/cut.h"

typedef enum { MARK_NONE, MARK_TO, MARK_FROM } MarkKind;

typedef struct {
    const char *name;
    MarkKind kind;
} Mark;

/* In the order of marking. They hold names, so that they outlast a state. {0} has none. */
typedef VECTOR(Mark) Marks;

MarkKind marks_get(const Marks *marks, const char *name);
/* Copies the name. MARK_NONE takes its mark away. Runs under a guard. */
void marks_set(Arena *arena, Marks *marks, const char *name, MarkKind kind);

/* The tensor of the main graph, or the first output of a node, that has the name. Under a guard. */
TensorId extract_find_tensor(const View *view, const char *name);

/* After a cut: tells of the starts that were not needed, and of the inputs that still are. */
void describe_cut(Arena *arena, const View *view, GraphCut cut, Notes *notes);

/* An input or output of what was written. */
typedef struct {
    const char *name;
    const char *type; /* As type_print gives it. */
} Port;

typedef VECTOR(Port) Ports;

typedef struct {
    int node_count, weight_count, function_count;
    int error_count; /* The model's errors that lie in the part. They are saved with it: tell the user. */
    Ports inputs, outputs;
    Notes notes;
    Notes warnings; /* One for each data file that the part needs and that cannot be read. */
} Excerpt;

/*
 * Writes all that the MARK_TO tensors need, back to the MARK_FROM tensors or the model's inputs, as edited
 * and with inferred declarations; without marks, all of a state that edits have cut. External weights are
 * taken into the file where they fit. `excerpt` is filled in `arena`. `plan` is as in SaveOptions. Needs no
 * guard.
 */
bool extract_save(const State *state, const Marks *marks, const char *path, WritePlan *plan,
                  const Progress *progress, Arena *arena, Excerpt *excerpt, Error *error);

#endif
