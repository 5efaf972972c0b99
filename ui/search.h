/* Searching and filtering as the user types: a page in its own rows, and otherwise the graph. */
#ifndef ONNXED_UI_SEARCH_H
#define ONNXED_UI_SEARCH_H

#include "ui/editor.h"

Search *search_create(Arena *arena);
/* Forgets the query. Accepts NULL. */
void search_clear(Search *search);

void search_begin(Editor *editor);
void search_next(Editor *editor, int direction);
void search_next_unknown(Editor *editor);
void filter_begin(Editor *editor);
/* Ends the highlighting of matches, and the filter. Returns whether there was a filter. */
bool search_dismiss(Editor *editor);

bool search_row_matches(Editor *editor, const Pane *pane, int index, const Query *query);
void search_highlight(Editor *editor, const Pane *pane, Line *line);

#endif
