/* Following a change along the edges of the graph. Nodes that it does not reach have no say in the outcome.
 */
#ifndef ONNXED_REPAIR_PROPAGATE_H
#define ONNXED_REPAIR_PROPAGATE_H

#include "repair/search.h"

/*
 * For a trial: visits the nodes after this one, ahead of their turn, until the budget for a trial is spent or
 * search->score has more than `most_faults`. The caller rolls all of it back.
 */
void look_ahead(Search *search, NodeId node, int most_faults);
/* Tries whether a later node will need another shape of the first result, and so get this node repaired. */
bool is_resized_for_later_node(Search *search, NodeId node);
/*
 * Adds to the earlier sizes those of the branches that the node's result will meet. An exporter may put such
 * a branch before the node or after it.
 */
void remember_other_branches(const Visit *visit);
/* After an earlier node has changed: visits again the nodes that were visited after it, until facts stop
 * changing. */
void revisit_from(Search *search, NodeId node, bool itself_too);

#endif
