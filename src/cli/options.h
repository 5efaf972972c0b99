/* Every option of every command, and reading them from anywhere on the command line. */
#ifndef ONNXED_CLI_OPTIONS_H
#define ONNXED_CLI_OPTIONS_H

#include <stdint.h>

#include "base/arena.h"

typedef enum {
    OPTION_INPUT,
    OPTION_DIM,
    OPTION_BATCH,
    OPTION_DECLARE,
    OPTION_RENAME,
    OPTION_CAST,
    OPTION_LAYOUT,
    OPTION_BIND,
    OPTION_ADD_OUTPUT,
    OPTION_DROP_OUTPUT,
    OPTION_FROM,
    OPTION_TO,
    OPTION_METADATA,
    OPTION_IR_VERSION,
    OPTION_RECIPE,
    OPTION_REPAIR,
    OPTION_CHOOSE,
    OPTION_FOLD,
    OPTION_COLUMN_MAJOR,

    OPTION_JSON,
    OPTION_TARGET,
    OPTION_RANGE,
    OPTION_OUTPUT,
    OPTION_FORCE,
    OPTION_SHAPES,
    OPTION_WRITE_RECIPE,
    OPTION_STRICT,
    OPTION_SUMMARY,
    OPTION_ERROR,
    OPTION_AT,
    OPTION_SORT,
    OPTION_DEPTH,
    OPTION_AROUND,
    OPTION_FORMAT,
    OPTION_COMPACT,
    OPTION_FEED,
    OPTION_EXPECT,
    OPTION_AGAINST,
    OPTION_TOLERANCE,
    OPTION_DUMP,
    OPTION_CUSTOM_OPS,

    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
} OptionId;

typedef uint64_t OptionSet;

#define TAKES(name) (UINT64_C(1) << OPTION_##name)
#define TAKES_EDITS (TAKES(JSON) - 1)

typedef struct {
    const char *name;
    const char *value; /* What follows it, for the help; NULL for a flag. */
    const char *help;
    bool repeats; /* Otherwise a second one with another value is refused. */
    char letter;  /* Or 0. */
    bool is_path; /* The value is a path, or ends in one after "NAME="; shells complete it. */
} Option;

const Option *option_get(OptionId id);
/* The option that the word starts, or OPTION_COUNT. `*value` is what the word itself holds of it, or NULL. */
OptionId option_find(const char *word, const char **value);

typedef struct {
    OptionId id;
    const char *value; /* "" for a flag. */
} Given;

typedef struct {
    VECTOR(Given) options; /* In the order given. */
    VECTOR(const char *) operands;
} Arguments;

/* `words` are those after the program's name. Bad usage leaves the guard. */
Arguments arguments_read(Arena *arena, int count, char *const *words);
/* NULL if the option is absent. */
const char *arguments_value(const Arguments *arguments, OptionId id);

/* Whether the word could be a slip of the fingers for `name`. */
bool is_slip_for(const char *word, const char *name);

#endif
