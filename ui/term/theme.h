/* What each kind of text looks like. An ink is what config.yaml calls a style. */
#ifndef ONNXED_UI_TERM_THEME_H
#define ONNXED_UI_TERM_THEME_H

#include "base/error.h"

typedef enum {
    INK_PLAIN,
    INK_FAINT,
    INK_HEADING,
    INK_BORDER,
    INK_FOCUS,
    INK_CURSOR,
    INK_KEY,
    INK_OPERATOR,
    INK_PRODUCT,
    INK_COMBINING,
    INK_ELEMENTWISE,
    INK_MOVING,
    INK_FIXED,
    INK_NAMED,
    INK_UNKNOWN,
    INK_CHANGED,
    INK_OBSERVED,
    INK_LANE,
    INK_EDGE,
    INK_MATCH,
    INK_FIELD,
    INK_GOOD,
    INK_WARNING,
    INK_ERROR,
    INK_COUNT
} Ink;

enum { LOOK_BOLD = 1, LOOK_DIM = 2, LOOK_UNDERLINE = 4, LOOK_REVERSE = 8, LOOK_ITALIC = 16 };
/* The terminal's own foreground or background. */
enum { NO_COLOUR = -1 };

typedef struct {
    int colour, background;
    unsigned attributes;
} Look;

/* The user's choices; {0} is none. */
typedef struct {
    Look looks[INK_COUNT];
    bool chosen[INK_COUNT];
} Theme;

/* Its name in config.yaml, and what it is used for. */
const char *style_name(Ink style);
const char *style_purpose(Ink style);
/* Reads a look such as "bold red on 236". */
bool theme_set(Theme *theme, const char *style, const char *look, Error *error);
/* The look on a terminal with so many colours, which may be 0. */
Look theme_look(const Theme *theme, Ink style, int colours);

#endif
