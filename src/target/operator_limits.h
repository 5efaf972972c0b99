/* What a consumer asks of single operators: the items of a rule `operator_limits`. For the files of this
 * folder. */
#ifndef ONNXED_TARGET_OPERATOR_LIMITS_H
#define ONNXED_TARGET_OPERATOR_LIMITS_H

#include "infer/meaning.h"
#include "target/profile.h"

typedef enum { PART_OPERAND, PART_OUTPUT, PART_ATTRIBUTE } PartKind;

/* The part of a node that a limit is on. */
typedef struct {
    PartKind kind;
    const char *name; /* As the operator's schema has it; or NULL, and then `index` counts. */
    int64_t index;
} Part;

/* Each test that is not empty or false has to hold. */
typedef struct {
    Demand types, ranks; /* Of the kinds DEMAND_TYPES and DEMAND_RANKS. */
    bool absent, constant, fixed;
    Notes values; /* As written: words or numbers. */
    Bounds range;
    bool has_range;
    int64_t most_values; /* How many it may hold; 0 for any number. */
    bool unless_folded;  /* None of the tests applies to a node that works on constants and sizes. */
} PartTests;

/* One part of one operator. An item that lists several of either gives a limit for each pair. */
struct OperatorLimit {
    const char *domain, *op_type;
    Part part;
    const PartTests *tests;
};

/* ---- operator_limits_read.c ---- */

/* Adds one item of the rule to the demand. */
void read_operator_limit(Arena *arena, const Tree *item, Demand *demand);

/* ---- operator_limits.c ---- */

/* How a node breaks a limit. */
typedef struct {
    int limit;          /* Its place in Demand.limits, or NO_LIMIT if the node breaks none. */
    const char *has;    /* "antialias = 1" */
    const char *wanted; /* "0 there" */
} Breach;

enum { NO_LIMIT = -1 };

/* The first of the demand's limits that the node breaks. What inference does not know breaks none. */
Breach find_breach(Audit *audit, const Demand *demand, const Site *site);
/* Gives a finding for each limit that is broken, at the first node that breaks it. */
void audit_operator_limits(Audit *audit, const Demand *demand);

#endif
