#ifndef ONNXED_REPAIR_INDEX_TABLES_H
#define ONNXED_REPAIR_INDEX_TABLES_H

#include "repair/search.h"

/* `numbers` are the node's indices, into an axis of that size, whose old size is a number. */
bool repair_index_table(Visit *visit, const Dim *size, const int64_t *numbers);

#endif
