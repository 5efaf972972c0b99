/* The table of operator rules. Each file in src/ops holds a family's rows. */
#ifndef ONNXED_INFER_RULE_H
#define ONNXED_INFER_RULE_H

#include "infer/meaning.h"
#include "infer/op.h"
#include "schema/schema.h"

/*
 * A signature gives the operands that the rule relies on and the outputs' types, which the engine checks and
 * sets before the rule runs: "T T T? > T". Inputs stand before the ">", outputs after it. Which types an
 * operator takes at each opset is in its schema.
 *
 *   T, U, V, W tensors, of the same type for each use of the letter
 *   i64, bool  a tensor of that type, by its short name
 *   index      a tensor of int32 or int64
 *   _          a tensor of any type; as an output, the rule sets the type
 *   *          anything, containers too; as an output, the rule sets all of it
 *
 * "?" after one makes it optional; "..." after the last lets it repeat, and "?..." lets it be absent too.
 */
typedef struct {
    const char *name;
    int since; /* The first opset that has the operator in this form. */
    const char *signature;
    void (*infer)(Op *op);
    const Meaning *meaning; /* NULL if nothing is known of it but its shapes. */
    int until;              /* The first opset that no longer has the operator, or 0. */
} Rule;

/* Rows of one operator stand together, oldest first; there are several only where the signature changed. */
typedef struct {
    const char *domain;
    const char *title; /* For the list of operators in the manual. */
    const Rule *rules;
    int count;
} RuleFamily;

#define RULE_FAMILY(variable, domain, title, rules) \
    const RuleFamily variable = {domain, title, rules, COUNT_OF(rules)}

/* All families; the list ends with NULL. */
const RuleFamily *const *rule_families(void);
/* The latest row that the opset has, or else the operator's first; NULL if it has none. */
const Rule *rule_find(const char *domain, const char *name, int64_t opset);

typedef struct Signature Signature;

/* A rule as looked up for one operator and root scope. */
typedef struct {
    const char *op_type, *domain;
    intptr_t root; /* As wide as the two before it: together they are a key. */
    int opset;
    const Rule *rule; /* Or NULL. */
    const Signature *signature;
    const Schema *schema; /* Or NULL. */
    bool is_too_new;      /* The opset is later than any that has schemas. */
    bool is_imported;     /* If its domain is not, ONNX Runtime takes the latest opset. */
} Binding;

/* The rules that have been looked up so far, since rule_find is slow. */
typedef struct Bindings {
    Map places; /* A binding's key, to its place in `list`. */
    VECTOR(const Binding *) list;
} Bindings;

Bindings *bindings_create(Arena *arena);
const Binding *binding_of(Bindings *bindings, const View *view, const Node *node);
/* Never NULL: for a call, or an operator without one, it says that all is unknown. */
const Meaning *meaning_of(Bindings *bindings, const View *view, const Node *node);

#endif
