/* The varying sizes that tensors have had so far. A number in a node is often the old value of one of them.
 */
#ifndef ONNXED_REPAIR_EARLIER_SIZES_H
#define ONNXED_REPAIR_EARLIER_SIZES_H

#include "repair/search.h"

typedef struct {
    int count;
    const Dim *dims[MOST_MATCHES];
} Matches;

void remember_sizes(Search *search, Shape shape);
/* The first distinct sizes so far that are no batch. */
Dims earlier_lengths(const Search *search);
/*
 * The latest sizes that were `old`, are now something else, and have to do with the varying dim `like`.
 * Unless `axis` is -1, only those on that axis of a tensor of that rank count.
 */
Matches match_earlier_sizes(Search *search, const Dim *old, const Dim *like, int axis, int rank);

/* The shape is the result of an open question, so what matches its old sizes depends on the answer. */
void mark_undecided(Search *search, Shape shape);

#endif
