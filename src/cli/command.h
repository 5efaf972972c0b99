/*
 * A command is a descriptor and one function, in a file of its own. To add one, declare it below and give it
 * a row in commands.c; new options get a row in options.c.
 */
#ifndef ONNXED_CLI_COMMAND_H
#define ONNXED_CLI_COMMAND_H

#include "cli/options.h"
#include "document/document.h"
#include "report/report.h"

typedef enum {
    STATUS_DONE,
    STATUS_FOUND,   /* An error in the model, a refusal to write it, a difference, or a run that failed. */
    STATUS_TROUBLE, /* Bad usage, an unreadable file or a failed write. */
} Status;

typedef struct Command Command;

/* One run of the program. Its arena, and what it opens, last until the end. */
typedef struct {
    Arena *arena;
    const Command *command;
    Arguments arguments; /* The operands are those after the command's name. */
    Report out, diagnostics;
    Error error; /* For a function that takes one; then call_fail. */
    Document *document;
    Model *other_model; /* From call_open_model, or NULL. */
} Call;

struct Command {
    const char *name;  /* "" for the editor. */
    const char *usage; /* What follows the name. */
    const char *summary;
    OptionSet options;
    int operand_count;
    bool takes_more; /* The last operand may be repeated. */
    /* Runs under a guard: guard_fail prints the message and gives STATUS_TROUBLE. */
    Status (*run)(Call *call);
};

extern const Command EDITOR_COMMAND, INFO_COMMAND, SHAPES_COMMAND, CHECK_COMMAND, EDIT_COMMAND;
extern const Command SOLVE_COMMAND, WHY_COMMAND, COST_COMMAND, RUN_COMMAND;
extern const Command DIFF_COMMAND, GRAPH_COMMAND, EXTRACT_COMMAND;

/* In the order of the help; NULL after the last. */
const Command *command_at(int index);
const Command *command_find(const char *name);
/* With NULL, the help for the whole program. */
void command_print_help(Report *report, const Command *command);

/* NULL if the option is absent, and "" for a flag. */
const char *call_value(const Call *call, OptionId id);
/* Leaves the guard with call->error. */
_Noreturn void call_fail(Call *call);

/* Opens the first operand and applies the edits. The edits' notes go to the diagnostics. */
const State *call_open(Call *call);
/* The same, for a command that prints the notes itself. */
const State *call_open_quietly(Call *call);
/* Opens one model beside the document, without edits or inference. */
const Model *call_open_model(Call *call, const char *path);
/* Tells the diagnostics that errors in the model may be why something is unknown, if it has any. */
void call_mention_errors(Call *call, const State *state);
/* The value of --shapes. */
ShapePolicy call_shape_policy(const Call *call);
/* The value of --tolerance, or NAN if it is absent. */
double call_tolerance(const Call *call);
int call_depth(const Call *call, int fallback);
/* The value of -o, which must be given. */
const char *call_output(const Call *call);
/* After call_open: a plan that knows every file that the options have the command read. */
WritePlan *call_write_plan(const Call *call);

#endif
