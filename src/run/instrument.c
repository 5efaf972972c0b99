/*
 * The model as the runtime gets it: as it would be saved, with every node named and more outputs. The runtime
 * finds external data only from a model's path, and follows no link out of that folder, so the data is
 * copied.
 */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/escape.h"
#include "document/value_info.h"
#include "file/fields.h"
#include "file/wire.h"
#include "graph/patch.h"
#include "run/job.h"

/* A view of its own, so that the new names do not count as edits that outdate recorded shapes. */
static const View *with_all_nodes_named(Arena *arena, const View *edited)
{
    View *view = COPY_ARRAY(arena, View, edited, 1);

    view->nodes.items = COPY_ARRAY(arena, const Node *, edited->nodes.items, edited->nodes.count);
    for (NodeId id = 0; id < view->nodes.count; id++)
        if (!view_node(view, id)->name[0] && !view_node(view, id)->removed)
            patch_node(view, id)->name = arena_format(view->arena, MADE_UP_NAME "%d#", id);
    return view;
}

static void append_field(Text *out, int number, const Text *body)
{
    uint8_t varint[VARINT_MAX_BYTES];

    text_append_bytes(out, varint, varint_write(varint, number << 3 | WIRE_BYTES));
    text_append_bytes(out, varint, varint_write(varint, body->count));
    text_append_bytes(out, text_string(body), body->count);
}

/* A second graph at the end of a file is merged into the first, so this adds outputs to it. */
static Text more_outputs(Arena *arena, const View *view, Ids wanted)
{
    Text graph = {.arena = arena}, model = {.arena = arena};
    Ids outputs = run_outputs(arena, view);
    bool *listed = NEW_ARRAY(arena, bool, view->tensors.count);

    for (int i = 0; i < outputs.count; i++)
        listed[outputs.items[i]] = true;
    for (int i = 0; i < wanted.count; i++) {
        Text name = {.arena = arena}, record = {.arena = arena};
        if (listed[wanted.items[i]])
            continue;
        string_to_bytes(&name, view_tensor(view, wanted.items[i])->name);
        append_field(&record, IN_VALUE_INFO_NAME, &name);
        append_field(&graph, IN_GRAPH_OUTPUT, &record);
    }
    if (graph.count)
        append_field(&model, IN_MODEL_GRAPH, &graph);
    return model;
}

static _Noreturn void fail_to_write(const char *cause)
{
    guard_fail("cannot write a temporary copy of the model, for which TMPDIR names the folder: %s", cause);
}

const char *write_instrumented_model(Arena *arena, const Job *job)
{
    const View *view = job->state->view;
    const char *path = arena_format(arena, "%s/onnxed-run.onnx", job->runner->folder);
    Notes warnings = {0};
    SaveOptions options = value_info_save_options(arena, job->state, SHAPES_KEEP, &warnings);
    Text more = more_outputs(arena, view, job->wanted);
    Error error = {0};

    /* The copy of an earlier job would take up room until this one is whole. */
    remove(path);
    if (!view_save(with_all_nodes_named(arena, view), path, &options, &error))
        fail_to_write(error_message(&error));
    FILE *file = fopen(path, "ab");
    if (!file)
        fail_to_write(strerror(errno));
    size_t written = fwrite(text_string(&more), 1, more.count, file);
    if (fclose(file) != 0 || written != (size_t)more.count)
        fail_to_write(strerror(errno));
    return path;
}
