/* Checking that the samples of a batch stay apart. A candidate that lets them meet is a wrong one. */
#ifndef ONNXED_REPAIR_BATCH_INDEPENDENCE_H
#define ONNXED_REPAIR_BATCH_INDEPENDENCE_H

#include "repair/search.h"

/* Looks at what the node does along each axis that holds a changed batch. */
void check_samples(Visit *visit);
/* Refuses a batch of 1 that is broadcast to another size. */
void check_broadcast_batch(Visit *visit);
/* Penalises an output of the model that does not have its samples in front, where a caller expects them. */
void check_outputs(const Visit *visit);

#endif
