/* The table that generate.py writes. Only schema.c reads it. */
#ifndef ONNXED_SCHEMA_TABLE_H
#define ONNXED_SCHEMA_TABLE_H

#include "schema/schema.h"

/* The flags of a row. Schema says what each means. */
enum { STANDARD = 1, RUNTIME = 2, REMOVED = 4, LENIENT = 8 };

/*
 * One version of one operator. The rows are sorted by domain, name and version.
 *
 *   inputs, outputs  "data:A axes:B?"    A name and a type variable. "?" is optional; "+" repeats with one
 *                                        type, and "*" with any of the variable's.
 *   attributes       "to:int! mode:string=edge|wrap"    "!" is required, and "=" lists what it may be.
 *   types            "3 5"               For the variables A, B and so on, places in SCHEMA_TYPES.
 *   kernels          "1 5|2 5"           The same for each of ONNX Runtime's CPU kernels.
 *   gaps             "19:1 0|22:2 0"     From each opset on, the types that the operator's expansion lacks.
 *                                        Left out if there are none.
 */
typedef struct {
    const char *domain, *name;
    int since, expands_from;
    unsigned flags;
    const char *inputs, *outputs, *attributes, *types, *kernels, *gaps;
} SchemaRow;

extern const SchemaRow SCHEMA_ROWS[];
extern const int SCHEMA_ROW_COUNT;
extern const Types SCHEMA_TYPES[];
/* Each domain with its latest opset. Ends with a NULL domain. */
extern const Opset SCHEMA_DOMAINS[];

#endif
