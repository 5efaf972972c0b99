/* onnxed run */
#include "report/run.h"

#include <math.h>
#include <string.h>

#include "cli/command.h"
#include "file/npy.h"

enum { MOST_NAMES = 8 };

static _Noreturn void fail_for_name(Arena *arena, const View *view, Ids ports, Given given)
{
    const char *role = given.id == OPTION_FEED ? "input" : "output", *sign = strchr(given.value, '=');
    Text text = {.arena = arena};
    if (sign)
        text_format(&text, "there is no %s %.*s", role, (int)(sign - given.value), given.value);
    else
        text_format(&text, "say which %s it is for, as NAME=FILE.npy", role);
    for (int i = 0; i < ports.count && i < MOST_NAMES; i++)
        text_format(&text, "%s%s", i ? ", " : "; the model has ", view_tensor(view, ports.items[i])->name);
    if (ports.count > MOST_NAMES)
        text_format(&text, " and %d more", ports.count - MOST_NAMES);
    guard_fail("--%s %s: %s", option_get(given.id)->name, given.value, text_string(&text));
}

/* Reads NAME=FILE. Both may hold an = themselves, so the longest name that fits is taken. */
static void read_array(Arena *arena, const View *view, Ids ports, Given given, UserArrays *arrays)
{
    UserArray array = {ports.count == 1 && !strchr(given.value, '=') ? ports.items[0] : NO_ID, given.value};
    for (int i = 0; i < ports.count; i++) {
        const char *name = view_tensor(view, ports.items[i])->name;
        size_t length = strlen(name);
        if (starts_with(given.value, name) && given.value[length] == '=' &&
            given.value + length >= array.path)
            array = (UserArray){ports.items[i], given.value + length + 1};
    }
    if (array.tensor == NO_ID)
        fail_for_name(arena, view, ports, given);
    if (user_array_find(arrays, array.tensor))
        guard_fail("--%s is given twice for %s; keep one", option_get(given.id)->name,
                   view_tensor(view, array.tensor)->name);
    array.data = npy_read(arena, array.path);
    PUSH(arena, *arrays, array);
}

static RunRequest read_request(Call *call, const View *view)
{
    RunRequest request = {.keeps_outputs = call_value(call, OPTION_DUMP) != NULL};
    Ids inputs = view_inputs(view, call->arena), outputs = run_outputs(call->arena, view);
    for (int i = 0; i < call->arguments.options.count; i++) {
        Given given = call->arguments.options.items[i];
        if (given.id == OPTION_FEED)
            read_array(call->arena, view, inputs, given, &request.feeds);
        else if (given.id == OPTION_EXPECT)
            read_array(call->arena, view, outputs, given, &request.expectations);
        else if (given.id == OPTION_CUSTOM_OPS)
            PUSH(call->arena, request.libraries, given.value);
    }
    if (request.expectations.count && !request.feeds.count && inputs.count)
        guard_fail("--expect needs the data that gave that result: add --feed NAME=FILE.npy");
    return request;
}

static void dump(Call *call, const RunRequest *request, RunResult *result)
{
    WritePlan *plan = call_write_plan(call);
    for (int i = 0; i < request->feeds.count; i++)
        write_plan_protect(plan, request->feeds.items[i].path, "the data that is fed");
    for (int i = 0; i < request->expectations.count; i++)
        write_plan_protect(plan, request->expectations.items[i].path, "what an output is expected to be");
    for (int i = 0; i < request->libraries.count; i++)
        write_plan_protect(plan, request->libraries.items[i], "a library of custom operators");
    if (call->other_model)
        write_plan_protect(plan, call->other_model->path, "the model that this one is compared with");
    run_dump(call->arena, result, plan, call_value(call, OPTION_DUMP));
}

static RunResult *run_with_other_model(Call *call, RunRequest request)
{
    const char *path = call_value(call, OPTION_AGAINST);
    State *other =
        path ? state_build(call_open_model(call, path), NULL, 0, (Settings){0}, NULL, &call->error) : NULL;
    if (path && !other)
        return NULL;
    request.against = other;
    RunResult *result = run_requested(call->arena, call->document, &request, NULL, &call->error);
    state_destroy(other);
    return result;
}

static Status run(Call *call)
{
    double tolerance = call_tolerance(call);
    const State *state = call_open(call);
    RunRequest request = read_request(call, state->view);
    request.tolerance = isnan(tolerance) ? NULL : &tolerance;
    RunResult *result = run_with_other_model(call, request);

    if (!result)
        call_fail(call);
    if (result->outputs.count)
        dump(call, &request, result);
    if (call_value(call, OPTION_JSON)) {
        Json json = json_begin(&call->out);
        json_run(&json, state->view, result);
        json_close(&json);
    } else {
        report_run(&call->out, state->analysis, result);
    }
    call_mention_errors(call, state);
    return run_passed(result) ? STATUS_DONE : STATUS_FOUND;
}

const Command RUN_COMMAND = {
    .name = "run",
    .usage = "[EDITS] [OPTIONS] MODEL",
    .summary = "run it in ONNX Runtime, and compare shapes and numbers",
    .options = TAKES_EDITS | TAKES(JSON) | TAKES(FEED) | TAKES(EXPECT) | TAKES(AGAINST) | TAKES(TOLERANCE) |
               TAKES(DUMP) | TAKES(CUSTOM_OPS),
    .operand_count = 1,
    .run = run,
};
