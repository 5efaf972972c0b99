/* Finding and loading ONNX Runtime's library, both under a guard. */
#ifndef ONNXED_RUN_LIBRARY_H
#define ONNXED_RUN_LIBRARY_H

#include "base/guard.h"

/* In the order of the search. */
typedef enum {
    LIBRARY_FROM_VARIABLE,
    LIBRARY_FROM_CONFIGURE,
    LIBRARY_FROM_PYTHON,
    LIBRARY_FROM_SYSTEM
} LibrarySource;

typedef struct {
    LibrarySource source;
    const char *path;        /* For the system's, NULL until it is loaded. */
    const char *python_note; /* For the system's: why Python had none. */
} RuntimeLibrary;

/*
 * Takes the first of: ONNXED_ONNXRUNTIME, a library in `folder` (which may be ""), that of the Python on
 * PATH, and the system's. It loads nothing, so the first and the last may turn out not to exist.
 */
RuntimeLibrary library_find(Arena *arena, const char *folder, const Progress *progress);
/* Sets `path` to the file that was loaded. Leaves the guard unless it offers the API of run/api.h. */
const struct OrtApiBase *library_load(Arena *arena, RuntimeLibrary *library);
/* "from the Python on PATH". */
const char *library_source_text(LibrarySource source);

#endif
