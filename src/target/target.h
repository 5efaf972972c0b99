/* What a consumer of models accepts, as a profile in YAML, and how a model measures up. Texts are raw. */
#ifndef ONNXED_TARGET_TARGET_H
#define ONNXED_TARGET_TARGET_H

#include "infer/analysis.h"

typedef struct Target Target;

/* "ai.onnx" for the empty domain. */
const char *domain_title(const char *domain);
/* The built-in profiles' names in order, then NULL. */
const char *target_builtin_name(int index);
bool target_is_builtin(const char *name);
/* A built-in name, or else a file. Needs no guard. NULL, with the cause, if it is neither or is invalid. */
const Target *target_load(Arena *arena, const char *name_or_path, Error *error);

/* "tensorrt", and "TensorRT". */
const char *target_name(const Target *target);
const char *target_title(const Target *target);

/* The functions below run under a guard. */

/* Adds a FINDING_TARGET for each broken rule, with a remedy where an edit would satisfy it. */
void target_check(const Target *target, Analysis *analysis, const Progress *progress);
/* A sentence for a clean result: "Not checked for TensorRT: operators, element types." */
const char *target_unchecked(Arena *arena, const Target *target);

typedef struct {
    const char *line; /* What the consumer needs to be told, quoted in its own language; NULL if nothing. */
    const char *note; /* What in the line is only an example, or why there is no line; or NULL. */
} Usage;

Usage target_usage(Arena *arena, const Target *target, const Analysis *analysis);

#endif
