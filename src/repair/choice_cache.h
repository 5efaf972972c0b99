/* Layers repeat, so one trial serves every node with the same operands and the same graph after it. */
#ifndef ONNXED_REPAIR_CHOICE_CACHE_H
#define ONNXED_REPAIR_CHOICE_CACHE_H

#include "repair/search.h"

typedef struct {
    int index;
    const char *text;
} CachedChoice;

/* A hash of all that a trial at this node would depend on. */
uint64_t choice_key(const Visit *visit);
/* NULL if there is none. */
const CachedChoice *find_cached_choice(const Search *search, uint64_t key);
void cache_choice(Search *search, uint64_t key, CachedChoice choice);

#endif
