/* The list of commands, and the help that is made from it. */
#include <string.h>

#include "cli/command.h"

const Command *command_at(int index)
{
    /* clang-format off */
    static const Command *const commands[] = {
        &EDITOR_COMMAND,
        &INFO_COMMAND,
        &SHAPES_COMMAND,
        &GRAPH_COMMAND,
        &CHECK_COMMAND,
        &SOLVE_COMMAND,
        &WHY_COMMAND,
        &COST_COMMAND,
        &EDIT_COMMAND,
        &DIFF_COMMAND,
        &EXTRACT_COMMAND,
        &RUN_COMMAND,
    };
    /* clang-format on */
    return index < COUNT_OF(commands) ? commands[index] : NULL;
}

const Command *command_find(const char *name)
{
    for (int i = 0; *name && command_at(i); i++)
        if (strcmp(command_at(i)->name, name) == 0)
            return command_at(i);
    return NULL;
}

static void print_options(Report *report, const char *heading, OptionSet options)
{
    if (!options)
        return;
    report_end_line(report);
    report_line(report, STYLE_HEADING, "%s", heading);
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        const Option *option = option_get(id);
        if (!(options >> id & 1))
            continue;
        const char *letter = option->letter ? arena_format(report->arena, "-%c, ", option->letter) : "";
        const char *spelling = arena_format(report->arena, "%s--%s %s", letter, option->name,
                                            option->value ? option->value : "");
        report_line(report, STYLE_PLAIN, "  %-23s %s", spelling, option->help);
    }
}

static void print_lines(Report *report, const char *const *lines)
{
    report_end_line(report);
    for (; *lines; lines++)
        report_line(report, STYLE_PLAIN, "%s", *lines);
}

static void print_edits(Report *report)
{
    static const struct {
        const char *heading;
        OptionSet options;
    } jobs[] = {
        {"Edits that change sizes:",
         TAKES(INPUT) | TAKES(DIM) | TAKES(BATCH) | TAKES(DECLARE) | TAKES(COLUMN_MAJOR)},
        {"Edits that fit the graph to the new sizes:", TAKES(REPAIR) | TAKES(CHOOSE) | TAKES(FOLD)},
        {"Edits that adapt the interface:", TAKES(RENAME) | TAKES(CAST) | TAKES(LAYOUT) | TAKES(BIND)},
        {"Edits that choose the outputs, or cut the graph:",
         TAKES(ADD_OUTPUT) | TAKES(DROP_OUTPUT) | TAKES(FROM) | TAKES(TO)},
        {"Other edits:", TAKES(METADATA) | TAKES(IR_VERSION) | TAKES(RECIPE)},
    };
    static const char *const notes[] = {
        "Edits apply in the order given, except that repairs and --fold come last.",
        "A dim is fixed (224), named (batch) or unknown (?). DIMS is 1,3,H,W or 1x3xHxW,",
        "or [] for a scalar. NAME may be a glob, or be left out if there is one input.", NULL};
    for (int i = 0; i < COUNT_OF(jobs); i++)
        print_options(report, jobs[i].heading, jobs[i].options);
    print_lines(report, notes);
}

static void print_overview(Report *report)
{
    static const char *const closing[] = {
        "Examples: check; pin; free the batch; change the resolution; adapt an input",
        "  onnxed check model.onnx",
        "  onnxed edit --dim batch=1 --dim seq=16 --fold -o out.onnx model.onnx",
        "  onnxed edit --batch N --repair -o out.onnx model.onnx",
        "  onnxed edit -i x=1,3,480,640 --repair -o out.onnx model.onnx",
        "  onnxed edit --layout x=NCHW:NHWC --cast x=uint8 -o out.onnx model.onnx",
        "",
        "Exit status: 0 done; 1 an error in the model, a refusal or a difference;",
        "2 bad usage, an unreadable file or a failed write. See `man onnxed` for more.",
        NULL};
    report_line(report, STYLE_PLAIN, "Usage: onnxed [COMMAND] [OPTIONS] MODEL");
    report_line(report, STYLE_PLAIN, "Inspect, change and repair the shapes of an ONNX model.");
    report_end_line(report);
    report_line(report, STYLE_HEADING, "Commands:");
    Columns table = {.report = report, .columns = 2, .indent = 2};
    OptionSet options = TAKES(HELP) | TAKES(VERSION);
    for (int i = 0; command_at(i); i++) {
        columns_add(&table, STYLE_PLAIN, *command_at(i)->name ? command_at(i)->name : "(none)");
        columns_add(&table, STYLE_PLAIN, command_at(i)->summary);
        options |= command_at(i)->options;
    }
    columns_print(&table);
    print_edits(report);
    print_options(report, "Other options, where the command takes them:", options & ~TAKES_EDITS);
    print_lines(report, closing);
}

void command_print_help(Report *report, const Command *command)
{
    if (!command || !*command->name) {
        print_overview(report);
        return;
    }
    report_line(report, STYLE_PLAIN, "Usage: onnxed %s %s", command->name, command->usage);
    report_line(report, STYLE_PLAIN, "  %s", command->summary);
    bool takes_edits = (command->options & TAKES_EDITS) == TAKES_EDITS;
    print_options(report, "Options:", takes_edits ? command->options & ~TAKES_EDITS : command->options);
    if (takes_edits)
        print_edits(report);
}
