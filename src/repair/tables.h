/* An operand that is a table for the old sizes is made anew from its formula (table/fit.h). */
#ifndef ONNXED_REPAIR_TABLES_H
#define ONNXED_REPAIR_TABLES_H

#include "repair/choose.h"
#include "table/fit.h"

typedef struct {
    int operand;
    Shape shape; /* What it should have. */
    NodeId demand;
    bool is_weight;    /* The node sums over it, so only a sure formula tells it from what was learned. */
    bool before_rest;  /* The other repairs have not been tried yet, so leave them what they can do. */
    bool past_numbers; /* On the way to `demand`, nodes apply numbers to it that no formula has explained. */
    const char *doubt; /* Or NULL: why even a sure formula is a question. */
} WantedTable;

/* Patches the node, infers it and reports the fix or the question; or returns false and leaves it as it is.
 */
bool repair_table(Visit *visit, WantedTable wanted);
/* The same, or else for a table further back from which the operand is computed. */
bool repair_table_or_source(Visit *visit, WantedTable wanted);

/* For a candidate of another repair: gives the operand that shape, if one formula is sure. NULL if not. */
const char *replace_table(Visit *visit, int operand, Shape shape);
/* "its table NAME [3, 12] ..." */
Fix table_fix(const Visit *visit, int operand, const Dim *size);

#endif
