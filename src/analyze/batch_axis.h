/* Which axis of each input is the batch. */
#ifndef ONNXED_ANALYZE_BATCH_AXIS_H
#define ONNXED_ANALYZE_BATCH_AXIS_H

#include "infer/analysis.h"

typedef struct {
    TensorId input;
    int axis;
    int64_t
        per_sample; /* Positions for each sample: 33 in a state for a batch that holds 33 bands of each. */
} BatchAxis;

typedef VECTOR(BatchAxis) BatchAxes;

/* Fails if no input has one, or the signs disagree. The axes and the notes are in the view's arena. */
bool batch_find_axes(View *view, const InferOptions *options, BatchAxes *axes, Notes *notes, Error *error);

/* What the graph shows of one input. */
typedef struct {
    NodeId *batch_at;     /* By axis: a node that takes it as its batch, or NO_ID. */
    NodeId first_axis_at; /* A node that takes axis 0 as time, channels or space; or NO_ID. */
    NodeId steers;        /* A node that takes its values as a condition, a count or a shape; or NO_ID. */
} GraphSigns;

/* One for each of the inputs. */
const GraphSigns *batch_signs(Arena *arena, View *view, Ids inputs, const InferOptions *options);

#endif
