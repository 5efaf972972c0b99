/* Keeping track of what each tensor's values are computed from: the fields of TensorNotes. */
#ifndef ONNXED_REPAIR_LINEAGE_H
#define ONNXED_REPAIR_LINEAGE_H

#include "repair/search.h"

/* Before a node with subgraphs or a call is inferred. */
void pass_lineage_into_graphs(const Visit *visit);
/* After any node is inferred. */
void pass_lineage_to_results(const Visit *visit);

#endif
