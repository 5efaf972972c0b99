/* The questions that both the editor and the subcommands ask of a state. All of them run under a guard. */
#ifndef ONNXED_DOCUMENT_QUERIES_H
#define ONNXED_DOCUMENT_QUERIES_H

#include "analyze/diff.h"
#include "document/document.h"

/* The tensor of that name, or else the first output of the node that has it. It fails if there is none. */
TensorId query_tensor(const View *view, const char *name);

/* What an edit of an input can name: the inputs, or with `dims` their named dims, some more than once. */
Notes query_input_names(Arena *arena, const View *view, bool dims);
/* What the argument of an edit of the interface can be: names, or once `typed` holds a "=", values after it.
 */
Notes query_edit_words(Arena *arena, const View *view, EditKind kind, const char *typed);
/* The element types that callers most often ask for; ELEMENT_UNKNOWN after the last. */
ElementType usual_element(int index);

enum { EVERY_AXIS = -1 };

typedef struct {
    TensorId tensor;
    int axis; /* In ONNX's order, or EVERY_AXIS. */
} AxisChoice;

/* Reads "NAME" or "NAME[AXIS]". A real name wins over its reading as an axis. */
AxisChoice query_axis(Arena *arena, const Analysis *analysis, const char *text);
/* Why the tensor has no axis to explain, as in "x is a scalar"; NULL if it has one. `frame` may be NULL. */
const char *query_lack_of_axes(Arena *arena, const Analysis *analysis, const Frame *frame, TensorId tensor);

/* From the file that saving the state would write, to another model. */
Diff query_diff(Arena *arena, const State *state, ShapePolicy shapes, const Model *other,
                const Progress *progress);

/* Whether a file saved from this state would be rid of it. */
bool finding_is_cured(const State *state, const Finding *finding);
/* The edit to propose, or NULL. Where only the user knows the type, it ends in TYPE_BLANK. */
const char *finding_remedy(Arena *arena, const State *state, const Finding *finding);
#define TYPE_BLANK "TYPE[DIMS]"

/* Reads "keep", "all" or "none". */
bool shape_policy_read(const char *word, ShapePolicy *shapes);

#endif
