/*
 * The input axes whose size is no longer what the graph was built for. While repairs are sought each is a
 * symbol, also where the user gave a number, so that every dim shows whether and how it depends on them.
 *
 * If x[2] was 32 and is now 48, a feature map's height may be x[2]//4: its old value is 8 and its new one 12.
 */
#ifndef ONNXED_REPAIR_CHANGES_H
#define ONNXED_REPAIR_CHANGES_H

#include "analyze/batch_axis.h"
#include "infer/analysis.h"

typedef struct {
    TensorId input;
    int axis;
    int64_t old;     /* The size that the file declared, or that its graph pins. */
    DeclaredDim now; /* Its meaning. */
    bool edited;     /* Else the file itself names a dim that its graph pins. */
    bool batch;      /* An axis of independent samples, until a node is seen to combine them. */
    bool stuck;      /* Something that no repair can change holds it to its old size. */
    bool windowed;   /* A window slides along it, so it is never empty. */
    bool divided;    /* A Reshape cuts it into patches, so that odd sizes may not run. */
    bool doubted; /* It looked like a batch, and the user has been told that its samples are not independent.
                   */
    int64_t per_sample;          /* See BatchAxis; 0 unless --batch chose this axis. */
    const Dim *symbol, *new_dim; /* NULL for an axis that is a multiple of the batch. */
} Change;

typedef struct {
    const Dim *old, *now;
} OldAndNew;

typedef struct {
    Arena *arena;
    const View *view;
    DimPool *pool; /* Of the inference under way. */
    VECTOR(Change) list;
    Map by_axis, groups;
    VECTOR(int) by_symbol;    /* By a symbol's id: its place in `list`, from 1; or 0. */
    VECTOR(OldAndNew) values; /* By the dims' ids; filled in as they are asked for. */
} Changes;

/* `pinned` is an analysis of the unedited model, or NULL. `batch` holds the axes that --batch chose, if any.
 */
Changes *changes_find(Arena *arena, View *view, const Analysis *pinned, BatchAxes batch,
                      const InferOptions *options);
/* A fresh copy without the pinned axes that stayed stuck, or NULL if there were none. */
Changes *changes_without_stuck(const Changes *changes);
/* For InferOptions.input_dim. */
const Dim *changes_input_dim(Changes *changes, DimPool *pool, TensorId input, int axis, const Dim *declared);

/* The dim with the changed axes at their old sizes, and as they are declared now. */
const Dim *dim_old(Changes *changes, const Dim *dim);
const Dim *dim_new(Changes *changes, const Dim *dim);
/* Whether it depends on a changed axis. */
bool dim_varies(Changes *changes, const Dim *dim);
/* Whether it is no longer what it was. One that varies may still be, as W//8 is after 32 became 33. */
bool dim_is_resized(Changes *changes, const Dim *dim);
bool shape_varies(Changes *changes, Shape shape);
/* One change that the dim depends on, a batch if there is one; or NULL. */
Change *change_in(Changes *changes, const Dim *dim);
bool dim_holds_batch(Changes *changes, const Dim *dim);
/* Whether some change is in both. */
bool dims_share_change(Changes *changes, const Dim *a, const Dim *b);

#endif
