/* The one table of : commands. It feeds dispatch, completion, help and the manual. */
#ifndef ONNXED_UI_COMMANDS_COMMANDS_H
#define ONNXED_UI_COMMANDS_COMMANDS_H

#include "ui/editor.h"

/* What Tab offers after the name. A choice is one of the words of the usage. */
typedef enum {
    ARGUMENT_OTHER,
    ARGUMENT_INPUT,
    ARGUMENT_DIM,
    ARGUMENT_TENSOR,
    ARGUMENT_INTERFACE, /* What query_edit_words has for the edit of that name. */
    ARGUMENT_FILE,
    ARGUMENT_TARGET,
    ARGUMENT_REPAIR,
    ARGUMENT_CHOICE
} Argument;

typedef struct {
    const char *name;
    const char *usage; /* "" for no argument; in brackets if it may be left out. */
    const char *help;
    Argument argument;
    /* A command has one of these, or else it is an edit whose verb is its name. */
    void (*run)(Editor *editor, const char *argument);
    const PaneKind *page;
} CommandInfo;

/* NULL after the last. */
const CommandInfo *command_info(int index);
const CommandInfo *command_named(const char *name);
/* A line as typed, without its colon. */
void command_run(Editor *editor, const char *line);

#endif
