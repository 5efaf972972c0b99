/* Writing a table for the sizes that are now declared: a constant if they are numbers, else a few nodes. */
#ifndef ONNXED_TABLE_WRITE_H
#define ONNXED_TABLE_WRITE_H

#include "rewrite/sizes.h"
#include "table/fit.h"

/* A larger table is computed by nodes, also where its sizes are numbers. */
enum { MOST_TABLE_ELEMENTS = 1 << 24 };

/* NULL unless all its sizes are numbers here, and its type holds its values. */
const Data *table_as_constant(const SizeBuilder *sizes, const Table *table, const TableFormula *formula);
/* NO_ID if it cannot be computed at this place and opset. What was added by then is unused. */
TensorId build_table(const SizeBuilder *sizes, const char *name, const Table *table,
                     const TableFormula *formula);

#endif
