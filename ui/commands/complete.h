/* Tab completion on the : line. */
#ifndef ONNXED_UI_COMMANDS_COMPLETE_H
#define ONNXED_UI_COMMANDS_COMPLETE_H

#include "ui/editor.h"

typedef struct {
    int start; /* Each word replaces the line from here on. */
    VECTOR(const char *) words;
    const char *shared; /* What they all start with. */
    int unlisted;       /* The bytes of each that a list leaves out, such as a folder. */
} Completions;

Completions complete_line(const Editor *editor, Arena *arena, const char *line);

#endif
