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
    /* Folding computes tensors of up to so many elements, and so many in all; each takes 8 bytes meanwhile.
     */
    LIMIT_FOLDED_TENSOR_ELEMENTS = 1 << 20,
    LIMIT_FOLDED_ELEMENTS = 1 << 25,
    /* Its constants may grow a model by so many bytes, and by a tenth of its weights. */
    LIMIT_FOLD_GROWTH_BYTES = 1 << 16,
    LIMIT_FOLD_GROWTH_SHARE = 10,
    /* The q of a resize by p/q whose result is written as an expression. With a larger one it is unknown. */
    LIMIT_SCALE_DENOMINATOR = 128,
    /* Calls and subgraphs open at once during inference. A deeper call is a finding. */
    LIMIT_CALL_DEPTH = 128,
    /* Nodes inferred beyond one visit to each, in function calls and turns of loops. More is a finding. */
    LIMIT_EXPANSION = 2000000,
    /* Passes of the solver over its constraints. What would take more is not deduced. */
    LIMIT_SOLVE_SWEEPS = 32,
    /* Numbers, names and operators in a requirement that the solver uses. A larger one is left out. */
    LIMIT_SOLVE_WEIGHT = 384,
    /* Dims that the solver defines by dims that it defines in turn. Further equations stay as they are. */
    LIMIT_SOLVE_BINDINGS = 8,
    /* Nodes and tensors that the solver infers in trials, to find undeclared ranks. Then it says so. */
    LIMIT_SOLVE_TRIAL_WORK = 4000000,
    /* Numbers, names and operators that one search for example sizes evaluates. Then it has found none. */
    LIMIT_EXAMPLE_WORK = 20000000,
    /* The longest period in which the solver looks for the remainders that a size may leave. */
    LIMIT_SOLVE_PERIOD = 4096,
    /* Rows in the history of one size. Further steps are left out, and only their sources shown. */
    LIMIT_WHY_ROWS = 60,
    /* Elements of one input that `run` makes up, and of one .npy file. More is refused. */
    LIMIT_RUN_ELEMENTS = 1 << 28,
    /* Bytes in the header of a .npy file. A longer one is taken to be damaged. */
    LIMIT_NPY_HEADER_BYTES = 1 << 20,
    /* Elements that one number fills when an input is bound to it. A larger shape is refused. */
    LIMIT_BOUND_ELEMENTS = 1 << 26,
    /* Columns times rows of a drawing that is written as text. A larger one is refused. */
    LIMIT_DRAWING_CELLS = 1 << 26,
    /* Collections inside collections in a YAML file. A deeper file is refused. */
    LIMIT_YAML_DEPTH = 16,
    /* Bytes in a YAML file, with its aliases written out. A larger file is refused. */
    LIMIT_YAML_BYTES = 1 << 24,
};

/* The largest message that any protobuf reader accepts. A larger save is refused. */
#define LIMIT_FILE_BYTES 2147483647

#endif
