/* Replacing a dim's name in the declarations, also inside names that are expressions. Under a guard. */
#ifndef ONNXED_DOCUMENT_NAMES_H
#define ONNXED_DOCUMENT_NAMES_H

#include "dim/dim.h"
#include "edit/edit.h"

typedef struct {
    const char *old;
    DeclaredDim dim;
} Renamed;

/* A name is read as an expression if `lookup` knows all its terms. */
const Dim *declared_dim_value(DimPool *pool, DeclaredDim dim,
                              const Dim *(*lookup)(void *context, const char *name), void *context);
/* As a declaration holds it. */
DeclaredDim declared_dim_of(Arena *arena, const Dim *dim);

/* Where each name stands in a view's declarations, so that an edit costs only what it changes. */
typedef struct Names Names;

/* In the view's arena. */
Names *names_create(View *view);
/* Call it after declaring a tensor anew. */
void names_note(Names *names, TensorId id);

/* Everywhere in the inputs and in what the user asserted. A placeholder for `old` means each unknown dim. */
void names_replace(Names *names, Renamed renamed);
/*
 * After axes with those names became those dims: for each name that no input has any more, the expressions
 * that hold it are updated, so that "past + seq" stays true. A name that became several dims becomes unknown.
 */
void names_follow(Names *names, const Renamed *renamed, int count, Notes *notes);

#endif
