/* The line at the bottom on which commands, searches and filters are typed, with history and completion. */
#ifndef ONNXED_UI_PROMPT_H
#define ONNXED_UI_PROMPT_H

#include "ui/editor.h"

typedef struct {
    const char *label;
    bool is_command; /* It has completion, and a history apart from the searches'. */
    void (*accept)(Editor *editor, const char *text);
    void (*cancel)(Editor *editor);                   /* Or NULL. */
    void (*follow)(Editor *editor, const char *text); /* Or NULL. Runs in the pauses of the typing. */
} PromptKind;

Prompt *prompt_create(Arena *parent);
void prompt_open(Editor *editor, const PromptKind *kind, const char *text);
/* The : line, with this typed already. */
void prompt_command(Editor *editor, const char *text);
/* The same with the argument selected: typing or erasing replaces it, and any other key keeps it. */
void prompt_suggest(Editor *editor, const char *command, const char *argument);
bool prompt_is_open(const Editor *editor);
/* With ACTION_NONE, the key is text to type. */
void prompt_act(Editor *editor, Action action, Key key);

bool prompt_has_work(const Editor *editor);
void prompt_work(Editor *editor);

/* Returns the column of the text cursor. */
int prompt_draw(const Editor *editor, Line *line, int width);
/* What can be typed: the usage of the command on the line, or the forms of a query. */
void prompt_draw_hint(Editor *editor, Line *line);
/* Returns whether there are completions to list. */
bool prompt_draw_completions(const Editor *editor, Line *line, int width);

/* Where the text that one of the erasing actions takes from before `cursor` starts. */
int erased_from(const char *text, int cursor, Action action);

#endif
