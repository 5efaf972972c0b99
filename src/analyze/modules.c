/*
 * TorchScript and TensorFlow exports name a node by its path, "/encoder/layer.0/MatMul". PyTorch's dynamo
 * exporter writes a property instead: ": Net/encoder: pkg.Encoder/encoder.layer.0: pkg.Layer/mm: aten.mm".
 */
#include "analyze/modules.h"

#include <string.h>

#include "analyze/module_groups.h"
#include "analyze/roles.h"
#include "base/limits.h"
#include "file/load.h"

typedef struct {
    const char *name, *class_name;
} Segment;

typedef VECTOR(Segment) Segments;

static Segments segments_of(Arena *arena, const View *view, NodeId id)
{
    const Model *model = view->model;
    const Node *node = id < model->nodes.count ? &model->nodes.items[id] : NULL;
    const char *property = node ? model_node_property(model, node, "namespace", arena) : NULL;
    const char *whole = property ? property : node ? node->name : "";
    /* A node that TensorFlow fused has the names of all its parts, with semicolons between. */
    char *at = arena_substring(arena, whole, strcspn(whole, ";"));
    const char *outer = "";
    Segments segments = {0};
    for (char *end; segments.count < LIMIT_NESTING && (end = strchr(at, '/')); at = end + 1) {
        *end = '\0';
        Segment segment = {at, ""};
        char *colon = property ? strstr(at, ": ") : NULL;
        if (colon) {
            const char *dot = strrchr(colon, '.');
            segment.class_name = dot ? dot + 1 : colon + 2;
            *colon = '\0';
            size_t length = strlen(outer);
            if (length && strncmp(at, outer, length) == 0 && at[length] == '.')
                segment.name += length + 1;
            outer = at;
        }
        /* The second is what PyTorch writes for a node that its own passes made. */
        if (*segment.name && strcmp(segment.name, "_empty_nn_module_stack_from_metadata_hook") != 0)
            PUSH(arena, segments, segment);
    }
    return segments;
}

static void append_segment(Text *path, Segment segment)
{
    text_append(path, path->count ? "/" : "");
    text_append(path, segment.name);
}

const char *module_path_of(Arena *arena, const View *view, NodeId node)
{
    Segments segments = segments_of(arena, view, node);
    Text path = {.arena = arena};
    for (int i = 0; i < segments.count; i++)
        append_segment(&path, segments.items[i]);
    return text_string(&path);
}

static int intern(Modules *modules, Map *paths, Segments segments, Arena *scratch)
{
    Arena *arena = paths->arena;
    Text path = {.arena = scratch};
    int module = ROOT_MODULE;
    for (int i = 0; i < segments.count; i++) {
        append_segment(&path, segments.items[i]);
        int child = map_get(paths, text_string(&path));
        if (child == MAP_ABSENT) {
            const char *kept = arena_string(arena, text_string(&path));
            child = modules->all.count;
            PUSH(arena, modules->all,
                 (Module){kept, kept + path.count - strlen(segments.items[i].name),
                          arena_string(arena, segments.items[i].class_name), module, i + 1});
            map_put(paths, kept, child);
        }
        module = child;
    }
    return module;
}

static int common_ancestor(const Modules *modules, int a, int b)
{
    while (a != b) {
        int *younger = a > b ? &a : &b;
        *younger = modules->all.items[*younger].parent;
    }
    return a;
}

static NodeId first_reader(const View *view, NodeId id)
{
    const Node *node = view_node(view, id);
    if (!node->output_count || node->outputs[0] == NO_ID)
        return NO_ID;
    Ids readers = view_consumers(view, node->outputs[0]);
    return readers.count ? readers.items[0] : NO_ID;
}

static bool is_stray(const Node *node, int module)
{
    return node_is(node, "Constant") || (module == ROOT_MODULE && node->name[0] != '/');
}

/* `named` holds the module that each node names itself. */
static void adopt_strays(const Modules *modules, const int *named, int *of_node, const View *view, Ids order)
{
    const Node *nodes = view->model->nodes.items;
    int before = ROOT_MODULE, first_stray = 0;
    for (int i = 0; i < order.count; i++) {
        NodeId id = order.items[i];
        if (is_stray(&nodes[id], named[id]))
            continue;
        for (int around = common_ancestor(modules, before, named[id]); first_stray < i; first_stray++)
            of_node[order.items[first_stray]] = around;
        before = named[id];
        first_stray = i + 1;
    }
    for (int i = order.count - 1; i >= 0; i--) {
        NodeId id = order.items[i], reader = is_stray(&nodes[id], named[id]) ? first_reader(view, id) : NO_ID;
        if (reader == NO_ID || reader >= view->model->nodes.count)
            continue;
        /* A fused Conv has lost its module, but the Relu right after it is a sibling. */
        int sibling = i + 1 < order.count && reader == order.items[i + 1]
                          ? modules->all.items[named[reader]].parent
                          : ROOT_MODULE;
        if (node_is(&nodes[id], "Constant"))
            of_node[id] = of_node[reader];
        else if (modules->all.items[sibling].depth > modules->all.items[of_node[id]].depth)
            of_node[id] = sibling;
    }
}

/* So that a weight counts towards the layer that uses it, and a block takes along what prepares its sizes. */
static void follow_readers(const Modules *modules, int *of_node, const View *view, const uint8_t *roles,
                           Ids order)
{
    for (int i = order.count - 1; i >= 0; i--) {
        NodeId id = order.items[i], reader = roles[id] == NODE_DATA ? NO_ID : first_reader(view, id);
        if (reader != NO_ID && reader < view->model->nodes.count &&
            (roles[id] == NODE_CONSTANT ||
             common_ancestor(modules, of_node[id], of_node[reader]) == of_node[id]))
            of_node[id] = of_node[reader];
    }
}

const Modules *modules_find(Arena *arena, const Analysis *analysis, const Progress *progress)
{
    const View *view = analysis->view;
    const Model *model = view->model;
    Modules *modules = NEW(arena, Modules);
    int *of_node = NEW_ARRAY(arena, int, model->nodes.count);
    Map paths = {.arena = arena};
    Arena *scratch = arena_child(arena);
    PUSH(arena, modules->all, (Module){"", "", ""});
    for (NodeId id = 0; id < model->nodes.count; id++) {
        if (id % 4096 == 0)
            progress_report(progress, id, model->nodes.count);
        of_node[id] = intern(modules, &paths, segments_of(scratch, view, id), scratch);
        arena_reset(scratch);
    }
    const int *named = COPY_ARRAY(scratch, int, of_node, model->nodes.count);
    for (ScopeId scope = 0; scope < model->scopes.count; scope++)
        adopt_strays(modules, named, of_node, view, model->scopes.items[scope].order);
    const uint8_t *roles = node_roles(scratch, analysis, NULL, NO_ID, NULL);
    add_module_groups(arena, modules, of_node, view, roles);
    for (ScopeId scope = 0; scope < model->scopes.count; scope++)
        follow_readers(modules, of_node, view, roles, model->scopes.items[scope].order);
    arena_destroy(scratch);
    modules->of_node = of_node;
    return modules;
}

int module_of(const Modules *modules, const View *view, NodeId node)
{
    for (int hops = 0; node >= view->model->nodes.count; hops++)
        node = hops < LIMIT_NESTING ? first_reader(view, node) : NO_ID;
    return node == NO_ID ? ROOT_MODULE : modules->of_node[node];
}

const char *module_title(Arena *arena, const Modules *modules, int module, bool whole)
{
    const Module *own = &modules->all.items[module];
    const char *name = whole ? own->path : own->name;
    return own->repeats ? arena_format(arena, "%s ×%d", name, own->repeats) : name;
}
