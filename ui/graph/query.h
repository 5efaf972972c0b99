/* What the user types to search or filter: words that must all match, such as `attn op:MatMul dim:64`. */
#ifndef ONNXED_UI_GRAPH_QUERY_H
#define ONNXED_UI_GRAPH_QUERY_H

#include "analyze/modules.h"
#include "ui/editor.h"

typedef struct {
    const char *example, *help;
} QueryForm;

/* For help and the manual. NULL after the last. */
const QueryForm *query_form(int index);

/* NULL for a text without words. Leaves the guard if a word is malformed. */
Query *query_parse(const char *text);
/* Accepts NULL. */
void query_destroy(Query *query);
const char *query_text(const Query *query);

/* The place may be nowhere. Plain words may also match `row_text`, which may be NULL. */
bool query_matches(const Editor *editor, const Query *query, Place place, const char *row_text);
/* By its path and class alone. */
bool query_matches_module(const Editor *editor, const Query *query, const Module *module);
/* Marks its words in the line. */
void query_highlight(const Query *query, Line *line);

#endif
