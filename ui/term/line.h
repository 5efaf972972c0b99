/*
 * A line of styled text, measured in columns. It is the only thing that the terminal paints, and all that
 * is added to it is escaped, so no text from a model can reach the screen raw. Outside UTF-8 locales it holds
 * only ASCII. Start with `Line line = {.arena = arena}`.
 */
#ifndef ONNXED_UI_TERM_LINE_H
#define ONNXED_UI_TERM_LINE_H

#include "base/text.h"
#include "ui/term/theme.h"

typedef struct {
    int32_t code;
    uint8_t width;
    uint8_t style, overlay; /* The overlay adds its attributes, and its colour if it has one. */
} Cell;

typedef struct {
    Arena *arena;
    VECTOR(Cell) cells;
    int width;
    int hang; /* How far the lines after the first are indented when it wraps. */
} Line;

typedef VECTOR(Line) Lines;

void line_add(Line *line, Ink style, const char *raw);
void line_format(Line *line, Ink style, const char *format, ...) PRINTF_LIKE(3, 4);
/* Cut or padded to exactly so many columns. */
void line_add_column(Line *line, Ink style, const char *raw, int width);
/* Right-aligned in at least so many columns. */
void line_add_right(Line *line, Ink style, const char *raw, int width);
void line_append(Line *line, const Line *more);
/* Repeats a character of one column until the line is so wide. */
void line_fill(Line *line, Ink style, const char *character, int width);
void line_pad(Line *line, int width);
/* Where a line that wraps has to break. */
void line_break(Line *line);
/* Lays a style over the cells from `first` on. */
void line_overlay(Line *line, int first, Ink overlay);
/* Lays INK_MATCH over each occurrence of the word, in any case. */
void line_highlight(Line *line, const char *word);

/* Both leave an ellipsis where they cut: at the end, or at the start. */
void line_clip(Line *line, int width);
void line_clip_start(Line *line, int width);
/* At most `limit` lines, broken at spaces or slashes where possible; the last shows it if there is more. */
Lines line_wrap(const Line *line, Arena *arena, int width, int limit);

/* The characters, as UTF-8. */
const char *line_text(const Line *line, Arena *arena);
/* The columns that line_add would take. */
int text_width(Arena *arena, const char *raw);

static inline int least(int a, int b)
{
    return a < b ? a : b;
}

static inline int most(int a, int b)
{
    return a > b ? a : b;
}

/* `low` wins if the bounds cross. */
static inline int clamp(int value, int low, int high)
{
    return most(low, least(value, high));
}

#endif
