/*
 * The graph store. A Model never changes after loading; read its graphs through a View (graph/view.h),
 * which applies the edits.
 *
 * Nodes, tensors and scopes of the main graph, of subgraphs and of functions share three arrays, and
 * refer to each other by index. Strings are never NULL unless a comment says so, and are raw (base/escape.h).
 */
#ifndef ONNXED_GRAPH_MODEL_H
#define ONNXED_GRAPH_MODEL_H

#include <string.h>

#include "base/map.h"
#include "dim/dim.h"
#include "graph/type.h"

typedef int32_t NodeId;
typedef int32_t TensorId;
typedef int32_t ScopeId;

enum { NO_ID = -1, MAIN_SCOPE = 0 };

/* Where a message's body lies in the file; {0, 0} for what an edit made. */
typedef struct {
    uint32_t offset, length;
} Span;

typedef enum { DATA_IN_FILE, DATA_EXTERNAL, DATA_IN_MEMORY, DATA_SPARSE } DataPlace;

/*
 * What a repair worked a list of integers out from, one dim for each; NULL for all that the file holds. With
 * x[0] set to 4, a new target [4, 16] has the formulas [x[0], 16]. Only the search for repairs reads them.
 */
typedef const Dim *const *Formulas;

/* A constant tensor, whose elements stay where they lie. file/data.h reads them. */
typedef struct Data {
    DataPlace place;
    ElementType element;
    int rank;
    const int64_t *dims;
    int64_t count;          /* Of elements; -1 if a dim is negative or the product overflows. */
    Span span;              /* The TensorProto or SparseTensorProto. */
    const char *location;   /* External: the path as written. */
    int64_t offset, length; /* External: length is -1 if not given. In memory: length of `bytes`. */
    const uint8_t *bytes;   /* In memory: laid out as raw_data is. */
    const struct Data *values, *indices; /* Sparse. */
    Formulas formulas;
    Formulas shape_formulas; /* The same for the dims of a table that a repair has made. */
} Data;

/* The numbers are the format's. */
typedef enum {
    ATTRIBUTE_UNKNOWN,
    ATTRIBUTE_FLOAT,
    ATTRIBUTE_INT,
    ATTRIBUTE_STRING,
    ATTRIBUTE_TENSOR,
    ATTRIBUTE_GRAPH,
    ATTRIBUTE_FLOATS,
    ATTRIBUTE_INTS,
    ATTRIBUTE_STRINGS,
    ATTRIBUTE_TENSORS,
    ATTRIBUTE_GRAPHS,
    ATTRIBUTE_SPARSE_TENSOR,
    ATTRIBUTE_SPARSE_TENSORS,
    ATTRIBUTE_TYPE,
    ATTRIBUTE_TYPES
} AttributeKind;

/* A single value is a list of one. The array that `kind` names holds `count` items; the others are NULL. */
typedef struct {
    const char *name;
    const char *reference; /* In a function, the caller's attribute that this one stands for; else NULL. */
    AttributeKind kind;    /* Deduced where an old file leaves it out. */
    int count;
    const int64_t *ints;
    const float *floats;
    const char *const *strings;
    const Data *tensors; /* Sparse ones too. */
    const ScopeId *graphs;
    const Type *types;
    Span span;
    Formulas formulas;
} Attribute;

typedef struct {
    const char *name;
    const char *op_type, *domain; /* The domain "ai.onnx" is "". The loader shares equal strings. */
    ScopeId scope;
    ScopeId function; /* The local function that it calls, or NO_ID. */
    int input_count, output_count, attribute_count;
    bool removed;      /* By an edit. */
    bool keeps_shapes; /* An edit added or changed it, but what the file records of its results holds. */
    const TensorId *inputs, *outputs; /* NO_ID is an omitted operand. */
    const Attribute *attributes;
    Span span;
} Node;

typedef struct {
    const char *name;
    ScopeId scope;
    int slot;             /* Dense among the tensors under one root scope. */
    NodeId producer;      /* Or NO_ID. */
    bool is_input : 1;    /* Listed among its scope's inputs; so may an initializer be. */
    bool is_output : 1;   /* Listed among the outputs of some scope. */
    bool undefined : 1;   /* Used, but nothing makes it. */
    bool asserted : 1;    /* The user declared it, though it is no input. */
    bool removed : 1;     /* By an edit. */
    const Data *data;     /* An initializer's, or NULL. */
    const Type *declared; /* As an input, else as an output or in value_info; or NULL. */
    const Type *original; /* NULL, unless an edit made it an input: see view_original_type. */
} Tensor;

/* A ValueInfoProto: one entry of a graph's inputs, outputs or value_info, as the file has it. */
typedef struct {
    const char *name;
    TensorId tensor;  /* NO_ID only in value_info, where no tensor has that name. */
    const Type *type; /* Or NULL. */
    Span span;
} ValueInfo;

typedef struct {
    int count;
    const ValueInfo *items;
} ValueInfos;

typedef struct {
    int count;
    const int32_t *items;
} Ids;

typedef struct {
    const char *domain;
    int64_t version;
} Opset;

typedef struct {
    int count;
    const Opset *items;
} Opsets;

typedef enum { SCOPE_MAIN, SCOPE_SUBGRAPH, SCOPE_FUNCTION } ScopeKind;

/* The main graph, a subgraph or a local function. The first and the last are roots. */
typedef struct {
    ScopeKind kind;
    ScopeId parent; /* NO_ID for a root. */
    ScopeId root;
    NodeId owner;          /* The node that holds a subgraph, else NO_ID. */
    const char *attribute; /* The owner's attribute that holds it, else "". */
    const char *name;
    ValueInfos inputs, outputs, value_info;
    Ids initializers;
    Ids nodes; /* In the file's order. */
    Ids order; /* Producers first, also of what subgraphs use; the nodes of a cycle come last. */
    Map names; /* The file's tensors that this scope itself defines. */
    Span span;
    bool removed; /* By an edit. */

    /* Roots only. */
    int slot_count;
    Opsets opsets; /* A model that imports none has opset 1. */

    /* Functions only. */
    const char *domain, *overload;
    int default_count;
    const Attribute *defaults;
} Scope;

typedef enum {
    FLAW_UNDEFINED, /* `node`, or with NO_ID an output of `scope`, uses `tensor`, which nothing makes. */
    FLAW_CYCLE,     /* `node` depends on itself. One for each cycle. */
    FLAW_REDEFINED, /* `node`, or with NO_ID an input or initializer, defines the name again, differently. */
    FLAW_REPEATED_CONSTANT,  /* A constant follows one of its name. As in ONNX Runtime, all uses get the last.
                              */
    FLAW_UNSORTED,           /* `node` stands before the producer of `tensor`. One for each scope. */
    FLAW_STRAY_VALUE_INFO,   /* value_info describes `name`, which is no tensor. */
    FLAW_BAD_DATA,           /* The payload of a constant (`tensor`, or in `node`) does not fit its dims. */
    FLAW_REPEATED_NODE_NAME, /* `node` has the name of an earlier one of its graph. */
    FLAW_NO_OPSET,           /* The model imports none, and is too recent for that to mean opset 1. */
} FlawKind;

/* Something against the standard that the loader met. Inference makes findings of them. */
typedef struct {
    FlawKind kind;
    ScopeId scope;
    NodeId node;
    TensorId tensor;
    const char *name;
    bool differs; /* A repeated constant has another value than the one before. */
} Flaw;

typedef struct {
    const char *key, *value;
} Property;

/* IR 3 asks for opset imports, but its first exporters wrote none. */
enum { LAST_IR_WITHOUT_OPSETS = 3 };

typedef struct Source Source;

typedef struct {
    Arena *arena;
    Source *source;   /* The open file, which only src/file looks into. */
    const char *path; /* As given. */
    const uint8_t *bytes;
    size_t size;

    int64_t ir_version, model_version;
    bool imports_opsets;
    const char *producer, *producer_version, *domain, *doc;
    VECTOR(Property) metadata;
    bool metadata_edited, ir_version_edited; /* Only in a view's copy of the model: see graph/patch.h. */

    VECTOR(Node) nodes;
    VECTOR(Tensor) tensors;
    VECTOR(Scope) scopes;
    VECTOR(Flaw) flaws;
} Model;

/* NULL if absent. */
const Attribute *node_attribute(const Node *node, const char *name);
/* Whether it is this operator of the default domain. */
static inline bool node_is(const Node *node, const char *op_type)
{
    return node->op_type[0] == op_type[0] && !node->domain[0] && node->function == NO_ID &&
           strcmp(node->op_type, op_type) == 0;
}

/* Whether it has subgraphs, or calls a local function. */
bool node_runs_graphs(const Node *node);
/* "ai.onnx" for the empty domain. */
const char *domain_title(const char *domain);
/* 0 if the domain is not imported. */
int64_t opsets_version(Opsets opsets, const char *domain);

#endif
