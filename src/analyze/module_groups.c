#include "analyze/module_groups.h"

#include <ctype.h>
#include <string.h>

#include "analyze/blocks.h"

enum {
    /* So many rows can be taken in at a glance. A module with more nodes of its own than the second is cut
       up. */
    MOST_MEMBERS = 10,
    MOST_OWN_NODES = 64,
    /* Between much larger modules, a run of so many nodes is glue, such as the making of a mask. */
    LEAST_GLUE = 4,
    /* Attention and feed-forward take turns, and so may up to this many blocks. */
    LONGEST_PERIOD = 6,
};

/* What a module holds directly: a module, or else a data node. */
typedef struct {
    int module; /* ROOT_MODULE for a node. */
    NodeId node;
    int size;         /* Data nodes. */
    uint64_t weights; /* The sum of a hash of each layer's operator and weight's shape. */
    bool has_stride;
} Member;

typedef VECTOR(Member) Members;

typedef struct {
    Arena *arena, *scratch;
    Modules *modules;
    int *of_node;
    BlockFinder finder;
    int blocks, stages; /* Numbered so far. */
} Grouper;

static Member node_member(const View *view, NodeId id)
{
    const Node *node = view_node(view, id);
    TensorId weight = layer_weight(view, id);
    const Data *data = weight == NO_ID ? NULL : view_constant(view, weight);
    const Attribute *strides = node_attribute(node, "strides");
    Member member = {ROOT_MODULE, id, 1,
                     .has_stride = strides && strides->ints && strides->count && strides->ints[0] > 1};
    if (data || node->function != NO_ID)
        member.weights = hash_bytes(node->op_type, strlen(node->op_type)) *
                         (data ? hash_bytes(data->dims, data->rank * sizeof *data->dims) | 1 : 1);
    return member;
}

static void add_up(Member *sum, Member more)
{
    sum->size += more.size;
    sum->weights += more.weights;
    sum->has_stride |= more.has_stride;
}

static Module *module_at(const Grouper *grouper, int module)
{
    return &grouper->modules->all.items[module];
}

/* A new module around these members of `parent`. */
static Member wrap(Grouper *grouper, int parent, const Member *members, int count, const char *name)
{
    const char *outer = module_at(grouper, parent)->path;
    const char *path = arena_format(grouper->arena, "%s%s%s", outer, *outer ? "/" : "", name);
    Member group = {grouper->modules->all.count};
    PUSH(grouper->arena, grouper->modules->all,
         (Module){path, path + strlen(path) - strlen(name), "", parent, .is_found = true});
    for (int i = 0; i < count; i++) {
        add_up(&group, members[i]);
        if (members[i].module)
            module_at(grouper, members[i].module)->parent = group.module;
        else
            grouper->of_node[members[i].node] = group.module;
    }
    return group;
}

/* The length of the name without the number at its end. */
static size_t stem_length(const char *name)
{
    size_t length = strlen(name);
    while (length && isdigit((unsigned char)name[length - 1]))
        length--;
    return length;
}

/* An exporter numbers the first "dense" with nothing, and the second "dense_1". */
static bool have_one_stem(const char *a, const char *b)
{
    size_t length = stem_length(a);
    return strncmp(a, b, length) == 0 &&
           (stem_length(b) == length || (!a[length] && stem_length(b) == length + 1));
}

static bool are_alike(const Grouper *grouper, Member a, Member b)
{
    const Module *first = module_at(grouper, a.module), *second = module_at(grouper, b.module);
    return a.weights == b.weights && !a.module == !b.module && have_one_stem(first->name, second->name) &&
           strcmp(first->class_name, second->class_name) == 0;
}

static const char *name_of_repeats(Grouper *grouper, Member first, Member last)
{
    if (!first.module || !last.module)
        return "layers";
    const char *name = module_at(grouper, last.module)->name;
    return arena_format(grouper->scratch, "%s-%s", module_at(grouper, first.module)->name,
                        name + stem_length(name));
}

/* Members without weights, such as a cache's Concat between two layers, are passed over and taken along. */
static Members group_repeats(Grouper *grouper, int parent, Members members, int longest_period)
{
    VECTOR(int) layers = {0};
    for (int i = 0; i < members.count; i++)
        if (members.items[i].weights && (longest_period > 1 || members.items[i].module))
            PUSH(grouper->scratch, layers, i);
    Members grouped = {0};
    int done = 0;
    for (int start = 0; start < layers.count;) {
        int period = 1, repeats = 1;
        for (int step = 1; step <= longest_period; step++) {
            int alike = 0;
            while (start + step + alike < layers.count &&
                   are_alike(grouper, members.items[layers.items[start + alike]],
                             members.items[layers.items[start + step + alike]]))
                alike++;
            if (alike >= step && (1 + alike / step) * step > repeats * period) {
                period = step;
                repeats = 1 + alike / step;
            }
        }
        int first = layers.items[start], last = layers.items[start + period * repeats - 1];
        start += period * repeats;
        if (repeats < 2)
            continue;
        for (; done < first; done++)
            PUSH(grouper->scratch, grouped, members.items[done]);
        Member group = wrap(grouper, parent, members.items + first, last - first + 1,
                            name_of_repeats(grouper, members.items[first], members.items[last]));
        module_at(grouper, group.module)->repeats = repeats;
        if (members.items[first].module)
            module_at(grouper, group.module)->class_name =
                module_at(grouper, members.items[first].module)->class_name;
        PUSH(grouper->scratch, grouped, group);
        done = last + 1;
    }
    for (; done < members.count; done++)
        PUSH(grouper->scratch, grouped, members.items[done]);
    return grouped;
}

/* A stage starts where the resolution drops; failing that, after so many members. */
static Members group_stages(Grouper *grouper, int parent, Members members)
{
    int strides = 0;
    for (int i = 1; i < members.count; i++)
        strides += members.items[i].has_stride;
    bool by_stride = strides > 1 && strides < members.count / 2;
    int most = by_stride                                     ? members.count
               : members.count < MOST_MEMBERS * MOST_MEMBERS ? 1 + members.count / MOST_MEMBERS
                                                             : MOST_MEMBERS;
    Members stages = {0};
    for (int first = 0, end = 1; end <= members.count; end++) {
        if (end < members.count && end - first < most && !(by_stride && members.items[end].has_stride))
            continue;
        Member stage = end - first == 1 ? members.items[first]
                                        : wrap(grouper, parent, members.items + first, end - first,
                                               arena_format(grouper->scratch, "stage %d", ++grouper->stages));
        PUSH(grouper->scratch, stages, stage);
        first = end;
    }
    return stages;
}

static Member wrap_block(Grouper *grouper, int parent, const Member *members, int count)
{
    return wrap(grouper, parent, members, count,
                arena_format(grouper->scratch, "block %d", ++grouper->blocks));
}

/* Adds what a run of nodes becomes. */
static void add_blocks(Grouper *grouper, int parent, const Member *run, int count, Members *out)
{
    NodeId *nodes = NEW_ARRAY(grouper->scratch, NodeId, count);
    for (int i = 0; i < count; i++)
        nodes[i] = run[i].node;
    const bool *ends = find_block_ends(grouper->scratch, &grouper->finder, (Ids){count, nodes});
    Members blocks = {0};
    for (int first = 0, last = 0; last < count; last++) {
        if (!ends[last])
            continue;
        Member block =
            last == first ? run[first] : wrap_block(grouper, parent, run + first, last - first + 1);
        PUSH(grouper->scratch, blocks, block);
        first = last + 1;
    }
    blocks = group_repeats(grouper, parent, blocks, LONGEST_PERIOD);
    while (blocks.count > MOST_MEMBERS)
        blocks = group_stages(grouper, parent, blocks);
    for (int i = 0; i < blocks.count; i++)
        PUSH(grouper->scratch, *out, blocks.items[i]);
}

static bool continues_run(const Grouper *grouper, Member first, Member next)
{
    const View *view = grouper->finder.view;
    return !first.module && !next.module &&
           view_node(view, first.node)->scope == view_node(view, next.node)->scope;
}

static void group_members(Grouper *grouper, int parent, Members members)
{
    int own = 0, all = 0;
    for (int i = 0; i < members.count; i++) {
        own += !members.items[i].module;
        all += members.items[i].size;
    }
    Members grouped = {0};
    for (int first = 0, end = 1; first < members.count; first = end++) {
        while (end < members.count && continues_run(grouper, members.items[first], members.items[end]))
            end++;
        const Member *run = members.items + first;
        int count = end - first, layers = 0;
        for (int i = 0; i < count; i++)
            layers += run[i].weights != 0;
        bool is_unnamed = own > MOST_OWN_NODES || (parent == ROOT_MODULE && 2 * own > all);
        if (count > MOST_MEMBERS && is_unnamed && (layers > 1 || count == members.count)) {
            add_blocks(grouper, parent, run, count, &grouped);
        } else if (count >= LEAST_GLUE && count < members.count &&
                   (is_unnamed || (2 * own < all && all > MOST_OWN_NODES))) {
            Member glue = wrap_block(grouper, parent, run, count);
            PUSH(grouper->scratch, grouped, glue);
        } else {
            for (int i = 0; i < count; i++)
                PUSH(grouper->scratch, grouped, run[i]);
        }
    }
    group_repeats(grouper, parent, grouped, 1);
}

/* By module, its members in the order in which their first nodes run. */
static Members *find_members(const Grouper *grouper)
{
    const View *view = grouper->finder.view;
    int count = grouper->modules->all.count;
    Members *members = NEW_ARRAY(grouper->scratch, Members, count);
    int *places = NEW_ARRAY(grouper->scratch, int, count); /* Among the parent's members, from 1. */
    for (ScopeId scope = 0; scope < view->scopes.count; scope++) {
        Ids order = view_scope(view, scope)->removed ? (Ids){0} : view_scope(view, scope)->order;
        for (int i = 0; i < order.count; i++) {
            NodeId id = order.items[i];
            if (id >= view->model->nodes.count || grouper->finder.roles[id] != NODE_DATA)
                continue;
            Member member = node_member(view, id);
            PUSH(grouper->scratch, members[grouper->of_node[id]], member);
            for (int module = grouper->of_node[id]; module != ROOT_MODULE;
                 module = module_at(grouper, module)->parent) {
                Members *siblings = &members[module_at(grouper, module)->parent];
                if (!places[module]) {
                    PUSH(grouper->scratch, *siblings, (Member){module});
                    places[module] = siblings->count;
                }
                add_up(&siblings->items[places[module] - 1], member);
            }
        }
    }
    return members;
}

/* Gives the module its new number, from 1, after giving its parent one. */
static int renumber(const Grouper *grouper, Module *sorted, int *numbers, int *count, int old)
{
    if (!numbers[old]) {
        Module module = *module_at(grouper, old);
        module.parent =
            old == ROOT_MODULE ? ROOT_MODULE : renumber(grouper, sorted, numbers, count, module.parent);
        module.depth = old == ROOT_MODULE ? 0 : sorted[module.parent].depth + 1;
        sorted[*count] = module;
        numbers[old] = ++*count;
    }
    return numbers[old] - 1;
}

void add_module_groups(Arena *arena, Modules *modules, int *of_node, const View *view, const uint8_t *roles)
{
    Arena *scratch = arena_child(arena);
    Grouper grouper = {arena, scratch, modules, of_node, block_finder(scratch, view, roles)};
    const Members *members = find_members(&grouper);
    for (int module = 0, named = modules->all.count; module < named; module++)
        group_members(&grouper, module, members[module]);

    Module *sorted = NEW_ARRAY(scratch, Module, modules->all.count);
    int *numbers = NEW_ARRAY(scratch, int, modules->all.count), count = 0;
    for (int module = 0; module < modules->all.count; module++)
        renumber(&grouper, sorted, numbers, &count, module);
    memcpy(modules->all.items, sorted, count * sizeof *sorted);
    for (NodeId id = 0; id < view->model->nodes.count; id++)
        of_node[id] = numbers[of_node[id]] - 1;
    arena_destroy(scratch);
}
