/*
 * The input axes whose size is no longer what the graph was built for. While repairs are sought each is a
 * symbol, also where the user gave a number, so that a dim shows whether and how it depends on them.
 */
#ifndef ONNXED_EDIT_REPAIR_CHANGES_H
#define ONNXED_EDIT_REPAIR_CHANGES_H

#include "infer/analysis.h"

typedef struct {
    TensorId input;
    int axis;
    int64_t old;     /* The size that the file declared, or that its graph pins. */
    DeclaredDim now; /* Its meaning. */
    bool edited;     /* Else the file itself names a dim that its graph pins. */
    bool batch;      /* Taken for an axis of independent samples, until the graph shows otherwise. */
    bool tied;       /* Something that no repair can change holds it to its old size. */
    const Dim *symbol, *now_dim;
} Change;

typedef struct {
    const Dim *dim;
    TensorId tensor;
    int axis;
} Place;

typedef struct {
    const Dim *old, *now;
} Translation;

typedef struct {
    Arena *arena;
    const View *view;
    DimPool *pool; /* Of the inference under way. */
    VECTOR(Change) list;
    Map by_place, by_symbol, groups;
    VECTOR(Place) inputs; /* Where each symbol stands alone in an input. */
    Map input_by_symbol;
    VECTOR(Translation) translations; /* By the dims' ids. */
} Changes;

/* `pinned` is an analysis of the unedited model, or NULL; `batch` says that the user named the batch. */
Changes *changes_find(Arena *arena, const View *view, const Analysis *pinned, bool batch);
/* A fresh copy without the pinned axes that stayed tied, or NULL if there were none. */
Changes *changes_without_tied(const Changes *changes);
/* For InferOptions.input_dim. */
const Dim *changes_input_dim(Changes *changes, DimPool *pool, TensorId input, int axis, const Dim *declared);

/* The dim with the changed axes at their old sizes, and as they are declared now. */
const Dim *dim_before(Changes *changes, const Dim *dim);
const Dim *dim_now(Changes *changes, const Dim *dim);
bool dim_varies(Changes *changes, const Dim *dim);
bool shape_varies(Changes *changes, Shape shape);
/* One change that the dim depends on, a batch if there is one; or NULL. */
Change *change_in(Changes *changes, const Dim *dim);
bool dim_holds_batch(Changes *changes, const Dim *dim);
/* Whether some change is in both. */
bool dims_share_change(Changes *changes, const Dim *a, const Dim *b);
/* The input axis that is this symbol, or NULL. */
const Place *changes_input_of(const Changes *changes, const Dim *symbol);

#endif
