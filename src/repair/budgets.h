/*
 * How far the search for repairs looks. These bound its time, and keep it linear in the size of the model.
 * Running out never makes a guess: fewer candidates are ruled out, so the user is asked or the edit is
 * refused.
 */
#ifndef ONNXED_REPAIR_BUDGETS_H
#define ONNXED_REPAIR_BUDGETS_H

#include <stdint.h>

enum {
    /* Trials together may infer this many nodes for each of the model's, and so many besides. So may
       revisits. */
    BUDGET_PER_NODE = 4,
    BUDGET_BESIDES = 100000,
    /* A trial follows a candidate through so many nodes whose shape varies: about one transformer layer. */
    TRIAL_VARYING_NODES = 48,
    /* A resized mask may go through a whole position encoding before it meets the map that it has to fit. */
    RESIZE_TRIAL_VARYING_NODES = 192,
    /* The same for a choice that comes up during a trial. Trials nest no deeper than that. */
    INNER_TRIAL_VARYING_NODES = 16,
    TRIAL_DEPTH = 2,
    /* Nodes of any kind that one trial follows, and nodes on other branches that it infers for their
       operands. */
    TRIAL_NODES = 400,
    TRIAL_OTHER_NODES = 400,
    /* Two nodes share one trial if the graphs after them are alike for so many steps. */
    ALIKE_STEPS = 32,
    /* Ways to spread a Reshape's factors over its target that are considered. */
    MOST_RESHAPE_CANDIDATES = 8,
    /* Earlier sizes that one number is matched against, and matches that are offered. */
    MOST_EARLIER_SIZES = 512,
    MOST_MATCHES = 3,
    /* Heights, widths and lengths that a number in the arithmetic is compared with. */
    MOST_EARLIER_LENGTHS = 64,
    /* Nodes between a pool and the Resize that undoes it, or between a column of numbers and its use as
       indices. */
    MOST_NODES_BETWEEN = 8,
    /* Nodes between a pinned size and the constant that made it, and such searches within one another. */
    MOST_STEPS_BACK = 128,
    MOST_NESTED_SOURCES = 4,
    /* Nodes that are inferred again after one earlier node has changed. */
    MOST_REVISITS = 2048,
    /* Sizes that are unpinned at one node. */
    MOST_PINS = 256,
    /* Nodes after a Squeeze that are looked at to see whether they take one more axis. */
    MOST_NODES_OF_ANY_RANK = 32,
    /* Nodes that read one position each, after which a loop counts as unrolled however long the axis was. */
    MOST_SIBLINGS = 32,
    /* Outputs of a Split whose parts are worked out again. */
    MOST_SPLIT_PARTS = 64,
    /* Elements of a constant that are read to see whether it repeats or counts. */
    MOST_CONSTANT_ELEMENTS = 1 << 24,
    /* Nodes that compute one table from constants, and the elements of all their tensors. */
    MOST_TABLE_NODES = 256,
    MOST_EVALUATED_ELEMENTS = 1 << 27,
    /* Levels that are joined in one axis of a table. */
    MOST_TABLE_LEVELS = 16,
};

#endif
