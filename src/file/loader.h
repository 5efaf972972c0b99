/*
 * What the parts of the loader share.
 *
 * protobuf-c copies every payload and recurses without limit. So the loader walks the levels that nest
 * (model, graph, node, attribute, type) itself, noting where each message lies, and hands protobuf-c one
 * message at a time, without the fields that are heavy or recursive. Names need no decoding, and are read
 * where they lie. Everything runs under a guard.
 */
#ifndef ONNXED_FILE_LOADER_H
#define ONNXED_FILE_LOADER_H

#include "base/limits.h"
#include "file/fields.h"
#include "file/source.h"
#include "file/wire.h"
#include "proto/onnx.pb-c.h"

typedef VECTOR(Span) Spans;

/* What one pass over a NodeProto finds. */
typedef struct {
    Span span, name, op_type, domain, overload;
    Spans inputs, outputs, attributes;
    MapKey last_output;
} NodeFields;

/* Where the parts of a graph or function lie. They may stand in any order. */
typedef struct {
    Spans nodes, inputs, outputs, value_info, dense, sparse;
    NodeFields scanned[2]; /* Of the node being loaded, and of the next. */
} Parts;

/* A name that was used before anything defined it. */
typedef struct {
    const char *name;
    TensorId *place; /* Where the answer goes. */
    ScopeId scope;
    NodeId node;        /* NO_ID for an output or a ValueInfo. */
    bool is_value_info; /* In value_info, where it need not be defined. */
} Use;

/* Short messages, decoded. It has an arena of its own, and starts afresh when it is full. */
typedef struct {
    Map places; /* By a message's type and bytes, a place in `messages`. */
    VECTOR(const void *) messages;
} MessageCache;

typedef struct {
    Model *model;
    Arena *arena; /* The model's. */
    /* Parts of it. A pass over the nodes, or over the ValueInfos, then reads memory that holds little else.
     */
    Arena *names, *infos, *operands;
    Arena *scratch; /* Lasts as long as the load. */
    Arena *message; /* Lasts until the next loader_decode. */
    Text buffer;
    Map strings; /* By its bytes, a place in `shared`. */
    VECTOR(const char *) shared;
    Map functions;    /* By FunctionKey, their scopes. */
    Map type_numbers; /* By its bytes, a place in `types`. */
    VECTOR(const Type *) types;
    MessageCache cache;
    VECTOR(Use) uses;
    bool escaped_names;      /* Some tensor's name is not its bytes. */
    size_t last_name_length; /* Of the tensor defined last. */
    VECTOR(ScopeId) unsorted;
    bool repeated_constants;
    int depth;                      /* Of the subgraph being loaded. */
    Parts parts[LIMIT_NESTING + 1]; /* By depth, so that many small subgraphs use the same memory. */
} Loader;

static inline ProtobufCBinaryData loader_bytes(const Loader *loader, Span span)
{
    return (ProtobufCBinaryData){span.length, loader->model->source->bytes + span.offset};
}

/* decode.c */

/* The message with only the `kept` fields; valid until the next call. */
const void *loader_decode(Loader *loader, const ProtobufCMessageDescriptor *descriptor, Span span,
                          FieldSet kept);
/* The same for tensors and attributes: without their payloads, most are one of a few short messages. */
const void *loader_decode_cached(Loader *loader, const ProtobufCMessageDescriptor *descriptor, Span span,
                                 FieldSet kept);
const char *loader_string(Loader *loader, ProtobufCBinaryData bytes);
/* The same pointer for equal strings. */
const char *loader_shared_string(Loader *loader, ProtobufCBinaryData bytes);
const char *loader_domain(Loader *loader, ProtobufCBinaryData bytes);
/* The bodies of all fields of that number. */
Spans loader_collect(Loader *loader, Span message, uint32_t number);
void loader_flaw(Loader *loader, Flaw flaw);

/* load_type.c */

/* NULL for a new span. */
const Type *load_type(Loader *loader, Span span);

/* load_data.c */

/* Both return whether the payload fits the dims. */
bool load_data(Loader *loader, Span span, Data *data);
bool load_sparse_data(Loader *loader, Span span, Data *data);
/* Of a TensorProto. A sparse tensor has the name of its values. */
Span loader_tensor_name(const Loader *loader, Span tensor);

/* load_node.c */

/* The shared strings that name a function. */
typedef struct {
    const char *domain, *name, *overload;
} FunctionKey;

/* Best called a node ahead of load_node: see names_expect. */
void scan_node(Loader *loader, ScopeId scope, Span span, NodeFields *fields);
NodeId load_node(Loader *loader, ScopeId scope, const NodeFields *fields);
/* Fills in an attribute that is zero. `owner` is NO_ID for a function's default. */
void load_attribute(Loader *loader, ScopeId scope, NodeId owner, Span span, Attribute *attribute);

/* load_scope.c */

/* Adds the scope, empty. A root has NO_ID for its parent. */
ScopeId loader_add_scope(Loader *loader, ScopeKind kind, ScopeId parent, Span span);
void load_graph(Loader *loader, ScopeId scope);
void load_function(Loader *loader, ScopeId scope);

/* names.c */

/* The name in that span, hashed. Its place in the scope's map is fetched meanwhile, so call this early. */
MapKey names_expect(const Loader *loader, ScopeId scope, Span span);
/* The tensor that the scope itself has defined under that name so far, or NO_ID. */
TensorId names_find(Loader *loader, ScopeId scope, MapKey name);
/* The same, but only if it is the tensor defined last, which is what most nodes read. It needs no hash. */
TensorId names_find_latest(const Loader *loader, ScopeId scope, Span name);
/* Adds a tensor, which from now on is what its name means. It may lack a `producer`, `data` or both. */
TensorId names_define(Loader *loader, ScopeId scope, MapKey name, NodeId producer, const Data *data);
/* Fills use->place, now or when the name is defined. Returns the name. */
const char *names_use(Loader *loader, MapKey name, const Use *use);
/* Settles the uses from `first` on, at the end of a scope. */
void names_close(Loader *loader, ScopeId scope, int first);
/* Once all is loaded: settles repeated constants, and sorts the scopes that need it. */
void names_finish(Loader *loader);

/* order.c */

/* Sorts a scope's nodes, and notes its cycles; with `as_written` also that the file has them out of order. */
void order_nodes(Loader *loader, ScopeId scope, bool as_written);

#endif
