/*
 * Padding that is heavier at the end, or empty, and just completes the last window is how exporters write
 * "same" or "up to a multiple" for one size. It may also be meant for every size, so the user is asked.
 */
#ifndef ONNXED_REPAIR_PADDING_H
#define ONNXED_REPAIR_PADDING_H

#include "repair/padding_form.h"

/* Offers each formula that gives this padding at the old size, and the padding as it is. */
void ask_about_padding(Visit *visit, const Padding *padding, Fix fix);

#endif
