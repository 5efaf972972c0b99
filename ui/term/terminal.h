/* The terminal: all that the editor knows of curses, the keyboard, the mouse and signals. */
#ifndef ONNXED_UI_TERM_TERMINAL_H
#define ONNXED_UI_TERM_TERMINAL_H

#include "ui/term/key.h"
#include "ui/term/line.h"

typedef struct Terminal Terminal;

typedef struct {
    int x, y, width, height;
} Rect;

typedef enum {
    EVENT_TICK, /* A second has passed, or the size has changed. */
    EVENT_KEY,
    EVENT_CLICK,
    EVENT_WHEEL, /* `key` is PRESS_UP or PRESS_DOWN. */
    EVENT_END,   /* The line has dropped, or a signal asks the program to end. */
} EventKind;

typedef struct {
    EventKind kind;
    Key key;
    int x, y;
} Event;

/* Takes over the screen and the signals. NULL, with the cause, if the terminal will not do. */
Terminal *terminal_open(Arena *arena, const Theme *theme, bool mouse, Error *error);
/* Gives both back as they were. Accepts NULL. */
void terminal_close(Terminal *terminal);
/* Stops the process until the shell resumes it. */
void terminal_suspend(Terminal *terminal);
/* Why the editor has to end, when the user has not quit. */
const char *terminal_end_cause(void);

/* The next event, waiting a second at most. */
Event terminal_read(Terminal *terminal);
/* Whether terminal_read has input at once. */
bool terminal_pending(Terminal *terminal);
/* Whether a key that `stops` has been typed ahead, or the end has come. All that was typed is then dropped.
 */
bool terminal_interrupted(Terminal *terminal, bool (*stops)(void *context, Key key), void *context);

Rect terminal_size(void);
void terminal_erase(void);
/* Paints the line, cut or padded to `width`, as the cursor's row if `selected`. */
void terminal_paint(const Terminal *terminal, int x, int y, int width, const Line *line, bool selected);
/* Paints the editor's own ASCII text on the last row, and shows it. Allocates nothing. */
void terminal_alert(const char *text);
/* Shows what was painted, with the text cursor at x and y, or with none if x is negative. */
void terminal_show(int x, int y);
/* Makes the next terminal_show send everything again. */
void terminal_repaint(void);
/* Asks the terminal to put the text on the clipboard, with OSC 52. */
void terminal_copy(Arena *scratch, const char *text);

#endif
