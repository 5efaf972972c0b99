/* How dims, types, names and places are written, the same in every pane. */
#ifndef ONNXED_UI_PRESENT_H
#define ONNXED_UI_PRESENT_H

#include "analyze/initials.h"
#include "dim/quantity.h"
#include "ui/editor.h"

/* "1,200". */
const char *grouped(Arena *arena, int64_t count);
/* "1.2k". */
const char *amount_text(Arena *arena, double amount);
const char *quantity_text(Arena *arena, const Quantity *quantity);
/* "f32", or "?". */
const char *element_text(ElementType element);
/* At most `limit` elements of a constant from `first` on, as text. NULL, with the cause, if unreadable. */
const char *const *data_texts(Arena *arena, const Model *model, const Data *data, int64_t first, int limit,
                              Error *error);

/* The axis, in ONNX's order, that is shown at that position; and the other way round. */
int shown_axis(const Editor *editor, int rank, int position);

/* "f32 [N, 3, ?]". Dims that differ from those of `old`, which may be NULL, stand out. */
void present_fact(const Editor *editor, Line *line, const Fact *fact, const Fact *old);
void present_sizes(const Editor *editor, Line *line, const int64_t *dims, int rank, Ink style);
/* Its fact, with a few known values and what a run, a mark or an assertion adds. */
void present_tensor(const Editor *editor, Line *line, TensorId tensor);
/* The same with the inputs' dims by their initials, unless those are NULL. */
void present_tensor_briefly(const Editor *editor, Line *line, TensorId tensor, Initials *initials);
/* "  was [1, 3]", if the edits changed it. */
void present_was(const Editor *editor, Line *line, TensorId tensor);
/* " = [1, 256]", if the constant is small. */
void present_values(const Editor *editor, Line *line, const Data *data);
/* "Conv", "input", "output" or "weight". */
const char *place_role(const Editor *editor, Place place);
/* That with its name. */
void present_place(const Editor *editor, Line *line, Place place);
/* "✗" or "!". */
void present_severity(Line *line, Severity severity);
/* A key and what it does: "r repair". */
void present_key(Editor *editor, Line *line, Action action, const char *what);

/* The name in exactly `width` columns. If it has to be cut, what it shares with `neighbour` goes first. */
void present_name(Line *line, Ink style, const char *name, const char *neighbour, int width);

#endif
