/* Example sizes for the input axes that are no numbers, so that costs are numbers. It runs under a guard. */
#ifndef ONNXED_ANALYZE_COST_SIZES_H
#define ONNXED_ANALYZE_COST_SIZES_H

#include "infer/analysis.h"

typedef struct {
    const char *name; /* A named dim, or for an unknown one its place: "x[0]". */
    int64_t size;
} ExampleSize;

typedef VECTOR(ExampleSize) ExampleSizes;

/* Adds those of a text such as "batch=8 sequence=512"; a name that is there already gets the new size. */
void example_sizes_read(Arena *arena, const Analysis *analysis, const char *text, ExampleSizes *chosen);
/* What example_sizes_read reads. */
const char *example_sizes_text(Arena *arena, ExampleSizes sizes);

/*
 * Infers at the chosen sizes, with typical ones that suit them for the other dims. `used` gets them all.
 * Chosen names that the model does not have are ignored. If no dim is open, the result is `analysis` itself.
 */
const Analysis *infer_at_examples(Arena *arena, const Analysis *analysis, ExampleSizes chosen,
                                  ExampleSizes *used, const Progress *progress);

#endif
