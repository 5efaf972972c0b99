/* Noticing that an input's new declaration was meant as a cast or a layout. */
#ifndef ONNXED_DOCUMENT_HINTS_H
#define ONNXED_DOCUMENT_HINTS_H

#include "rewrite/adapter.h"

/* Gives that cause and its remedy to the first conflict that follows from it. Runs under a guard. */
void add_hints(Analysis *analysis, Endpoints inputs, const Progress *progress);

#endif
