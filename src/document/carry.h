/* Keeping the recorded shapes behind operators with no rule, where the edits leave them true. */
#ifndef ONNXED_DOCUMENT_CARRY_H
#define ONNXED_DOCUMENT_CARRY_H

#include "edit/edit.h"

/*
 * A record that is written in the inputs' names holds for every size of them. So if the edits only gave
 * those names sizes or other names, the same everywhere, each such record is asserted with these put in.
 */
void carry_records(View *view, Notes *notes);

#endif
