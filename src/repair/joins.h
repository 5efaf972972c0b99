/* The parts of an axis that a Concat has made, such as the levels of a detector: 80*80, 40*40 and 20*20. */
#ifndef ONNXED_REPAIR_JOINS_H
#define ONNXED_REPAIR_JOINS_H

#include "repair/factor_order.h"

typedef VECTOR(Factors) Parts;

/* For each node that a changed axis reaches. */
void note_join(const Visit *visit);
/* A result that is one of the parts again, as the patches are without the class token, gets that part's
 * factors back. */
void recognise_parts(const Visit *visit);
/* In the order of the latest Concat that gave this size; none if there was none. */
Parts parts_of(const Search *search, const Dim *dim);

#endif
