#ifndef ONNXED_ANALYZE_ARCHITECTURE_H
#define ONNXED_ANALYZE_ARCHITECTURE_H

#include "analyze/listing.h"

/*
 * By module, whether to fold it so that the listing shows the network's architecture in about so many
 * entries. `open` is the listing with nothing folded.
 */
bool *fold_to_fit(Arena *arena, const Listing *open, const Modules *modules, int entries);

#endif
