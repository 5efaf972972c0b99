/* The commands, and those of them that are too small for a file of their own. */
#include "ui/commands/commands.h"

#include <string.h>

#include "document/queries.h"
#include "edit/recipe.h"
#include "report/questions.h"
#include "target/target.h"
#include "ui/change.h"
#include "ui/commands/diff.h"
#include "ui/files.h"
#include "ui/graph/travel.h"
#include "ui/marks.h"
#include "ui/panes/panes.h"
#include "ui/present.h"
#include "ui/run_page.h"

static int applied_repairs(const State *state)
{
    int count = 0;
    for (int i = 0; i < state->repairs.count; i++)
        count += state->repairs.items[i].applied;
    return count;
}

static Edits run_edit(Editor *editor, const char *verb, const char *argument)
{
    Edits edits = {0};
    Error error = {0};
    if (!edit_parse_all(editor->scratch, editor_view(editor), verb, argument,
                        document_settings(editor->document).column_major, &edits, &error))
        guard_pass_on(&error);
    change_apply(editor, edits.items, edits.count);
    return edits;
}

/* Any edit makes saving rewrite the records, so on an unedited model a repair cures those too. */
static bool repair_would_help(const State *state)
{
    if (count_certain_repairs(state))
        return true;
    for (int i = 0; i < state->analysis->findings.count && !state->edited; i++)
        if (state->analysis->findings.items[i].cured_by_saving)
            return true;
    return false;
}

static void run_repair(Editor *editor, const char *argument)
{
    if (!*argument && !repair_would_help(editor->state)) {
        if (count_open_questions(editor->state))
            editor_say(editor, "Only questions are left, which you have to answer; %s lists them",
                       editor_key(editor, ACTION_REPAIRS));
        else
            editor_say(editor, "No repair is on offer, so nothing has changed");
        return;
    }
    int before = applied_repairs(editor->state);
    Edits edits = run_edit(editor, "repair", argument);
    if (!edits.items[0].reading)
        line_format(&editor->status, INK_GOOD, " · %s made",
                    counted(editor->scratch, applied_repairs(editor->state) - before, "repair"));
    repairs_lead_on(editor, edits.items[0].name);
}

static void run_repairs(Editor *editor, const char *argument)
{
    (void)argument;
    if (!editor->state->repairs.count)
        guard_fail("no repair is on offer");
    repairs_open(editor);
}

static void run_undo(Editor *editor, const char *argument)
{
    (void)argument;
    change_undo(editor);
}

static void run_redo(Editor *editor, const char *argument)
{
    (void)argument;
    change_redo(editor);
}

static void run_infer(Editor *editor, const char *argument)
{
    (void)argument;
    change_infer(editor);
    editor_open(editor, &TENSORS_PAGE, NOWHERE);
}

static void run_recipe(Editor *editor, const char *argument)
{
    Edits edits = {0};
    Error error = {0};
    if (!*argument)
        editor_open(editor, &RECIPE_PAGE, NOWHERE);
    else if (recipe_read(editor->scratch, files_expand(editor->scratch, argument), editor_view(editor),
                         &edits, &error))
        change_apply(editor, edits.items, edits.count);
    else
        guard_pass_on(&error);
}

static void run_target(Editor *editor, const char *argument)
{
    Settings settings = document_settings(editor->document);
    Error error = {0};
    settings.target =
        *argument ? target_load(editor->arena, files_expand(editor->scratch, argument), &error) : NULL;
    if (*argument && !settings.target)
        guard_pass_on(&error);
    change_settings(editor, settings);
    if (settings.target)
        line_format(&editor->status, INK_FAINT, " · %s", target_unchecked(editor->scratch, settings.target));
}

static void run_column_major(Editor *editor, const char *argument)
{
    (void)argument;
    Settings settings = document_settings(editor->document);
    settings.column_major = !settings.column_major;
    change_settings(editor, settings);
    editor_say(editor,
               settings.column_major ? "Dims are read and shown in reverse" : "Dims are in ONNX's order");
}

static void run_shapes(Editor *editor, const char *argument)
{
    ShapePolicy shapes = SHAPES_KEEP;
    if (!shape_policy_read(argument, &shapes))
        guard_fail("usage: :shapes keep|all|none");
    Settings settings = document_settings(editor->document);
    settings.rewrites_value_info = shapes != SHAPES_KEEP;
    change_settings(editor, settings);
    editor->shapes = shapes;
    editor_say(editor, "Intermediate shapes when saving: %s", argument);
}

static void run_goto(Editor *editor, const char *argument)
{
    const View *view = editor_view(editor);
    for (NodeId id = 0; id < view->nodes.count; id++) {
        if (!view_node(view, id)->removed && strcmp(view_node(view, id)->name, argument) == 0) {
            travel_to(editor, AT_NODE(id), LAND_EXACTLY);
            return;
        }
    }
    if (view_find_tensor_anywhere(view, argument) == NO_ID && strchr(argument, ' '))
        why_follow_message(editor, argument);
    else
        travel_to(editor, AT_TENSOR(query_tensor(view, argument)), LAND_EXACTLY);
}

static void run_abandon(Editor *editor, const char *argument)
{
    (void)argument;
    editor->done = true;
}

/* clang-format off */
static const CommandInfo COMMANDS[] = {
    {"input", "NAME=DIMS", "Declare an input's shape, or with NAME[AXIS]=DIM one axis; NAME may be a glob",
        ARGUMENT_INPUT},
    {"dim", "OLD=DIM", "Replace a named dim wherever it stands", ARGUMENT_DIM},
    {"batch", "DIM", "Set the batch axis of each input that has one"},
    {"declare", "TENSOR=TYPE[DIMS]", "State a tensor's type and shape, as for a plugin's output", ARGUMENT_TENSOR},
    {"rename", "OLD=NEW", "Rename an input, an output or an inner tensor", ARGUMENT_INTERFACE},
    {"cast", "NAME=TYPE", "Give an input or output another element type", ARGUMENT_INTERFACE},
    {"layout", "NAME=FROM:TO", "Reorder, add or drop its axes, as in image=NCHW:HWC", ARGUMENT_INTERFACE},
    {"bind", "NAME=VALUE", "Make an input a constant: a number, true, a list or @FILE.npy", ARGUMENT_INTERFACE},
    {"add-output", "TENSOR", "Make a tensor an output too", ARGUMENT_INTERFACE},
    {"drop-output", "NAME", "Remove an output, and the nodes that no other output needs", ARGUMENT_INTERFACE},
    {"from", "TENSOR", "Cut the graph, so that the tensor becomes an input", ARGUMENT_INTERFACE},
    {"to", "TENSOR", "Cut the graph, so that it ends there; the next :to adds an end", ARGUMENT_INTERFACE},
    {"cut", "", "Cut the graph at the marks; with none, end it at the selected tensor", .run = marks_cut},
    {"metadata", "KEY=VALUE", "Set a key of the metadata; no value removes it", ARGUMENT_INTERFACE},
    {"ir-version", "N", "State another IR version, if the content allows it"},
    {"repair", "[KEY[=N|keep]]", "Apply every repair that needs no answer, or one; or answer a question",
        ARGUMENT_REPAIR, run_repair},
    {"repairs", "", "List the repairs, before and after", .run = run_repairs},
    {"fold", "", "Replace known size arithmetic by constants, and inline decided Ifs"},
    {"recipe", "[FILE]", "Apply the edits of a recipe, or show the edits so far as one", ARGUMENT_FILE,
        run_recipe},
    {"undo", "", "Take back the last step", .run = run_undo},
    {"redo", "", "Make it again", .run = run_redo},
    {"infer", "", "Infer all shapes again, and list them", .run = run_infer},
    {"tensors", "", "List every tensor's type and shape", .page = &TENSORS_PAGE},
    {"changes", "", "List the shapes that the edits changed", .page = &CHANGES_PAGE},
    {"dims", "", "List the named dims", .page = &NAMES_PAGE},
    {"weights", "", "List the weights", .page = &WEIGHTS_PAGE},
    {"info", "", "Show the overview, with the line that the target needs", .page = &OVERVIEW_PAGE},
    {"cost", "[DIM=SIZE]...", "Show the costs, with these example sizes for named dims", ARGUMENT_DIM, cost_run},
    {"neighbours", "", "Draw the graph as boxes and edges, or list it again", .run = drawing_toggle},
    {"graph", "FILE", "Write the drawing as text; to a name that ends in .dot or .gv, for Graphviz", ARGUMENT_FILE,
        drawing_write},
    {"solve", "", "Show what the graph requires of each input", .page = &SOLVE_PAGE},
    {"why", "[TENSOR[AXIS]]", "Show where a size comes from", ARGUMENT_TENSOR, why_run},
    {"goto", "NAME|MESSAGE", "Go to the node or tensor of that name, or that a runtime's error message names",
        ARGUMENT_TENSOR, run_goto},
    {"target", "[NAME|FILE]", "Check the model against what a consumer accepts, or stop doing so",
        ARGUMENT_TARGET, run_target},
    {"run", "", "Run the model as edited in ONNX Runtime", .run = run_page_open},
    {"diff", "FILE", "Compare the model as edited with another", ARGUMENT_FILE, diff_run},
    {"extract", "FILE", "Save the part between the marks, or the model as cut, in a file of its own",
        ARGUMENT_FILE, marks_extract},
    {"at", "INDEX", "Show the open weight's values from an index on, such as 3,0 or -1", .run = weight_go_to},
    {"npy", "FILE", "Write the selected weight for NumPy", ARGUMENT_FILE, files_export},
    {"column-major", "", "Read and show dims in reverse, or stop doing so", .run = run_column_major},
    {"shapes", "keep|all|none", "Choose which intermediate shapes a saved model records", ARGUMENT_CHOICE,
        run_shapes},
    {"review", "", "Show all that saving will change", .page = &REVIEW_PAGE},
    {"w", "[FILE]", "Save the model; to a name that ends in .yaml or .yml, save the recipe", ARGUMENT_FILE,
        files_write},
    {"w!", "[FILE]", "The same without any question", ARGUMENT_FILE, files_force_write},
    {"wq", "[FILE]", "Save, and then quit", ARGUMENT_FILE, files_write_and_quit},
    {"reload", "", "Read the file again, and apply the same edits", .run = files_reload},
    {"help", "", "Show the keys and commands", .page = &HELP_PAGE},
    {"q", "", "Quit, asking first if edits are unsaved", .run = files_quit},
    {"q!", "", "Quit, and lose any unsaved edits", .run = run_abandon},
};
/* clang-format on */

const CommandInfo *command_info(int index)
{
    return index < COUNT_OF(COMMANDS) ? &COMMANDS[index] : NULL;
}

const CommandInfo *command_named(const char *name)
{
    static const char *const aliases[][2] = {{"quit", "q"}, {"write", "w"}, {"save", "w"},
                                             {"x", "wq"},   {"i", "input"}, {"h", "help"}};
    for (int i = 0; i < COUNT_OF(aliases); i++)
        name = strcmp(name, aliases[i][0]) == 0 ? aliases[i][1] : name;
    for (int i = 0; i < COUNT_OF(COMMANDS); i++)
        if (strcmp(COMMANDS[i].name, name) == 0)
            return &COMMANDS[i];
    return NULL;
}

void command_run(Editor *editor, const char *line)
{
    line += strspn(line, " :");
    size_t name = strcspn(line, " "), start = name + strspn(line + name, " "), end = strlen(line);
    while (end > start && line[end - 1] == ' ')
        end--;
    const char *argument = arena_substring(editor->scratch, line + start, end - start);
    const CommandInfo *command = command_named(arena_substring(editor->scratch, line, name));
    if (!name)
        return;
    if (!command)
        guard_fail("there is no command '%.*s'; %s lists them", (int)name, line,
                   editor_key(editor, ACTION_HELP));
    if (*argument ? !*command->usage : *command->usage && *command->usage != '[')
        guard_fail("usage: :%s %s", command->name, command->usage);
    if (command->page)
        editor_open(editor, command->page, NOWHERE);
    else if (command->run)
        command->run(editor, argument);
    else
        run_edit(editor, command->name, argument);
}
