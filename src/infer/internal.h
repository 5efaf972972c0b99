/* What the engine's files share. Rules use infer/op.h instead. */
#ifndef ONNXED_INFER_INTERNAL_H
#define ONNXED_INFER_INTERNAL_H

#include "base/limits.h"
#include "infer/engine.h"

/* Stands in a function's frame for an input that the call leaves out. */
extern const Fact OMITTED_FACT;

/* signature.c */
const Signature *signature_parse(Arena *arena, const char *text);
/* Checks the node's arity and element types, and gives its outputs theirs. */
void signature_apply(Op *op, const Signature *signature);
/* Of two operands whose element types are known. */
void require_equal_types(Op *op, int first, int second);

/* conformance.c */
/* Returns false if a newer opset gives the node types that its rule was not written for. */
bool conformance_check_inputs(Op *op, const Binding *binding);
void conformance_check_outputs(Op *op, const Binding *binding);

/* engine.c */
/* engine_fact for an operand of the running node, with a short way through the main graph. */
static inline const Fact *engine_operand(Engine *engine, TensorId id)
{
    const Fact *fact = frame_direct_fact(engine->frame, id);
    return fact ? fact : engine_fact(engine, id);
}

void engine_run_scope(Engine *engine, ScopeId scope);

/* call.c */
Frame *engine_open_frame(Engine *engine, ScopeId root, NodeId call);
void run_function(Op *op);
void run_unknown_operator(Op *op);

/* sources.c: facts that no rule makes. */
Size engine_source_size(Engine *engine, OriginKind kind, TensorId tensor, int index, const Dim *dim);
Fact engine_constant_fact(Engine *engine, TensorId tensor, const Data *data);
/* `kind` is ORIGIN_INPUT or ORIGIN_VALUE_INFO. Names mean what they do among the inputs. */
Fact engine_declared_fact(Engine *engine, TensorId tensor, const Type *type, OriginKind kind);
void engine_declare_inputs(Engine *engine);

/* The size at that Size.index of `tensor`, after `hops` more nodes. */
static inline Size size_relabelled(const Size *size, TensorId tensor, int index, int hops)
{
    int passed = size->hops + (size->tensor == NO_ID ? 0 : hops);
    return (Size){size->dim, size->origin, tensor, index, passed < UINT16_MAX ? passed : UINT16_MAX};
}

/* Gives the fact new sizes, which say that they are part of `tensor` and have passed `hops` more nodes. */
void engine_relabel(Engine *engine, Fact *fact, TensorId tensor, int hops);
const Size *engine_relabel_sizes(Engine *engine, const Size *sizes, int count, TensorId tensor, bool elements,
                                 int hops);

/* lower_bounds.c */
/* Notes that the latest requirement implies a <= b. */
void engine_add_lower_bound(Engine *engine, const Dim *a, const Dim *b);
/* Whether what has been required so far shows that a + gap <= b. */
bool engine_bounds_prove(Engine *engine, const Dim *a, const Dim *b, int64_t gap);
/* Drops each minimum and maximum that the lower bounds decide: with H >= 4, min(H, 2) becomes 2. */
const Dim *engine_simplify_dim(Engine *engine, const Dim *dim);
/* Keeps only the first `count` requirements, and the lower bounds that they gave. */
void engine_drop_requirements(Engine *engine, int count);

/* reuse.c */
/* The fact of a tensor of the main graph in InferOptions.earlier, if that had the same tensor; else NULL. */
const Fact *engine_earlier_fact(const Engine *engine, TensorId tensor);
/* Whether the node and its operands' facts are the same as in InferOptions.earlier. */
bool engine_node_is_unchanged(Engine *engine, NodeId node);
/* The earlier fact if it says the same, so that the nodes after it count as unchanged; else `fact`. */
const Fact *engine_reuse_if_same(const Engine *engine, TensorId tensor, const Fact *fact);

/* value_info.c */
/* Only an edit asserts, so without one the tensor need not be fetched. */
static inline bool engine_is_asserted(const Engine *engine, TensorId tensor)
{
    return engine->view->patch && view_tensor(engine->view, tensor)->asserted;
}

/* Fills in what the user asserts of a node's output. */
void engine_assert(Engine *engine, TensorId tensor, Fact *fact);
/*
 * Notes in `sound_scopes` whether a subgraph that has just run declares only its own tensors, and all of them
 * rightly. The checks after inference skip such a scope, whose facts have by then left the processor's cache.
 */
void engine_check_subgraph(Engine *engine, ScopeId scope);

static inline bool engine_scope_is_sound(const Engine *engine, ScopeId scope)
{
    return scope < engine->sound_scopes.count && engine->sound_scopes.items[scope];
}

void engine_check_value_info(Engine *engine);

/* survey.c: the findings that need no inference. */
void engine_report_flaws(Engine *engine);
void engine_report_gaps(Engine *engine);

/* standard.c: what the standard asks of the model as a whole. */
void engine_report_nonconformance(Engine *engine);
/* Whether that has something to say about the operator. It learns of one only from nodes whose rule runs. */
bool binding_is_remarkable(const Binding *binding);

/* merge.c */
void merge_findings(Analysis *analysis);

/* message.c */
/* Reports that two sizes conflict, and ends the rule; `fallback` stands in for a missing `because`. */
_Noreturn void op_fail_sizes(Op *op, const char *fallback, Size a, Size b);

/* The same as a warning, for a fault that a runtime does not notice. */
void op_warn_sizes(Op *op, const char *fallback, Size a, Size b);

/* op_sizes.c */
/* Keeps the assumptions since `before` from marking all that the rule does next. Says whether there were any.
 */
bool op_absorb_assumptions(Op *op, int64_t before);

/* A bare number that a rule picked after an assumption is marked as assumed. */
Size size_as_decided(Op *op, Size size);
/* The size as simple as what has been required so far makes it. */
Size size_simplified(Op *op, Size size);

#endif
