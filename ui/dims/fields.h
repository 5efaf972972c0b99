/* The dim editor's state, shared by its typing and its advice. */
#ifndef ONNXED_UI_DIMS_FIELDS_H
#define ONNXED_UI_DIMS_FIELDS_H

#include "solve/solve.h"
#include "ui/panes/panes.h"

typedef struct {
    const char *text;
    DeclaredDim dim;         /* What the text means; unknown while it has a problem. */
    const char *problem;     /* Why the text is no dim, or NULL. */
    DeclaredDim recalled[3]; /* The last dim of each kind, for going round the kinds. */
} Field;

/* The parts of the row, from left to right. */
typedef enum { PART_NAME, PART_TYPE, PART_AXES, PART_LAYOUT, PART_COUNT } RowPart;

struct DimEditor {
    Arena *arena;
    PortChoice ports;
    PaneId old_focus;
    VECTOR(Field) fields; /* In the order shown. */
    bool has_rank;        /* False for an undeclared input until it gets an axis. */
    int current;
    RowPart part;                  /* Where the cursor is; in PART_AXES, on the field `current`. */
    const char *words[PART_COUNT]; /* The texts of the other parts. */
    bool selected;                 /* Typing replaces the current field. */

    bool preview_due, solution_due;
    Arena *solution_arena;
    State *basis;             /* With the fields as they were, but the current one set free; or NULL. */
    const Solution *solution; /* Of that; or NULL. */
    TensorId solved;          /* The input there. */
    Nearest nearest;          /* To `checked_size`, in that solution. */
    int64_t checked_size;
    int needed_rank; /* If the input is undeclared and the graph forces one; else UNKNOWN_RANK. */
};

void field_set(DimEditor *dims, Field *field, DeclaredDim dim);
Field *field_insert(DimEditor *dims, int position);

/* The edits that the fields stand for, in the scratch arena; none if they say what is declared. */
Edits fields_edits(Editor *editor, const DimEditor *dims);

/* words.c: the name, the element type and the layout. */

void words_open(const Editor *editor, DimEditor *dims);
/* An output's axes follow from the graph, and a group has no one name. */
bool has_part(const DimEditor *dims, RowPart part);
/* Why the text of that part cannot be taken, or NULL. */
const char *words_problem(Editor *editor, RowPart part);
/* Adds the edits that the words stand for. None of them may have a problem. */
void words_add_edits(Editor *editor, Edits *edits);
/* Goes to the next or the previous of the usual element types. */
void words_step_type(DimEditor *dims, int direction);
void words_draw(Editor *editor, Line *line, RowPart part);
void words_draw_advice(Editor *editor, Line *line);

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
