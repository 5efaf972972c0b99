/* What the commands share: opening a model and applying the edits that the options name. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "document/queries.h"
#include "edit/recipe.h"
#include "file/load.h"
#include "target/target.h"

const char *call_value(const Call *call, OptionId id)
{
    return arguments_value(&call->arguments, id);
}

void call_fail(Call *call)
{
    guard_pass_on(&call->error);
}

static void read_edit(Call *call, const View *view, Given given, Edits *edits)
{
    const char *option = option_get(given.id)->name;
    if (given.id == OPTION_RECIPE) {
        if (!recipe_read(call->arena, given.value, view, edits, &call->error))
            call_fail(call);
        return;
    }
    if (given.id == OPTION_CHOOSE && !*given.value)
        guard_fail("--choose needs the key of a repair; `onnxed check --json` lists them");
    if (!edit_parse_all(call->arena, view, given.id == OPTION_CHOOSE ? "repair" : option, given.value,
                        document_settings(call->document).column_major, edits, &call->error))
        guard_fail("--%s %s: %s", option, given.value, error_message(&call->error));
}

/* Repairs follow the other edits, and folding comes last, wherever they were typed. */
static Edits read_edits(Call *call)
{
    static const OptionSet rounds[] = {TAKES(REPAIR) - 1, TAKES(CHOOSE), TAKES(REPAIR), TAKES(FOLD)};
    Edits edits = {0};
    const View *view = NULL;
    for (int round = 0; round < COUNT_OF(rounds); round++) {
        for (int i = 0; i < call->arguments.options.count; i++) {
            Given given = call->arguments.options.items[i];
            if (!(rounds[round] >> given.id & 1))
                continue;
            view = view ? view : view_create(call->arena, document_model(call->document));
            read_edit(call, view, given, &edits);
        }
    }
    return edits;
}

const State *call_open_quietly(Call *call)
{
    Settings settings = {.column_major = call_value(call, OPTION_COLUMN_MAJOR) != NULL,
                         .rewrites_value_info = call_shape_policy(call) != SHAPES_KEEP};
    if (call_value(call, OPTION_TARGET)) {
        settings.target = target_load(call->arena, call_value(call, OPTION_TARGET), &call->error);
        if (!settings.target)
            call_fail(call);
    }
    Model *model = model_open(call->arguments.operands.items[0], &call->error);
    call->document = model ? document_create(model, settings, &call->error) : NULL;
    if (!call->document)
        call_fail(call);
    Edits edits = read_edits(call);
    if (!document_apply(call->document, edits.items, edits.count, NULL, &call->error))
        call_fail(call);
    return document_state(call->document);
}

const State *call_open(Call *call)
{
    const State *state = call_open_quietly(call);
    for (int i = 0; i < state->notes.count; i++)
        report_line(&call->diagnostics, STYLE_FAINT, "note: %s", state->notes.items[i]);
    report_flush(&call->diagnostics);
    return state;
}

const Model *call_open_model(Call *call, const char *path)
{
    model_close(call->other_model);
    call->other_model = model_open(path, &call->error);
    if (!call->other_model)
        call_fail(call);
    return call->other_model;
}

void call_mention_errors(Call *call, const State *state)
{
    int errors = state_blocking_errors(state);
    if (errors)
        report_line(&call->diagnostics, STYLE_FAINT,
                    "note: the model has %d error%s; `onnxed check` explains %s", errors,
                    errors == 1 ? "" : "s", errors == 1 ? "it" : "them");
}

ShapePolicy call_shape_policy(const Call *call)
{
    const char *value = call_value(call, OPTION_SHAPES);
    ShapePolicy shapes = SHAPES_KEEP;
    if (value && !shape_policy_read(value, &shapes))
        guard_fail("--shapes takes keep, all or none, not '%s'; an input's shape is set with --input", value);
    return shapes;
}

double call_tolerance(const Call *call)
{
    const char *value = call_value(call, OPTION_TOLERANCE);
    char *end = NULL;
    double tolerance = value ? strtod(value, &end) : NAN;
    if (value && (end == value || *end || !isfinite(tolerance) || tolerance < 0))
        guard_fail("--tolerance takes a number of 0 or more, such as 1e-4, not '%s'", value);
    return tolerance;
}

int call_depth(const Call *call, int fallback)
{
    const char *value = call_value(call, OPTION_DEPTH);
    char *end = NULL;
    long depth = value ? strtol(value, &end, 10) : fallback;
    if (value && (*end || depth < 1))
        guard_fail("--depth takes a whole number of 1 or more, not '%s'", value);
    return depth < INT_MAX ? (int)depth : INT_MAX;
}

const char *call_output(const Call *call)
{
    const char *path = call_value(call, OPTION_OUTPUT);
    if (!path || !*path)
        guard_fail("say where to write, with -o OUT");
    return path;
}

WritePlan *call_write_plan(const Call *call)
{
    WritePlan *plan = write_plan_create(call->arena, document_model(call->document));
    int count = 0;
    const Edit *edits = document_edits(call->document, &count);
    edits_protect_files(plan, edits, count);
    for (int i = 0; i < call->arguments.options.count; i++) {
        Given given = call->arguments.options.items[i];
        if (given.id == OPTION_RECIPE)
            write_plan_protect(plan, given.value, "a recipe that is being read");
        else if (given.id == OPTION_TARGET && !target_is_builtin(given.value))
            write_plan_protect(plan, given.value, "the profile that is being read");
    }
    return plan;
}
