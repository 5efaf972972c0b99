/*
 * Choosing among the ways to repair a node. If several survive their trials, the user is asked, and they are
 * the question's *readings*.
 */
#ifndef ONNXED_REPAIR_CHOOSE_H
#define ONNXED_REPAIR_CHOOSE_H

#include "repair/question.h"
#include "repair/trial.h"

/* Applies the best candidate, or the user's, and reports the fix. False if none could be written. */
bool choose_repair(Visit *visit, Fix fix, Candidates candidates);
/*
 * Asks whether the list stays as it is or gets the `changed` entries. Unless the fix has a doubt, the nodes
 * after it may decide.
 */
bool choose_list_or_keep(Visit *visit, Fix fix, List list, const Dim *const *changed, const char *words);

#endif
