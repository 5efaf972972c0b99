/*
 * The repairs of particular operators. repair/walk.c has the table that calls them. Each is given a node that
 * has just been inferred, and returns whether it has dealt with it: by a repair, a question or a refusal.
 * Only repair_reshape comes before the inference, and reads nothing of the result.
 */
#ifndef ONNXED_REPAIR_REPAIRS_H
#define ONNXED_REPAIR_REPAIRS_H

#include "repair/search.h"

bool repair_reshape(Visit *visit);            /* regrouping.c */
bool repair_flatten(Visit *visit);            /* regrouping.c */
bool repair_squeeze(Visit *visit);            /* regrouping.c */
bool repair_unsqueeze(Visit *visit);          /* regrouping.c */
bool repair_first_sample(Visit *visit);       /* regrouping.c */
bool repair_indices(Visit *visit);            /* indexing.c */
bool repair_slice(Visit *visit);              /* slice.c */
bool repair_split(Visit *visit);              /* split.c */
bool repair_expand(Visit *visit);             /* expand.c */
bool repair_resize(Visit *visit);             /* resize.c */
bool repair_whole_window(Visit *visit);       /* window.c */
bool repair_uneven_padding(Visit *visit);     /* padding.c */
bool repair_adaptive_pool(Visit *visit);      /* window.c */
bool ask_about_long_kernel(Visit *visit);     /* window.c */
bool ask_about_output_padding(Visit *visit);  /* window.c */
bool ask_about_cached_position(Visit *visit); /* cache.c */
bool ask_about_fixed_total(Visit *visit);     /* filling.c */
bool ask_about_joined_padding(Visit *visit);  /* filling.c */
bool ask_about_wide_padding(Visit *visit);    /* filling.c */
bool repair_diagonal(Visit *visit);           /* triangle.c */
bool repair_top_k(Visit *visit);              /* top_k.c */
bool refuse_region_images(Visit *visit);      /* refusals.c */
bool refuse_sample_groups(Visit *visit);      /* refusals.c */
bool repair_gemm(Visit *visit);               /* gemm.c */
bool refuse_total_length(Visit *visit);       /* refusals.c */

/* Whether an attribute gives some layer with strides more padding at its end. padding.c */
bool has_uneven_padding(const View *view);

#endif
