/* One thing that the user asked for. Edits are values: they name tensors and dims, and hold no graph. */
#ifndef ONNXED_EDIT_EDIT_H
#define ONNXED_EDIT_EDIT_H

#include "base/guard.h"
#include "graph/view.h"

typedef enum {
    EDIT_INPUT,   /* The inputs that `name` matches get the shape of `type`. */
    EDIT_AXIS,    /* Their `axis`, counted from the end if negative, becomes `dim`. */
    EDIT_DIM,     /* The dim called `name` becomes `dim`. */
    EDIT_BATCH,   /* Each input's batch axis becomes `dim`. */
    EDIT_DECLARE, /* The tensor `name` is asserted to have `type`. */
    EDIT_REPAIR,  /* The repair whose key is `name`, or with NULL every one that is known to be right. */
    EDIT_FOLD,
    EDIT_RENAME,      /* The tensor `name` is called `text`. */
    EDIT_CAST,        /* The inputs and outputs that `name` matches get the element type that `text` names. */
    EDIT_LAYOUT,      /* Their axes move as `text` says: "NCHW:NHWC". */
    EDIT_BIND,        /* The inputs become the constant that `text` spells. */
    EDIT_ADD_OUTPUT,  /* The tensors that `name` matches become outputs too. */
    EDIT_DROP_OUTPUT, /* Those outputs go, with all that only they needed. */
    EDIT_FROM,        /* The graph starts at those tensors. A run of these two kinds is one cut. */
    EDIT_TO,          /* It ends at those. */
    EDIT_METADATA,    /* The key `name` gets the value `text`, or with "" goes. */
    EDIT_IR_VERSION,  /* The model states the IR version that `text` spells. There is no `name`. */
    EDIT_KIND_COUNT
} EditKind;

/* In place of a reading's number: the answer that leaves a question's node as it is, and how it is spelled.
 */
enum { ANSWER_KEEP = -1 };
#define KEEP_WORD "keep"

/* Dims and axes are in ONNX's order, however they were typed. */
typedef struct {
    EditKind kind;
    const char *name; /* For inputs a name or a glob; a real name wins over its reading as a glob. */
    int axis;
    DeclaredDim dim;
    const Type *type;
    int reading;       /* Which of a repair's readings, from 1, or ANSWER_KEEP; 0 if none is given. */
    const char *place; /* "FILE:LINE" of the recipe that holds it, for errors; or NULL. */
    const char *text;  /* NULL for the kinds that do not mention it. */
    bool only_input;   /* The name was left out, so "*" stands for it and has to match one input. */
} Edit;

typedef VECTOR(Edit) Edits;

/*
 * Reads what follows an option or a : command, whose name is `verb`. Input names are matched against the
 * view's. A repair's argument is "", "KEY", "KEY=N" or "KEY=keep". Like all functions here, it runs under a
 * guard.
 */
bool edit_parse(Arena *arena, const View *view, const char *verb, const char *argument, bool column_major,
                Edit *edit, Error *error);
/*
 * The same, adding to `edits`, which the view does not show yet. It also takes several inputs at once, as in
 * "a:1x3,b:1x4".
 */
bool edit_parse_all(Arena *arena, const View *view, const char *verb, const char *argument, bool column_major,
                    Edits *edits, Error *error);
/* One dim in any spelling. */
bool edit_parse_dim(Arena *arena, const char *text, DeclaredDim *dim, Error *error);
/*
 * As typed on the : line, "input x=[N, 3]", such that it reads back as the same edit whatever the names are.
 * Every edit that is proposed to the user is written by this. It is raw text (base/escape.h).
 */
void edit_print(Text *out, const Edit *edit);
/* "input", "dim", and so on. */
const char *edit_verb(EditKind kind);
/* EDIT_KIND_COUNT if it is no verb. */
EditKind edit_kind(const char *verb);
/* Whether an edit of that kind has a name and no text, so that a recipe holds a list of them. */
bool edit_is_listed(EditKind kind);
/* Whether one of the edits may change which inputs there are, or their names. */
bool edits_change_inputs(const Edits *edits);
/* Checks `text`, and brings it into the form in which it is printed. */
bool edit_check_text(Arena *arena, Edit *edit, Error *error);
Edit edit_copy(Arena *arena, const Edit *edit);

#endif
