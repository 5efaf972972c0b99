/*
 * Text on its way to standard output or standard error. Every string given here is raw, and is escaped for
 * the terminal. All of it runs under a guard, which a failed write leaves.
 */
#ifndef ONNXED_REPORT_REPORT_H
#define ONNXED_REPORT_REPORT_H

#include "base/text.h"

typedef enum { STYLE_PLAIN, STYLE_HEADING, STYLE_FAINT, STYLE_ERROR, STYLE_WARNING, STYLE_GOOD } Style;

typedef struct {
    Arena *arena;
    int descriptor; /* With -1, everything stays in `pending`. */
    bool colour;
    Text pending;
    Text scratch;
} Report;

/* In colour if the descriptor is a terminal that has it, and NO_COLOR is not set. */
Report report_create(Arena *arena, int descriptor);
void report_flush(Report *report);

/* Part of a line. */
void report_text(Report *report, Style style, const char *text);
void report_format(Report *report, Style style, const char *format, ...) PRINTF_LIKE(3, 4);
void report_end_line(Report *report);
/* The rest of a line. */
void report_line(Report *report, Style style, const char *format, ...) PRINTF_LIKE(3, 4);

typedef struct {
    const char *text;
    Style style;
    int width;
} ReportCell;

/* Rows whose columns line up. Start with `Columns table = {.report = report, .columns = 3}`. */
typedef struct {
    Report *report;
    int columns;
    int indent;
    unsigned right_aligned; /* A bit for each column. */
    VECTOR(ReportCell) cells;
} Columns;

/* Adds the next cell, row by row. The text is copied. */
void columns_add(Columns *table, Style style, const char *text);
/* Prints the rows and forgets them. An empty column takes no room; a very long cell pushes its own row. */
void columns_print(Columns *table);

#endif
