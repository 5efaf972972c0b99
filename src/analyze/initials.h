/* Short names for the inputs' dims, where shapes would not fit: "[b, 32, (h+7)//8, (w+7)//8]". */
#ifndef ONNXED_ANALYZE_INITIALS_H
#define ONNXED_ANALYZE_INITIALS_H

#include "infer/analysis.h"

typedef struct Initials Initials;

/* NULL if no name can be shortened, or a legend could not hold them all. */
Initials *initials_of(Arena *arena, const Analysis *analysis);
/* "b=batch psl=past_sequence_length". It is ASCII, and needs no escaping. */
const char *initials_legend(const Initials *initials);
/* With NULL, they are dim_print and shape_print. */
void initials_print_dim(Text *out, Initials *initials, const Dim *dim);
void initials_print_shape(Text *out, Initials *initials, Shape shape);

#endif
