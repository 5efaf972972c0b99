/* A node whose result gets an axis of an old size from a constant, and not from a changed axis. */
#ifndef ONNXED_REPAIR_SPREADING_H
#define ONNXED_REPAIR_SPREADING_H

#include "repair/search.h"

/* For any node that has just been inferred. It does not ask if a later node will have the size repaired. */
void ask_about_spreading(Visit *visit);

#endif
