/*
 * The state of the search for repairs. The search is one inference of a copy of the graph, with the changed
 * axes as symbols (repair/changes.h). Where a node holds an old size, a repair patches it on the spot, the
 * node is inferred again, and the search goes on with the repaired graph.
 *
 * A repair changes only its own node, and adds *helpers* just before it: a Tile for an operand, the nodes
 * that compute a new target. So a repair that the user does not want is undone by putting the old node back.
 */
#ifndef ONNXED_REPAIR_SEARCH_H
#define ONNXED_REPAIR_SEARCH_H

#include "infer/engine.h"
#include "repair/budgets.h"
#include "repair/changes.h"
#include "repair/fix.h"
#include "rewrite/sizes.h"

/* Where the user stands on a node whose readings give other shapes. */
typedef enum {
    STANCE_NONE,
    STANCE_OPEN,     /* The later nodes follow its first reading for now. */
    STANCE_ANSWERED, /* No later node may change it. */
} Stance;

typedef struct {
    bool visited; /* In this run of its graph. */
    Stance stance;
    NodeId helped;       /* For a helper, the node before which it stands. */
    NodeId last_helper;  /* Or 0, which is never a helper's id. */
    NodeId older_helper; /* For a helper, the one of the same node that was added before it; or 0. */
} NodeNotes;

typedef VECTOR(const Dim *) Dims;

enum { MOST_REDUCED_AXES = 3 };

/* That values were summed, averaged or searched along changed axes, which they no longer have. */
typedef struct {
    const Dim *count; /* The product of `axes`. */
    int axis_count;
    const Dim *axes[MOST_REDUCED_AXES];
    bool is_total; /* They are plain sums, which nothing has scaled since. */
    int64_t fixed; /* The product of the fixed sizes of what was reduced. */
    Size indexed;  /* If the values are positions, as from ArgMax: the axis that they point into. Else no dim.
                    */
} Reduction;

typedef struct {
    bool from_inputs; /* Its values depend on an input's values, not merely on its shape. */
    bool counts;      /* Its values come from a count along a changed axis, so they can tell samples apart. */
    bool repeated;  /* Some of its values come from a constant that a repair has repeated for each sample. */
    bool undecided; /* It comes from a node whose question is open, and whose readings give other shapes. */
    bool has_fixed_rows; /* A constant that may be some rows of a table of positions went into its values. */
    bool is_table;       /* A repair has made it from the formula of `old_table`. */
    int16_t rank;
    TensorId old_table;
    const Size *labels;                    /* Or NULL; see label_sizes. */
    const Reduction *reduction;            /* Or NULL. */
    const struct Coordinates *coordinates; /* Or NULL. */
    const Dim *totalled; /* Or NULL: the changed axis along which its values are a running total. */
} TensorNotes;

typedef struct {
    bool is_node;
    int32_t id;
    NodeNotes node;
    TensorNotes tensor;
} OldNotes;

/* What a trial ran into. That decides how much its failure proves. */
typedef enum {
    HINDRANCE_OTHER,  /* Nothing, or sizes that disagree. */
    HINDRANCE_TIE,    /* What a new export would redo, so the candidate may still be the truth. */
    HINDRANCE_FLOATS, /* What is broadcast to the data: a weight, or a table whose formula is not known. */
    HINDRANCE_WEIGHT, /* Any other weight, or an input's size, which no export would change. */
} Hindrance;

/* What counts against a candidate: first its faults, and between equals how unusual its outputs are. */
typedef struct {
    int faults, penalty;
    int conditions; /* Pairs of sizes that agree only at multiples of a stride. */
    bool guessed; /* The bounds of a later Slice were guessed, and the faults after it may be that guess's. */
    int sure_faults; /* Those before it. */
    Hindrance first_fault;
    NodeId tried;    /* The node that the candidate is for. */
    bool overruled;  /* A later node has changed that node again, to get the size that it needs. */
    bool any_length; /* The candidate is there to let any length run, so needing a multiple is a fault. */
} Score;

/*
 * Nodes often have to change together, as two Slices whose results are added do. A trial that fails after it
 * has guessed at another node with the same operator is run again, with the same kind of candidate for both.
 */
typedef struct {
    const char *op_type, *kind; /* Of the outermost trial; `kind` is NULL if its candidate has none. */
    bool guessed, follows;
} JointTrial;

/* One value of an output that is a constant, or the size of its first axis. */
typedef struct {
    const char *name;
    int64_t number;
    bool is_first_axis;
} ConstantOutput;

typedef struct Search Search;

struct Search {
    Arena *arena;
    Arena *scratch; /* Emptied after each node of the main graph. */
    const View
        *declared; /* The graph as it was before any repair. Its edges are the ones that are followed. */
    View *view;
    Changes *changes;
    Engine *engine;
    DimPool *pool;
    SizeSupply supply;
    Outcome *outcome;
    const Map *answers; /* The key of a repair, to the reading that the user chose; 0 for "keep". */
    Map questions;      /* What has been asked, to the first node that it was asked of. */
    /* Checks and repairs one node. It is repair/walk.c's; trials and revisits call it in turn. */
    void (*visit)(Search *search, NodeId node, bool may_look_ahead);

    const int *turns; /* See node_turns. */
    bool *dead;       /* By scope: it never runs. */
    VECTOR(NodeNotes) nodes;
    VECTOR(TensorNotes) tensors;
    NodeId first_new; /* The nodes from here on have been added, but not yet noted as helpers. */
    int open_checkpoints;
    VECTOR(OldNotes) old_notes;

    int trials;  /* Open now, one inside the other. During a trial nothing is reported. */
    Score score; /* Of the innermost trial so far. */
    JointTrial joint;
    int64_t trial_budget, revisit_budget;
    int nested_sources;
    bool met_undecided;     /* The node under visit, or one in its trials, has read such a tensor. */
    bool matched_undecided; /* It holds a number that was a size of the result of an open question. */
    bool has_same_padding;  /* Some layer with strides has more padding at its end. */
    bool lost;              /* A changed axis has gone where shapes are not known. */
    VECTOR(ConstantOutput) constant_outputs; /* Until they have been asked about. */

    struct FactorOrders *factor_orders; /* Each of these is private to the file that defines it. */
    struct EarlierSizes *earlier_sizes;
    struct ChoiceCache *choice_cache;
    struct Joins *joins;
    struct FittedTables *fitted_tables;
    struct KnownGroupings *known_groupings;
};

/* One node as it is being looked at. */
typedef struct {
    Search *search;
    Site site;
    bool may_look_ahead; /* False when it is visited again, since the nodes after it have been visited too. */
    bool rewritten;      /* A repair has changed what it computes at the new sizes. */
    bool inferred;       /* In this visit. */
    bool conflict;       /* When it was last inferred, its rule failed, or else required these: */
    VECTOR(Requirement) requirements;
} Visit;

Visit visit_of(Search *search, NodeId node);
/* Of the first node that reads the first result; or the node itself, if none does. */
Visit visit_of_reader(const Visit *visit);
/* Only the helpers that the node has from earlier visits, so that its operands are known. */
void infer_helpers(Search *search, NodeId node);
/* Infers the node as it now stands, after its helpers. */
void infer_node(Visit *visit);
/* Whether an operand's shape, or a size among its values, depends on a changed axis. */
bool is_reached(const Visit *visit);
/* Whether no repair has changed the node so far. */
bool is_as_declared(const Visit *visit);
/* A size that this node makes. */
Size made_size(const Visit *visit, const Dim *dim);
Shape shape_with(const Visit *visit, Shape shape, int axis, Size size);
/*
 * Gives the tensor's axes the origins of these sizes wherever the dims agree, now and whenever it is inferred
 * again. That is how a size gets an order of factors (repair/factor_order.h). A size without a dim is left
 * out.
 */
void label_sizes(Search *search, TensorId tensor, Shape labels);

NodeNotes node_notes(Search *search, NodeId node);
TensorNotes tensor_notes(Search *search, TensorId tensor);
void set_tensor_notes(Search *search, TensorId tensor, TensorNotes notes);
void set_visited(Search *search, NodeId node, bool visited);
void set_stance(Search *search, NodeId node, Stance stance);
/* The model's own node that a helper serves; any other node is its own owner. */
NodeId owner_of(Search *search, NodeId node);

/* The graph, its facts and the notes, to come back to. They nest. */
typedef struct {
    PatchCheckpoint patch;
    EngineCheckpoint engine;
    int old_notes;
    NodeId first_new;
} Checkpoint;

Checkpoint search_checkpoint(Search *search);
/* Each closes the latest checkpoint: one takes back all that was done since, and the other keeps it. */
void search_rollback(Search *search, Checkpoint checkpoint);
void search_commit(Search *search);

#endif
