/* A profile as read from YAML. For the files of this folder. */
#ifndef ONNXED_TARGET_PROFILE_H
#define ONNXED_TARGET_PROFILE_H

#include "base/yaml_tree.h"
#include "solve/example.h"
#include "target/target.h"

typedef struct {
    const char *name;
    const unsigned char *text;
    size_t size;
} Builtin;

/* Made by embed.sh from the files in profiles/. Ends with a NULL name. */
extern const Builtin BUILTIN_PROFILES[];

typedef enum {
    DEMAND_DECLARED,
    DEMAND_FIXED,
    DEMAND_FIXED_BUT_FIRST,
    DEMAND_DISTINCT,
    DEMAND_IDENTIFIERS,
    DEMAND_RANKS,
    DEMAND_MAX_RANK,
    DEMAND_MIN_SIZE,
    DEMAND_MAX_SIZE,
    DEMAND_REFUSED_SHAPES,
    DEMAND_IR_VERSION,
    DEMAND_OPSET,
    DEMAND_DOMAINS,
    DEMAND_OPERATORS,
    DEMAND_REFUSED_OPERATORS,
    DEMAND_TYPES,
    DEMAND_REFUSED_TYPES,
    DEMAND_KERNELS,
    DEMAND_BRANCHES,
    DEMAND_MEASURED,
    DEMAND_CONSTANT_TYPES,
    DEMAND_FUNCTIONS,
    DEMAND_OPERATOR_LIMITS,
} DemandKind;

/* In a refused shape. */
enum { PATTERN_DYNAMIC = -1, PATTERN_ANY = -2 };

typedef VECTOR(int64_t) Numbers;
typedef struct OperatorLimit OperatorLimit; /* See operator_limits.h. */

/* One rule of a profile. */
typedef struct {
    DemandKind kind;
    bool of_tensors; /* It holds for every tensor, not only for inputs. */
    bool verified;   /* If not, its findings say "may". */
    bool plugins;    /* An operator without a schema may be a plugin, and is only a warning. */
    bool falls_back; /* It is among Target.fallbacks. */
    Severity severity;
    const char *who;    /* Or NULL for the target. */
    const char *advice; /* Or NULL. */
    int64_t limit;      /* On a rank or a size. */
    Bounds versions;
    const char *domain;     /* An opset's. */
    Numbers numbers;        /* Ranks, or element types. */
    Map names;              /* Domains, or operators as "Name" and "domain.Name". */
    VECTOR(Numbers) shapes; /* Sizes and patterns. */
    VECTOR(OperatorLimit) limits;
} Demand;

typedef enum {
    USAGE_NONE,
    USAGE_TRTEXEC,
    USAGE_TVM,
    USAGE_MATLAB,
    USAGE_OPENVINO,
    USAGE_MXNET,
    USAGE_FLUX,
    USAGE_RELAX,
    USAGE_TRITON,
} UsageKind;

struct Target {
    const char *name, *title;
    UsageKind usage;
    VECTOR(Demand) demands;
    VECTOR(Demand) fallbacks; /* A node that breaks one of these runs on the CPU. */
};

/* One check of a model against a profile. */
typedef struct {
    const Target *target;
    Analysis *analysis;
    const Progress *progress;
    Arena *scratch;
    Ids inputs;
    const Solution *solution; /* NULL until first needed. */
    Examples *examples;       /* Made with the solution. */
    const char *usage;        /* NULL until first needed. */
    const bool *is_folded;    /* NULL until first needed. */
} Audit;

/* ---- profile.c ---- */

/* These fail at the tree's line. A count is a whole number that is not negative. */
int64_t profile_count(const Tree *tree, const char *what);
ElementType profile_type(const Tree *tree);

/* ---- audit.c ---- */

const Solution *audit_solution(Audit *audit);
/* By tensor, as folded_on_loading gives it. */
const bool *audit_folded(Audit *audit);
/*
 * Adds a finding that reads "`fact`; TITLE needs `need`: advice", with "may need" for a rule that is not
 * verified. The caller fills in its node, tensor and remedy.
 */
Finding *audit_report(Audit *audit, const Demand *demand, const char *fact, const char *need);

/* The same about `count` nodes, whose fact reads "Add first (and 2 more) `trouble`". */
Finding *audit_report_nodes(Audit *audit, const Demand *demand, NodeId first, int count, const char *trouble,
                            const char *need);
/* Whether the consumer meets the node as an operator: it is no call, nor in a function that is never called.
 */
bool audit_counts_node(const Audit *audit, NodeId id);
/* The target's first demand of that kind, or NULL. */
const Demand *target_demand(const Target *target, DemandKind kind);

/* ---- inputs.c, tensors.c, operators.c, nodes.c, kernels.c, fallback.c ---- */

void audit_nodes(Audit *audit);
void audit_fallbacks(Audit *audit);
void audit_kernels(Audit *audit, const Demand *demand);
void audit_inputs(Audit *audit);
/* For the demands that are on every tensor. */
void audit_tensors(Audit *audit);
/* Versions, domains and operators. */
void audit_operators(Audit *audit);
/* What the demand asks of a shape or type, for a message: "a rank of at most 5". */
const char *demand_need(Arena *arena, const Demand *demand);
bool demand_allows_rank(const Demand *demand, int rank);
bool demand_allows_size(const Demand *demand, int64_t size);
bool demand_allows_type(const Demand *demand, ElementType element);
/* Its rank, sizes and element type together. */
bool demand_allows_fact(const Demand *demand, const Fact *fact);
bool demand_allows_operator(const Demand *demand, Arena *arena, const Node *node);
/* The edit that gives an input or output a type which the demand allows, or NULL. */
const char *cast_remedy(Audit *audit, const Demand *demand, TensorId tensor);

/* ---- known_names.c ---- */

/* These give a name as nodes have it; they fail at the tree's line if it is misspelt. */
const char *profile_domain(const Tree *tree, const char *typed);
/* "Name" or "domain.Name". An unknown name does no harm among those allowed, but does among the `refused`. */
const char *profile_operator(Arena *arena, const Tree *tree, bool refused);

/* ---- usage.c, trtexec.c, triton.c ---- */

#define EXAMPLES_NOTE "The sizes of dynamic dims are examples that the graph allows."
#define NO_EXAMPLES_NOTE "No sizes were found that the graph allows: fix the dynamic dims with --input."

const char *unspeakable_name_note(Arena *arena, const char *name);
Usage trtexec_usage(Arena *arena, const Analysis *analysis, const Solution *solution, Examples *examples);
Usage triton_usage(Arena *arena, const Analysis *analysis);
Usage usage_from(Arena *arena, const Target *target, const Analysis *analysis, const Solution *solution,
                 Examples *examples);

#endif
