#ifndef ONNXED_REWRITE_BYPASS_H
#define ONNXED_REWRITE_BYPASS_H

#include "graph/view.h"

/*
 * Leads the graph around each Identity, and each Pad that adds nothing, and returns their number. The view
 * must be settled, and is swept afterwards by the caller. Functions are left as they are.
 */
int bypass_copies(View *view);

#endif
