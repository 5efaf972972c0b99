/* The whole screen: where the panes go, the title, the status line and the footer. */
#ifndef ONNXED_UI_SCREEN_H
#define ONNXED_UI_SCREEN_H

#include "ui/editor.h"

/* Gives each pane its rectangle, which is empty if it is not shown, and brings the panes up to date. */
void screen_arrange(Editor *editor);
/* About how many rows the graph pane has. */
int screen_graph_rows(void);
void screen_draw(Editor *editor);
/* The pane or page at that cell, its title included; or NULL. */
Pane *screen_pane_at(Editor *editor, int x, int y);

/* bars.c */

void bars_draw_title(Editor *editor, Rect screen);
/* The status line and the footer. Returns the column of the text cursor, or -1. */
int bars_draw_bottom(Editor *editor, Rect screen);

#endif
