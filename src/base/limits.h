/* Every limit of the program. Each stands far above what real models need. */
#ifndef ONNXED_BASE_LIMITS_H
#define ONNXED_BASE_LIMITS_H

enum {
    /* Subgraphs inside subgraphs, and types inside types. A deeper file is refused. */
    LIMIT_NESTING = 64,
    /* Axes of one tensor. A file or edit with more is refused; a node that would make more is a finding. */
    LIMIT_RANK = 64,
    /* Terms in the sum that is one dim. A longer one becomes unknown. */
    LIMIT_DIM_TERMS = 128,
    /* Numbers, names and operators in one dim, written out. A larger one becomes unknown. */
    LIMIT_DIM_WEIGHT = 2048,
    /* Brackets inside brackets in a dim's name. A deeper one is taken as a plain name. */
    LIMIT_DIM_DEPTH = 32,
    /* Elements of a tensor whose values inference follows. */
    LIMIT_KNOWN_VALUES = 256,
    /* The q of a resize by p/q whose result is written as an expression. With a larger one it is unknown. */
    LIMIT_SCALE_DENOMINATOR = 128,
    /* Calls and subgraphs open at once during inference. A deeper call is a finding. */
    LIMIT_CALL_DEPTH = 128,
    /* Nodes inferred beyond one visit to each, in function calls and turns of loops. More is a finding. */
    LIMIT_EXPANSION = 2000000,
    /* Collections inside collections in a YAML file. A deeper file is refused. */
    LIMIT_YAML_DEPTH = 16,
    /* Bytes in a YAML file, with its aliases written out. A larger file is refused. */
    LIMIT_YAML_BYTES = 1 << 24,
};

/* The largest message that any protobuf reader accepts. A larger save is refused. */
#define LIMIT_FILE_BYTES 2147483647

#endif
