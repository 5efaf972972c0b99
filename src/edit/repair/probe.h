/*
 * The search for repairs: one inference with the changed axes as symbols, steered node by node. Where a
 * node holds an old size, the search notes a Fix, gives the outputs the shapes that they would then have,
 * and goes on. The graph itself is not touched.
 */
#ifndef ONNXED_EDIT_REPAIR_PROBE_H
#define ONNXED_EDIT_REPAIR_PROBE_H

#include "edit/edit.h"
#include "edit/repair/fix.h"
#include "infer/engine.h"

/* One part of an axis that a Reshape made of several. */
typedef struct {
    const Dim *dim; /* NULL for a part that does not vary. */
    int64_t old;
} Factor;

/* Outermost first. */
typedef VECTOR(Factor) Factors;

/* A varying size that some tensor has had. */
typedef struct {
    const Dim *dim;
    int axis, rank;
} Seen;

/* What a tensor's values are computed from. */
typedef struct {
    bool from_inputs; /* The values of an input, not merely its shape. */
    bool counts;      /* A count along a changed axis, so that they can tell the samples apart. */
} Lineage;

typedef struct {
    TensorId tensor;
    const Fact *fact;
} OldFact;

/* A constant as one node is to get it, for when that node is visited again. */
typedef struct Loan {
    TensorId tensor;
    const Fact *fact;
    bool counts;
    const struct Loan *earlier;
} Loan;

typedef struct {
    NodeId node;
    const Loan *loans;
} OldLoans;

typedef struct {
    Arena *arena;
    const View *view;
    Changes *changes;
    Engine *engine;
    DimPool *pool;
    Map choices; /* The key of a repair, to the reading that the user chose. */
    Fixes fixes;
    Notes notes;
    Findings warnings; /* Their messages are in `arena`. */

    VECTOR(Factors) layouts;
    Map layout_of; /* An origin, to its place in `layouts`. */
    VECTOR(Seen) seen;
    Map seen_keys;
    bool *dead;         /* By scope: it never runs. */
    int *positions;     /* By node: its place in its graph's order. */
    int nested_sources; /* Changes of a source that are being followed, one inside the other. */
    int64_t revisits;   /* Nodes that may still be visited again. */
    const Loan **loans; /* By node. */
    Lineage *lineage;   /* By tensor. */
    bool lost;          /* A changed axis has gone where shapes are not known. */

    int trials;     /* Readings that are being tried, one inside the other. */
    int faults;     /* Met so far; a trial counts the difference. */
    int blemishes;  /* The same for what is only unexpected. */
    int64_t budget; /* Nodes that trials may still run. */
    VECTOR(OldFact) undo;
    VECTOR(OldLoans) undo_loans;
    Map precedents; /* A situation, to the reading that went through there without a fault. */
} Probe;

/* One node as it is being looked at. */
typedef struct {
    Probe *probe;
    NodeId id;
    const Node *node;
    Ids order; /* With `position`, what comes next; empty where there is no looking ahead. */
    int position;
    bool conflict;
    VECTOR(Requirement) requirements;
} Visit;

/* One way to understand a node. Without steps it leaves the node as it is. */
typedef struct {
    const char *text;
    Steps steps;
    Shape *outputs;
    bool sure; /* If it is the first that works, there is no need to ask. */
} Reading;

typedef VECTOR(Reading) Readings;

/* Runs under a guard. Of the edits, only the choices of readings count. */
Probe *probe_run(Arena *arena, const View *view, Changes *changes, const Edit *edits, int count,
                 const Progress *progress);
/* What names the node's repair in an edit. */
const char *repair_key(Arena *arena, const View *view, NodeId node);

/* probe.c */
void probe_step(Probe *probe, NodeId id, Ids order, int position);
/* Runs the node's rule as it stands, and fills in `conflict` and `requirements`. */
void visit_run(Visit *visit);
void probe_set_fact(Probe *probe, TensorId tensor, const Fact *fact);
/* Keeps the type; the sizes keep their origins. */
void probe_set_shape(Probe *probe, TensorId tensor, Shape shape);

/* choose.c */
/* Takes the one reading that works further on, and notes `fix` with its steps, or with the choice to make. */
void choose_reading(Visit *visit, Fix fix, Readings readings);

/* visit.c */
Visit visit_of(Probe *probe, NodeId id);
const Fact *operand_fact(const Visit *visit, int index);
Shape operand_shape(const Visit *visit, int index);
Shape output_shape(const Visit *visit, int index);
int64_t visit_int(const Visit *visit, const char *name, int64_t fallback);
/* A list of integers that is the attribute if the node has it, and else the operand. `name` may be NULL. */
typedef struct {
    const char *attribute; /* NULL for an operand. */
    int operand;
    int count; /* -1 if absent or not known. */
    const Dim **entries;
} List;
List visit_list(const Visit *visit, const char *name, int operand);
/* An axis as a position, or -1. */
int position_of(int64_t axis, int rank);
/* A size that this node makes. */
Size made_size(const Visit *visit, const Dim *dim);
Shape shape_with(const Visit *visit, Shape shape, int axis, Size size);
/* Entries as they can be written at this node. False if they cannot be computed there. */
bool encode_sizes(const Visit *visit, int count, const Dim *const *entries, Sizes *sizes);
/* The step that changes the list's entries to those of `changed` that are not NULL, and the list as text. */
bool encode_list(const Visit *visit, List list, const Dim *const *changed, Reading *reading);
Step integer_step(Probe *probe, const char *attribute, int64_t value);
const char *list_text(const Visit *visit, int count, const Dim *const *entries);
const char *shape_text(const Visit *visit, Shape shape);
/* A fix of this node whose `part`, written `before`, holds the old size of what `dim` depends on. */
Fix fix_for(const Visit *visit, const Dim *dim, const char *part, const char *before);
void add_fix(Probe *probe, Fix fix);
void add_obstacle(Probe *probe, Fix fix, const char *obstacle);
/* The latest varying sizes that were `old`, are now something else, and go with the varying `like`. */
int seen_sizes(const Probe *probe, const Dim *old, const Dim *like, int axis, int rank, const Dim **found,
               int most);

/* layout.c */
/* The dim at the old sizes, with a stand-in for names that did not change; -1 if there is none. */
int64_t old_number(Probe *probe, const Dim *dim);
Factors layout_of(Probe *probe, Size size);
void layout_set(Probe *probe, Size size, Factors factors);
/* The old product of what lies outside, and inside, the batch within the axis. False if that is not known. */
bool batch_position(Probe *probe, Size size, int64_t *outer, int64_t *inner);

/* These return whether they have dealt with the node. */
bool follow_regrouping(Visit *visit);
bool follow_resize(Visit *visit);
bool follow_pool(Visit *visit);
bool follow_uneven_padding(Visit *visit);
bool follow_slice(Visit *visit);
bool follow_split(Visit *visit);
bool follow_expand(Visit *visit);
bool follow_indexing(Visit *visit);
bool follow_gemm(Visit *visit);
/* Adds what a kernel does not check, but the node means: that indices line up with their data. */
void add_implied_requirements(Visit *visit);
/* Frees the operands that hold the node to an old size, or says why not. */
void follow_ties(Visit *visit);
void follow_total_length(Visit *visit);
/* Sees whether the node keeps the samples of a batch apart. */
void follow_samples(Visit *visit);
void follow_broadcast_batch(Visit *visit);
void follow_outputs(const Visit *visit);

/* target.c: the target that turns `from` into `to`, with NULL where `old`, which may be NULL, is right. */
const Dim **target_entries(const Visit *visit, Shape from, Shape to, const List *old, bool may_copy);
/* stretch.c: frees the operand's axis by repeating it, and replaces its fact, which the caller restores. */
bool stretch_operand(Visit *visit, int operand, int axis, Size wanted, bool broadcasts, NodeId demand);
/* Whether the batch was 1 and leads in `wanted`, and the shape has none: it is then what one sample needs. */
bool is_one_sample(Probe *probe, Shape shape, Size wanted);
/* The operand becomes 0, 1, ... up to `wanted`, if it is a constant that counts along the axis. */
bool count_up_to(Visit *visit, int operand, int axis, const Dim *wanted, NodeId demand);
/* padding.c: if a Pad made the size `padded` to fit another, makes it fit `wanted`. */
bool pad_to_fit(Visit *visit, Size padded, Size wanted);
/* Visits the node again, with its loans. */
void revisit(Probe *probe, NodeId node);
/* revisit.c: what depends on the source's outputs, as far as the node now under visit. */
void revisit_after(Probe *probe, NodeId source, NodeId current);
/* source.c: gives the axis that size at the node that made it, if the size is a constant's there. */
bool free_at_source(Visit *visit, int operand, int axis, Size wanted);

#endif
