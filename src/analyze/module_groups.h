#ifndef ONNXED_ANALYZE_MODULE_GROUPS_H
#define ONNXED_ANALYZE_MODULE_GROUPS_H

#include "analyze/modules.h"

/*
 * Adds the modules that no name tells of: layers that repeat, and the blocks and stages of a graph whose
 * nodes have no paths. `of_node` is changed to match, and the modules get new numbers.
 */
void add_module_groups(Arena *arena, Modules *modules, int *of_node, const View *view, const uint8_t *roles);

#endif
