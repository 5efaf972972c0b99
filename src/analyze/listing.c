#include "analyze/listing.h"

#include <ctype.h>
#include <string.h>

#include "analyze/brief.h"
#include "analyze/cost.h"

typedef struct {
    Arena *arena, *scratch;
    const View *view;
    Listing *listing;
    const ListingRequest *request;
    int *outermost;  /* By module: the fold that it is in, or ROOT_MODULE. NULL while nothing is folded. */
    Places *outputs; /* By fold: the graph's outputs that it makes, whose entries follow its own. */
    Map ports; /* A fold and a name without its numbers, to the entry of the first such input or output. */
} Builder;

static bool is_hidden(const Listing *listing, NodeId node)
{
    return node != NO_ID && listing->request.hiding && listing->roles[node] != NODE_DATA;
}

bool listing_is_noise(const Listing *listing, const View *view, NodeId node)
{
    return is_hidden(listing, node) || node_is(view_node(view, node), "Constant");
}

int listing_entry(const Listing *listing, Place place)
{
    if (place.node != NO_ID)
        return listing->node_entries[place.node] - 1;
    return place.tensor == NO_ID ? -1 : listing->port_entries[2 * place.tensor + place.is_output] - 1;
}

ElementType listing_quantization(const Listing *listing, const Analysis *analysis, TensorId tensor)
{
    Ids readers = view_consumers(analysis->view, tensor);
    for (int i = 0; i < readers.count && listing->request.hiding; i++)
        if (listing->roles[readers.items[i]] == NODE_QUANTIZER)
            return analysis_fact(analysis, NULL, view_node(analysis->view, readers.items[i])->outputs[0])
                ->element;
    return ELEMENT_UNKNOWN;
}

int *listing_module_sizes(Arena *arena, const Listing *listing, const View *view, const Modules *modules)
{
    Ids order = view_scope(view, listing->request.scope)->order;
    int *sizes = NEW_ARRAY(arena, int, modules->all.count);
    for (int i = 0; i < order.count; i++)
        sizes[module_of(modules, view, order.items[i])] += !listing_is_noise(listing, view, order.items[i]);
    for (int module = modules->all.count - 1; module > ROOT_MODULE; module--)
        sizes[modules->all.items[module].parent] += sizes[module];
    return sizes;
}

static void find_outermost(Builder *builder)
{
    const ListingRequest *request = builder->request;
    const Modules *modules = request->modules;
    int *sizes = listing_module_sizes(builder->scratch, builder->listing, builder->view, modules);
    for (int open = request->revealed_module; open != ROOT_MODULE; open = modules->all.items[open].parent)
        sizes[open] = 0;
    builder->outermost = NEW_ARRAY(builder->scratch, int, modules->all.count);
    for (int module = ROOT_MODULE + 1; module < modules->all.count; module++) {
        int around = builder->outermost[modules->all.items[module].parent];
        bool folded =
            !around && request->folded[module] && sizes[module] > 1 &&
            (!request->keeps || request->keeps_module(request->context, &modules->all.items[module]));
        builder->outermost[module] = folded ? module : around;
    }
}

static int fold_of(const Builder *builder, NodeId node)
{
    if (!builder->outermost || node == NO_ID)
        return ROOT_MODULE;
    return builder->outermost[module_of(builder->request->modules, builder->view, node)];
}

/* Where the tensor comes from, if hidden quantisers are passed over. */
static TensorId source_of(const Builder *builder, TensorId tensor)
{
    return builder->request->hiding ? before_quantizers(builder->view, builder->listing->roles, tensor)
                                    : tensor;
}

static bool is_data(const Builder *builder, NodeId node)
{
    uint8_t role = builder->listing->roles[node];
    return role == NODE_DATA || (role == NODE_QUANTIZER && !builder->request->hiding);
}

/* What is known of the edges at the borders of folds, by tensor. */
typedef struct {
    int *read_by; /* The last fold that read it. */
    bool *leaves; /* It is read outside its maker's fold. */
} Crossings;

static void find_crossings(const Builder *builder, Crossings crossings, NodeId id)
{
    int module = fold_of(builder, id);
    Ids reads = listing_is_noise(builder->listing, builder->view, id)
                    ? (Ids){0}
                    : node_reads(builder->scratch, builder->view, id);
    for (int i = 0; i < reads.count; i++) {
        TensorId tensor = source_of(builder, reads.items[i]);
        NodeId maker = tensor == NO_ID ? NO_ID : view_tensor(builder->view, tensor)->producer;
        if (tensor == NO_ID || view_tensor(builder->view, tensor)->data ||
            fold_of(builder, maker) == module || (maker != NO_ID && !is_data(builder, maker)))
            continue;
        crossings.leaves[tensor] |= is_data(builder, id);
        if (module && crossings.read_by[tensor] != module)
            PUSH(builder->arena, builder->listing->folds[module].reads, tensor);
        crossings.read_by[tensor] = module;
    }
}

static void add_to_fold(const Builder *builder, const bool *leaves, NodeId id, Tally *tally)
{
    Fold *fold = &builder->listing->folds[fold_of(builder, id)];
    const Node *node = view_node(builder->view, id);
    uint8_t level = builder->request->severity_levels ? builder->request->severity_levels[id] : 0;
    fold->first = fold->nodes++ ? fold->first : id;
    fold->parameters += node_parameters(builder->view, id);
    fold->severity_level = level > fold->severity_level ? level : fold->severity_level;
    if (listing_is_noise(builder->listing, builder->view, id))
        return;
    fold->last = id;
    if (builder->listing->roles[id] == NODE_DATA)
        tally_add(builder->scratch, tally, builder->request->analysis, id);
    for (int i = 0; i < node->output_count && is_data(builder, id); i++)
        if (node->outputs[i] != NO_ID && leaves[node->outputs[i]])
            PUSH(builder->arena, fold->gives, node->outputs[i]);
}

static void find_folds(Builder *builder, const Scope *scope)
{
    const Modules *modules = builder->request->modules;
    find_outermost(builder);
    Fold *folds = builder->listing->folds = NEW_ARRAY(builder->arena, Fold, modules->all.count);
    builder->outputs = NEW_ARRAY(builder->scratch, Places, modules->all.count);
    Tally *tallies = NEW_ARRAY(builder->scratch, Tally, modules->all.count);
    Crossings crossings = {NEW_ARRAY(builder->scratch, int, builder->view->tensors.count),
                           NEW_ARRAY(builder->scratch, bool, builder->view->tensors.count)};
    for (int i = 0; i < scope->order.count; i++)
        find_crossings(builder, crossings, scope->order.items[i]);
    for (int i = 0; i < scope->outputs.count; i++)
        if (scope->outputs.items[i].tensor != NO_ID)
            crossings.leaves[source_of(builder, scope->outputs.items[i].tensor)] = true;
    for (int i = 0; i < scope->order.count; i++)
        if (fold_of(builder, scope->order.items[i]))
            add_to_fold(builder, crossings.leaves, scope->order.items[i],
                        &tallies[fold_of(builder, scope->order.items[i])]);
    for (int i = 0; i < modules->all.count; i++) {
        const Module *module = &modules->all.items[i];
        /* PyTorch's plain container says less than the operators in it. */
        bool has_class = *module->class_name && strcmp(module->class_name, "Sequential") != 0;
        if (folds[i].nodes)
            folds[i].summary =
                has_class ? module->class_name : tally_text(builder->arena, tallies[i], module->repeats);
    }
}

static void add_entry(const Builder *builder, Entry entry)
{
    Listing *listing = builder->listing;
    PUSH(builder->arena, listing->entries, entry);
    if (entry.place.node != NO_ID)
        listing->node_entries[entry.place.node] = listing->entries.count;
    else
        listing->port_entries[2 * entry.place.tensor + entry.place.is_output] = listing->entries.count;
}

/* The inputs "past.0.key" and "past.1.key" of one fold are one entry. */
static void add_port(Builder *builder, Place place, int module)
{
    Text key = {.arena = builder->scratch};
    text_format(&key, "%d %d ", module, place.is_output);
    for (const char *at = view_tensor(builder->view, place.tensor)->name; *at; at++)
        text_append_bytes(&key, at, !isdigit((unsigned char)*at));
    bool may_share = module && builder->request->modules->all.items[module].repeats &&
                     !same_place(place, builder->request->revealed);
    int first = may_share ? map_get(&builder->ports, text_string(&key)) : MAP_ABSENT;
    if (first != MAP_ABSENT) {
        builder->listing->entries.items[first].alike++;
        builder->listing->port_entries[2 * place.tensor + place.is_output] = first + 1;
        return;
    }
    if (may_share)
        map_put(&builder->ports, text_string(&key), builder->listing->entries.count);
    add_entry(builder, (Entry){place});
}

/* The fold that holds all data nodes that read the input; or ROOT_MODULE. */
static int fold_of_readers(const Builder *builder, TensorId input)
{
    Ids readers = view_consumers(builder->view, input);
    int module = -1;
    for (int i = 0; i < readers.count && module; i++)
        if (is_data(builder, readers.items[i]))
            module = module < 0 || module == fold_of(builder, readers.items[i])
                         ? fold_of(builder, readers.items[i])
                         : ROOT_MODULE;
    return module < 0 ? ROOT_MODULE : module;
}

static void add_fold(Builder *builder, int module)
{
    const Fold *fold = &builder->listing->folds[module];
    TensorId result = fold->gives.count ? fold->gives.items[fold->gives.count - 1] : NO_ID;
    add_entry(builder, (Entry){{fold->last, result}, module});
    for (int i = 0; i < builder->outputs[module].count; i++)
        add_port(builder, builder->outputs[module].items[i], module);
}

static void add_place(Builder *builder, Place place)
{
    const ListingRequest *request = builder->request;
    Listing *listing = builder->listing;
    int module = fold_of(builder, place.is_output
                                      ? view_tensor(builder->view, source_of(builder, place.tensor))->producer
                                      : place.node);
    bool revealed = same_place(place, request->revealed);
    if (is_hidden(listing, place.node) && !revealed) {
        listing->hidden++;
    } else if (module && place.node != NO_ID) {
        if (place.node == listing->folds[module].last)
            add_fold(builder, module);
    } else if (module && !listing->node_entries[listing->folds[module].last]) {
        PUSH(builder->scratch, builder->outputs[module], place);
    } else if (revealed || !request->keeps || request->keeps(request->context, place)) {
        if (place.node != NO_ID || !builder->outermost)
            add_entry(builder, (Entry){place});
        else
            add_port(builder, place, place.is_output ? module : fold_of_readers(builder, place.tensor));
    }
}

static Ids reads_of_entry(const Builder *builder, const Entry *entry)
{
    if (entry->module)
        return (Ids){builder->listing->folds[entry->module].reads.count,
                     builder->listing->folds[entry->module].reads.items};
    if (entry->place.node != NO_ID)
        return node_reads(builder->scratch, builder->view, entry->place.node);
    return (Ids){entry->place.is_output, &entry->place.tensor};
}

static void find_links(const Builder *builder)
{
    Listing *listing = builder->listing;
    int *first = NEW_ARRAY(builder->arena, int, listing->entries.count + 1);
    int *last_reader = NEW_ARRAY(builder->scratch, int, builder->view->tensors.count); /* From 1. */
    VECTOR(Link) links = {0};
    for (int reader = 0; reader < listing->entries.count; reader++) {
        Ids reads = reads_of_entry(builder, &listing->entries.items[reader]);
        for (int i = 0; i < reads.count; i++) {
            TensorId tensor = reads.items[i];
            if (tensor == NO_ID || view_constant(builder->view, tensor))
                continue;
            if (view_tensor(builder->view, tensor)->producer != builder->request->revealed.node)
                tensor = source_of(builder, tensor);
            NodeId maker = view_tensor(builder->view, tensor)->producer;
            int source = is_hidden(listing, maker) && fold_of(builder, maker)
                             ? -1
                             : listing_entry(listing, (Place){maker, tensor});
            if (source < 0 || source == reader)
                continue;
            tensor =
                listing->entries.items[source].alike ? listing->entries.items[source].place.tensor : tensor;
            if (last_reader[tensor] != reader + 1)
                PUSH(builder->arena, links, (Link){source, tensor});
            last_reader[tensor] = reader + 1;
        }
        first[reader + 1] = links.count;
    }
    listing->first_link = first;
    listing->links = links.items;
}

Listing *listing_make(Arena *arena, const ListingRequest *request)
{
    const View *view = request->analysis->view;
    const Scope *scope = view_scope(view, request->scope);
    Listing *listing = NEW(arena, Listing);
    *listing = (Listing){
        *request,
        node_roles(arena, request->analysis, request->frame, request->scope, request->severity_levels),
        .node_entries = NEW_ARRAY(arena, int, view->nodes.count),
        .port_entries = NEW_ARRAY(arena, int, 2 * view->tensors.count)};
    Builder builder = {arena, arena_child(arena), view, listing, request};
    builder.ports.arena = builder.scratch;
    if (request->folded)
        find_folds(&builder, scope);
    Places places = {0};
    places_in_order(builder.scratch, view, request->scope, &places);
    for (int i = 0; i < places.count; i++)
        add_place(&builder, places.items[i]);
    for (int i = 0; listing->folds && i < scope->order.count; i++) {
        NodeId id = scope->order.items[i];
        if (fold_of(&builder, id))
            listing->node_entries[id] = listing->node_entries[listing->folds[fold_of(&builder, id)].last];
    }
    find_links(&builder);
    arena_destroy(builder.scratch);
    return listing;
}

static void raise_level(uint8_t *level, Severity severity)
{
    *level = *level > severity ? *level : 1 + severity;
}

const uint8_t *severity_levels(Arena *arena, const Analysis *analysis)
{
    const View *view = analysis->view;
    uint8_t *levels = NEW_ARRAY(arena, uint8_t, view->nodes.count);
    for (int i = 0; i < analysis->findings.count; i++) {
        const Finding *finding = &analysis->findings.items[i];
        NodeId node = finding->node;
        if (node == NO_ID && finding->tensor != NO_ID)
            node = view_tensor(view, finding->tensor)->producer;
        for (; node != NO_ID; node = view_scope(view, view_node(view, node)->scope)->owner)
            raise_level(&levels[node], finding->severity);
        for (const Frame *frame = finding->frame; frame && frame->caller; frame = frame->caller)
            raise_level(&levels[frame->call], finding->severity);
    }
    return levels;
}
