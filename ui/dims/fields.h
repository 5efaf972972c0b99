/* The dim editor's state, shared by its typing and its advice. */
#ifndef ONNXED_UI_DIMS_FIELDS_H
#define ONNXED_UI_DIMS_FIELDS_H

#include "solve/solve.h"
#include "ui/editor.h"

typedef struct {
    const char *text;
    DeclaredDim dim;         /* What the text means; unknown while it has a problem. */
    const char *problem;     /* Why the text is no dim, or NULL. */
    DeclaredDim recalled[3]; /* The last dim of each kind, for going round the kinds. */
} Field;

struct DimEditor {
    Arena *arena;
    Ids inputs;
    PaneId old_focus;
    VECTOR(Field) fields; /* In the order shown. */
    bool has_rank;        /* False for an undeclared input until it gets an axis. */
    int current;
    bool selected; /* Typing replaces the current field. */

    bool preview_due, solution_due;
    Arena *solution_arena;
    State *basis;             /* With the fields as they were, but the current one set free; or NULL. */
    const Solution *solution; /* Of that; or NULL. */
    Nearest nearest;          /* To `checked_size`, in that solution. */
    int64_t checked_size;
    int needed_rank; /* If the input is undeclared and the graph forces one; else UNKNOWN_RANK. */
};

void field_set(DimEditor *dims, Field *field, DeclaredDim dim);
Field *field_insert(DimEditor *dims, int position);

/* The edits that the fields stand for, in the scratch arena; none if they say what is declared. */
Edits fields_edits(Editor *editor, const DimEditor *dims);

/* advice.c */

/* Solves unless that is done, and finds the sizes nearest to the current field's. */
void advice_prepare(Editor *editor, const Progress *progress);
/* Call it when the cursor moves to another field, or the fields around it change. */
void advice_forget(DimEditor *dims);
void advice_draw(Editor *editor, Line *line);
/* Puts what the graph forces into the fields. */
void advice_take(Editor *editor);
/* The nearest size beyond `size`, in that direction, that no known requirement rules out; or NO_SIZE. */
int64_t advice_step(Editor *editor, int64_t size, int direction);

#endif
