/* The table of options, and their reader. Options are never abbreviated, so new ones break no script. */
#include "cli/options.h"

#include <string.h>

#include "base/edit_distance.h"
#include "base/guard.h"

static const Option OPTIONS[OPTION_COUNT] = {
    [OPTION_INPUT] = {"input", "NAME=DIMS", "declare an input's shape, or 'NAME[AXIS]=DIM' one axis", true,
                      .letter = 'i'},
    [OPTION_DIM] = {"dim", "OLD=DIM", "fix or rename a named dim in all inputs", true},
    [OPTION_BATCH] = {"batch", "DIM", "set the batch axis of each input", true},
    [OPTION_DECLARE] = {"declare", "T=TYPE[DIMS]", "state a type and shape that cannot be inferred", true},
    [OPTION_RENAME] = {"rename", "OLD=NEW", "rename an input, an output or an inner tensor", true},
    [OPTION_CAST] = {"cast", "NAME=TYPE", "give an input or output another element type", true},
    [OPTION_LAYOUT] = {"layout", "NAME=FROM:TO", "reorder an input's or output's axes, as in NCHW:HWC", true},
    [OPTION_BIND] = {"bind", "NAME=VALUE", "make an input a constant: 1, true, a list, @FILE.npy", true},
    [OPTION_ADD_OUTPUT] = {"add-output", "TENSOR", "make an inner tensor an output too", true},
    [OPTION_DROP_OUTPUT] = {"drop-output", "NAME", "remove an output, and the nodes that only it needs",
                            true},
    [OPTION_FROM] = {"from", "TENSOR", "start the graph at this tensor, which becomes an input", true},
    [OPTION_TO] = {"to", "TENSOR", "end the graph at this tensor; repeat for more outputs", true},
    [OPTION_METADATA] = {"metadata", "KEY=VALUE", "set a key of the metadata; no value removes it", true},
    [OPTION_IR_VERSION] = {"ir-version", "N", "set the IR version, if the content allows it"},
    [OPTION_RECIPE] = {"recipe", "FILE", "take edits from a YAML file", true, .is_path = true},
    [OPTION_REPAIR] = {"repair", NULL, "rewrite the constants that still hold an old size"},
    [OPTION_CHOOSE] = {"choose", "KEY[=N|keep]", "answer a question of --repair, or apply one repair", true},
    [OPTION_FOLD] = {"fold", NULL, "precompute what is constant, and remove no-op nodes"},
    [OPTION_COLUMN_MAJOR] = {"column-major", NULL, "read and print dims in reverse, as Flux does"},

    [OPTION_JSON] = {"json", NULL, "print one JSON object"},
    [OPTION_TARGET] = {"target", "NAME|FILE", "check against a runtime, such as tensorrt or opencv",
                       .is_path = true},
    [OPTION_RANGE] = {"range", "DIM=MIN:OPT:MAX", "a dim's sizes in TensorRT's profile", true},
    [OPTION_OUTPUT] = {"output", "OUT", "the file to write", .letter = 'o', .is_path = true},
    [OPTION_FORCE] = {"force", NULL, "write even though errors remain"},
    [OPTION_SHAPES] = {"shapes", "keep|all|none", "which intermediate shapes to store in the file"},
    [OPTION_WRITE_RECIPE] = {"write-recipe", "FILE", "write the edits as a recipe", .is_path = true},
    [OPTION_STRICT] = {"strict", NULL, "fail on warnings too"},
    [OPTION_SUMMARY] = {"summary", NULL, "count the differences of each kind"},
    [OPTION_ERROR] = {"error", "TEXT", "a runtime's error message; - reads standard input"},
    [OPTION_AT] = {"at", "DIM=SIZE", "an example size for a named dim", true},
    [OPTION_SORT] = {"sort", "COLUMN", "by multiply-adds, parameters, memory, nodes or graph"},
    [OPTION_DEPTH] = {"depth", "N", "how many levels of modules to show"},
    [OPTION_AROUND] = {"around", "NAME", "only this module, or what is near this node or tensor"},
    [OPTION_FORMAT] = {"format", "text|dot", "boxes in text, or DOT for Graphviz"},
    [OPTION_COMPACT] = {"compact", NULL, "one line for each box, and no shapes"},
    [OPTION_FEED] = {"feed", "NAME=FILE.npy", "your own data for an input", true, .is_path = true},
    [OPTION_EXPECT] = {"expect", "NAME=FILE.npy", "what an output should be", true, .is_path = true},
    [OPTION_AGAINST] = {"against", "MODEL", "run that model on the same data, and compare", .is_path = true},
    [OPTION_TOLERANCE] = {"tolerance", "X", "by how much two numbers may differ"},
    [OPTION_DUMP] = {"dump", "FOLDER", "write the outputs as .npy files", .is_path = true},
    [OPTION_CUSTOM_OPS] = {"custom-ops", "LIBRARY", "register a library of custom operators", true,
                           .is_path = true},

    [OPTION_HELP] = {"help", NULL, "show this help; after a command, that command's", .letter = 'h'},
    [OPTION_VERSION] = {"version", NULL, "show the version", .letter = 'V'},
};

const Option *option_get(OptionId id)
{
    return &OPTIONS[id];
}

OptionId option_find(const char *word, const char **value)
{
    *value = NULL;
    for (OptionId id = 0; word[0] == '-' && word[1] && id < OPTION_COUNT; id++) {
        size_t length = strlen(OPTIONS[id].name);
        if (word[1] == OPTIONS[id].letter && (OPTIONS[id].value || !word[2])) {
            *value = word[2] ? word + 2 : NULL;
            return id;
        }
        if (word[1] == '-' && strncmp(word + 2, OPTIONS[id].name, length) == 0 &&
            strchr("=", word[2 + length])) {
            *value = word[2 + length] ? word + 3 + length : NULL;
            return id;
        }
    }
    return OPTION_COUNT;
}

bool is_slip_for(const char *word, const char *name)
{
    size_t length = strlen(name), shorter = strlen(word) < length ? strlen(word) : length;
    return (shorter >= 3 && strncmp(word, name, shorter) == 0) ||
           (length > 2 && edit_distance(word, name) <= (length > 4 ? 2 : 1));
}

static _Noreturn void fail_as_unknown(Arena *arena, const char *word)
{
    size_t dashes = strspn(word, "-");
    const char *name = arena_substring(arena, word + dashes, strcspn(word + dashes, "="));
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (is_slip_for(name, OPTIONS[id].name))
            guard_fail("unknown option '%s'; did you mean --%s?", word, OPTIONS[id].name);
    guard_fail("unknown option '%s'; `onnxed --help` lists them", word);
}

const char *arguments_value(const Arguments *arguments, OptionId id)
{
    for (int i = 0; i < arguments->options.count; i++)
        if (arguments->options.items[i].id == id)
            return arguments->options.items[i].value;
    return NULL;
}

/* "-o --repair" has lost its file, while "--batch -1" has its dim. */
static bool is_long_option(const char *word)
{
    const char *value = NULL;
    return word[0] == '-' && word[1] == '-' && option_find(word, &value) != OPTION_COUNT;
}

/* `next` is the word after it, or NULL. Returns whether it took that too. */
static bool read_option(Arena *arena, Arguments *arguments, const char *word, const char *next)
{
    const char *value = NULL;
    OptionId id = option_find(word, &value);
    if (id == OPTION_COUNT || strcmp(word + 1, OPTIONS[id].name) == 0)
        fail_as_unknown(arena, word);
    const Option *option = &OPTIONS[id];
    if (value && !option->value)
        guard_fail("--%s takes no value", option->name);
    bool takes_next = option->value && !value;
    if (takes_next && (!next || is_long_option(next)))
        guard_fail("%s needs a value: %s %s", word, word, option->value);
    value = takes_next ? next : value ? value : "";
    const char *earlier = option->repeats ? NULL : arguments_value(arguments, id);
    if (earlier && strcmp(earlier, value) != 0)
        guard_fail("--%s is given twice, as '%s' and as '%s'; keep one", option->name, earlier, value);
    PUSH(arena, arguments->options, (Given){id, value});
    return takes_next;
}

Arguments arguments_read(Arena *arena, int count, char *const *words)
{
    Arguments arguments = {0};
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        if (options_ended || words[i][0] != '-' || !words[i][1])
            PUSH(arena, arguments.operands, words[i]);
        else if (strcmp(words[i], "--") == 0)
            options_ended = true;
        else
            i += read_option(arena, &arguments, words[i], i + 1 < count ? words[i + 1] : NULL);
    }
    return arguments;
}
