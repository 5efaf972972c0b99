/* Keeping the recorded shapes behind operators with no rule, where the edits leave them true. */
#ifndef ONNXED_DOCUMENT_KEEP_VALUE_INFO_H
#define ONNXED_DOCUMENT_KEEP_VALUE_INFO_H

#include "edit/edit.h"

/*
 * A ValueInfo that is written in the inputs' names holds for every size of them. So if the edits only gave
 * those names sizes or other names, the same everywhere, each such ValueInfo is asserted with these put in.
 */
void keep_value_info(View *view, Notes *notes);

#endif
