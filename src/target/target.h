/* What a consumer of models accepts, as a profile in YAML, and how a model measures up. Texts are raw. */
#ifndef ONNXED_TARGET_TARGET_H
#define ONNXED_TARGET_TARGET_H

#include "infer/analysis.h"

typedef struct Target Target;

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
/* The highest IR version that it reads, if the model states a higher one but needs none; else 0. */
int64_t target_lower_ir_version(Arena *arena, const Target *target, const View *view);
/* A sentence for a clean result: "Not checked for TensorRT: operators, element types." */
const char *target_unchecked(Arena *arena, const Target *target);

typedef struct {
    const char *line; /* What the consumer needs to be told, quoted in its own language; NULL if nothing. */
    const char *note; /* What in the line is only an example, or why there is no line; or NULL. */
    bool is_file;     /* `line` is the text of a file, with a newline between its lines. */
} Usage;

Usage target_usage(Arena *arena, const Target *target, const Analysis *analysis);

/* ---- TensorRT's optimisation profile: the least, the usual and the greatest sizes. ---- */

enum { PROFILE_POINTS = 3 };

/* By input, as view_inputs lists them, and by axis. */
typedef const int64_t *const *ProfileSizes;

typedef struct {
    ProfileSizes sizes[PROFILE_POINTS]; /* A shape tensor has its values here. */
    ProfileSizes given; /* The least values that the user gave each shape tensor. NULL without any range. */
} SizeProfile;

bool target_takes_ranges(const Target *target);
/* By input: whether its values decide sizes in the main graph, which makes it a shape tensor. */
const bool *find_shape_tensors(Arena *arena, const Analysis *analysis);
/* How many values such an input has. */
int shape_tensor_length(const Analysis *analysis, TensorId input);
/*
 * Infers again with each shape tensor's values as its dims: fixed where `values` has them, and else dynamic.
 * `values` may be NULL. Returns `analysis` itself if there is no shape tensor.
 */
const Analysis *infer_values_as_dims(Arena *arena, const Analysis *analysis, const bool *is_shape_tensor,
                                     ProfileSizes values);
/* Sizes that the graph allows, for one of the three points; NULL if none were found. */
ProfileSizes target_profile_sizes(Arena *arena, const Analysis *analysis, int point);
/* trtexec's flags for that profile. */
Usage target_usage_for(Arena *arena, const Analysis *analysis, const SizeProfile *profile);

#endif
