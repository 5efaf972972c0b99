/* onnxed graph */
#include <string.h>

#include "analyze/architecture.h"
#include "cli/command.h"
#include "draw/export.h"

/* As many boxes as the editor's first screen has rows on a large terminal; and the edges between a node and
 * what counts as near it. */
enum { USUAL_BOXES = 32, NEAR = 3 };

/* By its path, or by an end of it that follows a slash. ROOT_MODULE if there is none. */
static int find_module(Arena *arena, const Modules *modules, const char *name)
{
    const char *ending = arena_format(arena, "/%s", name += *name == '/');
    for (int module = ROOT_MODULE + 1; module < modules->all.count; module++)
        if (strcmp(modules->all.items[module].path, name) == 0 ||
            ends_with(modules->all.items[module].path, ending))
            return module;
    return ROOT_MODULE;
}

static Place find_place(const View *view, const char *name)
{
    for (NodeId id = 0; id < view->nodes.count; id++)
        if (!view_node(view, id)->removed && strcmp(view_node(view, id)->name, name) == 0)
            return AT_NODE(id);
    TensorId id = view_find_tensor_anywhere(view, name);
    if (id == NO_ID)
        return NOWHERE;
    const Tensor *tensor = view_tensor(view, id);
    Ids readers = view_consumers(view, id);
    return tensor->producer != NO_ID       ? AT_NODE(tensor->producer)
           : tensor->data && readers.count ? AT_NODE(readers.items[0])
                                           : AT_TENSOR(id);
}

static bool is_within(const Modules *modules, int module, int outer)
{
    while (module > outer)
        module = modules->all.items[module].parent;
    return module == outer;
}

/* Adds the entries that an edge joins to those that are shown. */
static bool *with_neighbours(Arena *arena, const Listing *listing, const bool *shown)
{
    bool *more = COPY_ARRAY(arena, bool, shown, listing->entries.count);
    for (int entry = 0; entry < listing->entries.count; entry++) {
        for (int i = listing->first_link[entry]; i < listing->first_link[entry + 1]; i++) {
            more[entry] |= shown[listing->links[i].source];
            more[listing->links[i].source] |= shown[entry];
        }
    }
    return more;
}

/* Everything down to that depth below `top` is open, and so is what is around `top`. */
static const bool *fold_to_depth(Arena *arena, const Modules *modules, int top, int depth)
{
    bool *folded = NEW_ARRAY(arena, bool, modules->all.count);
    for (int module = ROOT_MODULE + 1; module < modules->all.count; module++)
        folded[module] = is_within(modules, module, top)
                             ? modules->all.items[module].depth - modules->all.items[top].depth >= depth
                             : !is_within(modules, top, module);
    return folded;
}

static const Listing *list_around(const Call *call, ListingRequest request, const char *name,
                                  const bool **shown)
{
    const View *view = request.analysis->view;
    Place place = request.revealed = find_place(view, name);
    int module = is_somewhere(place) ? ROOT_MODULE : find_module(call->arena, request.modules, name);
    if (!is_somewhere(place) && !module)
        guard_fail("no node, tensor or module is called '%s'; `onnxed shapes` lists the tensors, and `onnxed "
                   "graph` the modules",
                   name);
    if (module)
        request.folded = fold_to_depth(call->arena, request.modules, module, call_depth(call, INT32_MAX));
    else
        request.scope =
            place.node == NO_ID ? view_tensor(view, place.tensor)->scope : view_node(view, place.node)->scope;
    const Listing *listing = listing_make(call->arena, &request);
    bool *near = NEW_ARRAY(call->arena, bool, listing->entries.count);
    for (int i = 0; i < listing->entries.count; i++) {
        Place own = listing->entries.items[i].place;
        near[i] = !module
                      ? same_place(own, place)
                      : own.node != NO_ID &&
                            is_within(request.modules, module_of(request.modules, view, own.node), module);
    }
    for (int step = 0; step < (module ? 1 : call_depth(call, NEAR)) && step < listing->entries.count; step++)
        near = with_neighbours(call->arena, listing, near);
    *shown = near;
    return listing;
}

static const Listing *list_whole(const Call *call, ListingRequest request)
{
    const Listing *open = listing_make(call->arena, &request);
    if (call_value(call, OPTION_DEPTH))
        request.folded = fold_to_depth(call->arena, request.modules, ROOT_MODULE, call_depth(call, 0));
    else if (open->entries.count > USUAL_BOXES)
        request.folded = fold_to_fit(call->arena, open, request.modules, USUAL_BOXES);
    return request.folded ? listing_make(call->arena, &request) : open;
}

static Status run(Call *call)
{
    const char *format = call_value(call, OPTION_FORMAT), *around = call_value(call, OPTION_AROUND);
    bool is_dot = format && strcmp(format, "dot") == 0;
    if (format && !is_dot && strcmp(format, "text") != 0)
        guard_fail("--format takes text or dot, not '%s'; Graphviz makes other formats from dot", format);
    const Analysis *analysis = call_open(call)->analysis;
    ListingRequest request = {analysis,
                              NULL,
                              MAIN_SCOPE,
                              severity_levels(call->arena, analysis),
                              true,
                              modules_find(call->arena, analysis, NULL),
                              .revealed = NOWHERE};
    const bool *shown = NULL;
    const Listing *listing = around ? list_around(call, request, around, &shown) : list_whole(call, request);
    (is_dot ? diagram_print_dot : diagram_print)(
        &call->out.pending, diagram_make(call->arena, listing, shown, call_value(call, OPTION_COMPACT)));
    return STATUS_DONE;
}

const Command GRAPH_COMMAND = {
    .name = "graph",
    .usage = "[EDITS] [--format text|dot] [--depth N] [--around NAME] MODEL",
    .summary = "the graph as boxes and edges",
    .options = TAKES_EDITS | TAKES(FORMAT) | TAKES(DEPTH) | TAKES(AROUND) | TAKES(COMPACT),
    .operand_count = 1,
    .run = run,
};
