/* A listing as boxes with words in them, and edges with shapes on them. */
#ifndef ONNXED_DRAW_DIAGRAM_H
#define ONNXED_DRAW_DIAGRAM_H

#include "analyze/brief.h"
#include "analyze/listing.h"
#include "draw/layout.h"

typedef enum { BOX_NODE, BOX_FOLD, BOX_PORT } BoxKind;

/* Texts are escaped for the terminal. */
typedef struct {
    int entry;
    BoxKind kind;
    OperatorFamily family; /* A node's. */
    uint8_t severity_level;
    const char *title, *detail; /* "Conv" and "3×3 /2, 64→128". The second may be "". */
} Caption;

typedef struct {
    TensorId tensor;
    const char *text; /* "[N, 64, 56, 56]". It is drawn only if its net has a label. */
} Label;

typedef struct {
    bool compact; /* Each box is one row, and edges have no labels. */
    Layout layout;
    Caption *captions;  /* By box. */
    Label *labels;      /* By net. */
    const char *legend; /* If the labels give dims by their initials: what those stand for. Else NULL. */
    int *boxes;         /* By entry; -1 if it is left out. */
} Diagram;

/* Of the entries that are `shown`; with NULL, of all. */
const Diagram *diagram_make(Arena *arena, const Listing *listing, const bool *shown, bool compact);

/* The columns that a character takes. */
int character_width(int32_t code);
int text_columns(const char *text);

#endif
