/* Walking two paired models, scope by scope, and noting what differs. */
#include "analyze/diff.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analyze/diff_contrast.h"
#include "analyze/diff_match.h"
#include "infer/describe.h"

typedef VECTOR(Difference) Differences;

typedef struct {
    Arena *arena;
    const Analysis *first, *second;
    const View *a, *b;
    Matching matching;
    const char *graph; /* The path of the scope at hand. */
    const SaveOptions *saving;
    Differences found[DIFF_KIND_COUNT];
    Text before, after; /* Scratch. */
    int unread;
    const char *unread_cause;
} Walk;

/* Named things of one model, to be paired by name with the other's. */
typedef struct {
    Map places;
    VECTOR(Property) items;
} Listing;

const char *diff_kind_name(DiffKind kind)
{
    static const char *const names[] = {"model",     "input",  "output", "function", "node",
                                        "attribute", "weight", "shape",  "record"};
    return names[kind];
}

static const char *kept(const Walk *walk, const char *text)
{
    return text ? arena_string(walk->arena, text) : NULL;
}

/* Returns whether they differ. */
static bool note(Walk *walk, DiffKind kind, const char *name, const char *part, const char *before,
                 const char *after)
{
    if (before && after ? strcmp(before, after) == 0 : before == after)
        return false;
    PUSH(walk->arena, walk->found[kind],
         (Difference){kind, walk->graph, name, part, kept(walk, before), kept(walk, after)});
    return true;
}

static void note_contrast(Walk *walk, DiffKind kind, const char *name, const char *part, Contrast contrast)
{
    if (note(walk, kind, name, part, contrast.before, contrast.after))
        walk->found[kind].items[walk->found[kind].count - 1].gap = contrast.gap;
    if (contrast.unread && !walk->unread++)
        walk->unread_cause = contrast.unread;
}

static void list(Walk *walk, Listing *listing, const char *key, const char *value)
{
    listing->places.arena = walk->arena;
    MapEntry *entry = map_entry(&listing->places, key, strlen(key));
    RESERVE(walk->arena, listing->items, listing->items.count + 1);
    if (entry->value == MAP_ABSENT)
        entry->value = listing->items.count++;
    listing->items.items[entry->value] = (Property){key, value};
}

/* NULL if it is not listed. */
static const char *listed(const Listing *listing, const char *key)
{
    int place = map_get(&listing->places, key);
    return place == MAP_ABSENT || !listing->items.items ? NULL : listing->items.items[place].value;
}

static void compare_listings(Walk *walk, DiffKind kind, const Listing *a, const Listing *b)
{
    for (int i = 0; a->items.items && i < a->items.count; i++)
        note(walk, kind, a->items.items[i].key, "", a->items.items[i].value,
             listed(b, a->items.items[i].key));
    for (int i = 0; b->items.items && i < b->items.count; i++)
        if (!listed(a, b->items.items[i].key))
            note(walk, kind, b->items.items[i].key, "", NULL, b->items.items[i].value);
}

static const char *number_text(const Walk *walk, int64_t number)
{
    return arena_format(walk->arena, "%" PRId64, number);
}

static Listing list_opsets(Walk *walk, Opsets opsets)
{
    Listing listing = {0};
    for (int i = 0; i < opsets.count; i++) {
        const char *domain = opsets.items[i].domain;
        list(walk, &listing, domain[0] ? arena_format(walk->arena, "opset %s", domain) : "opset",
             number_text(walk, opsets.items[i].version));
    }
    return listing;
}

static Listing list_properties(Walk *walk, const Model *model)
{
    Listing listing = list_opsets(walk, model->scopes.items[MAIN_SCOPE].opsets);
    const Property properties[] = {
        {"IR version", number_text(walk, model->ir_version)},
        {"producer", model->producer},
        {"producer version", model->producer_version},
        {"domain", model->domain},
        {"model version", number_text(walk, model->model_version)},
        {"graph name", model->scopes.items[MAIN_SCOPE].name},
        {"doc string", model->doc},
    };
    for (int i = 0; i < COUNT_OF(properties); i++)
        if (properties[i].value[0])
            list(walk, &listing, properties[i].key, properties[i].value);
    for (int i = 0; i < model->metadata.count; i++)
        list(walk, &listing, arena_format(walk->arena, "metadata %s", model->metadata.items[i].key),
             model->metadata.items[i].value);
    return listing;
}

/* NULL for none; valid until `scratch` is used again. */
static const char *type_text(Text *scratch, const Type *type)
{
    text_truncate(scratch, 0);
    type_print(scratch, type);
    return type ? text_string(scratch) : NULL;
}

static const char *fact_text(Text *scratch, const Analysis *analysis, TensorId id)
{
    text_truncate(scratch, 0);
    fact_print(scratch, analysis_fact(analysis, NULL, id));
    return text_string(scratch);
}

/* The names that the ValueInfos have, to their places. */
static Map index_infos(const Walk *walk, ValueInfos infos)
{
    Map index = {.arena = walk->arena};
    for (int i = 0; i < infos.count; i++)
        map_put(&index, infos.items[i].name, i);
    return index;
}

static const char *port_text(Text *scratch, const ValueInfo *info)
{
    return info->type ? type_text(scratch, info->type) : "?";
}

static const char *tensor_name(const View *view, TensorId id)
{
    return id == NO_ID ? NULL : view_tensor(view, id)->name;
}

/* The main graph's are paired by name, or as paired tensors; the others by position. */
static void compare_ports(Walk *walk, DiffKind kind, bool by_name, ValueInfos a, ValueInfos b)
{
    Map a_places = index_infos(walk, a), b_places = index_infos(walk, b);
    bool *paired = NEW_ARRAY(walk->arena, bool, b.count), moved = false;
    for (int i = 0, last = -1; i < a.count; i++) {
        const ValueInfo *info = &a.items[i];
        const char *twin = tensor_name(walk->b, walk->matching.a.tensor_twins[info->tensor]);
        int place = !by_name || (i < b.count && strcmp(b.items[i].name, info->name) == 0)
                        ? i
                        : map_get(&b_places, info->name);
        if (place == MAP_ABSENT && twin && map_get(&a_places, twin) == MAP_ABSENT)
            place = map_get(&b_places, twin);
        if (place == MAP_ABSENT || place >= b.count) {
            note(walk, kind, info->name, "", port_text(&walk->before, info), NULL);
            continue;
        }
        const ValueInfo *other = &b.items[place];
        paired[place] = true;
        note(walk, kind, other->name, "name", info->name, other->name);
        note(walk, kind, other->name, "", port_text(&walk->before, info), port_text(&walk->after, other));
        if (place < last && !moved)
            moved = note(walk, kind, other->name, "position", number_text(walk, i), number_text(walk, place));
        last = place;
    }
    for (int i = 0; i < b.count; i++)
        if (!paired[i])
            note(walk, kind, b.items[i].name, "", NULL, port_text(&walk->after, &b.items[i]));
}

static void compare_scopes(Walk *walk, ScopeId a, ScopeId b);

static void compare_attribute(Walk *walk, const char *label, const Attribute *a, const Attribute *b)
{
    note_contrast(walk, DIFF_ATTRIBUTE, label, a->name,
                  contrast_attributes(walk->arena, walk->a->model, a, walk->b->model, b));
    for (int i = 0; a->graphs && b->graphs && i < a->count && i < b->count; i++)
        compare_scopes(walk, a->graphs[i], b->graphs[i]);
}

static void compare_attributes(Walk *walk, const char *label, const Node *a, const Node *b)
{
    int same = 0;
    for (; same < a->attribute_count && same < b->attribute_count &&
           strcmp(a->attributes[same].name, b->attributes[same].name) == 0;
         same++)
        compare_attribute(walk, label, &a->attributes[same], &b->attributes[same]);
    Map unpaired = {.arena = walk->arena};
    for (int i = same; i < b->attribute_count; i++)
        map_put(&unpaired, b->attributes[i].name, i);
    for (int i = same; i < a->attribute_count; i++) {
        const Attribute *attribute = &a->attributes[i];
        int twin = map_get(&unpaired, attribute->name);
        map_put(&unpaired, attribute->name, MAP_ABSENT);
        if (twin != MAP_ABSENT)
            compare_attribute(walk, label, attribute, &b->attributes[twin]);
        else
            note(walk, DIFF_ATTRIBUTE, label, attribute->name,
                 describe_attribute(walk->arena, walk->a->model, attribute), NULL);
    }
    for (int i = same; i < b->attribute_count; i++)
        if (map_get(&unpaired, b->attributes[i].name) != MAP_ABSENT)
            note(walk, DIFF_ATTRIBUTE, label, b->attributes[i].name, NULL,
                 describe_attribute(walk->arena, walk->b->model, &b->attributes[i]));
}

static TensorId operand_at(const TensorId *ids, int count, int index)
{
    return index < count ? ids[index] : NO_ID;
}

/* An operand that is only renamed is told where it is made. */
static void compare_operands(Walk *walk, const char *label, const Node *a, const Node *b)
{
    for (int i = 0; i < a->input_count || i < b->input_count; i++) {
        TensorId first = operand_at(a->inputs, a->input_count, i),
                 second = operand_at(b->inputs, b->input_count, i);
        if (first == NO_ID ? second == NO_ID
                           : second != NO_ID && walk->matching.a.tensor_twins[first] == second)
            continue;
        const char *before = tensor_name(walk->a, first), *after = tensor_name(walk->b, second);
        bool both_paired = before && after && walk->matching.a.tensor_twins[first] != NO_ID &&
                           walk->matching.b.tensor_twins[second] != NO_ID;
        if (both_paired && strcmp(before, after) == 0)
            after = arena_format(walk->arena, "%s, which is now another tensor", after);
        note(walk, DIFF_NODE, label, arena_format(walk->arena, "operand %d", i), before, after);
    }
}

static void compare_outputs(Walk *walk, const char *label, const Node *a, const Node *b)
{
    for (int i = 0; i < a->output_count || i < b->output_count; i++) {
        TensorId first = operand_at(a->outputs, a->output_count, i),
                 second = operand_at(b->outputs, b->output_count, i);
        const char *before = tensor_name(walk->a, first), *after = tensor_name(walk->b, second);
        if (!before || !after || strcmp(before, after) != 0)
            note(walk, DIFF_NODE, label, arena_format(walk->arena, "output %d", i), before, after);
        if (!before || !after)
            continue;
        const char *was = fact_text(&walk->before, walk->first, first),
                   *is = fact_text(&walk->after, walk->second, second);
        note(walk, DIFF_SHAPE, after, "", was, is);
    }
}

static void compare_nodes(Walk *walk, const Scope *first, const Scope *second)
{
    for (int i = 0; i < first->order.count; i++) {
        NodeId id = first->order.items[i];
        if (walk->matching.a.node_twins[id] == NO_ID)
            note(walk, DIFF_NODE, view_node_label(walk->a, id), "",
                 describe_node(walk->arena, walk->a, view_node(walk->a, id)), NULL);
    }
    for (int i = 0; i < second->order.count; i++) {
        NodeId id = second->order.items[i], twin = walk->matching.b.node_twins[id];
        const char *label = view_node_label(walk->b, id);
        const Node *b = view_node(walk->b, id);
        if (twin == NO_ID) {
            note(walk, DIFF_NODE, label, "", NULL, describe_node(walk->arena, walk->b, b));
            continue;
        }
        const Node *a = view_node(walk->a, twin);
        note(walk, DIFF_NODE, label, "name", a->name[0] ? a->name : NULL, b->name[0] ? b->name : NULL);
        note(walk, DIFF_NODE, label, "operator", describe_operator(walk->arena, walk->a, a),
             describe_operator(walk->arena, walk->b, b));
        compare_operands(walk, label, a, b);
        compare_outputs(walk, label, a, b);
        compare_attributes(walk, label, a, b);
    }
}

static void compare_weights(Walk *walk, Ids first, Ids second)
{
    const Model *a_model = walk->a->model, *b_model = walk->b->model;
    for (int i = 0; i < first.count; i++) {
        const Tensor *a = view_tensor(walk->a, first.items[i]);
        if (walk->matching.a.tensor_twins[first.items[i]] == NO_ID)
            note(walk, DIFF_WEIGHT, a->name, "", describe_data(walk->arena, a_model, a->data), NULL);
    }
    for (int i = 0; i < second.count; i++) {
        const Tensor *b = view_tensor(walk->b, second.items[i]);
        TensorId twin = walk->matching.b.tensor_twins[second.items[i]];
        if (twin == NO_ID) {
            note(walk, DIFF_WEIGHT, b->name, "", NULL, describe_data(walk->arena, b_model, b->data));
            continue;
        }
        const Tensor *a = view_tensor(walk->a, twin);
        note(walk, DIFF_WEIGHT, b->name, "name", a->name, b->name);
        note_contrast(walk, DIFF_WEIGHT, b->name, "",
                      contrast_data(walk->arena, a_model, a->data, b_model, b->data));
    }
}

/* With `twins`, under the names that their tensors have in the second model. */
static Listing list_infos(Walk *walk, ValueInfos infos, const TensorId *twins)
{
    Listing listing = {0};
    for (int i = 0; i < infos.count; i++) {
        const ValueInfo *info = &infos.items[i];
        const char *twin = twins && info->tensor != NO_ID ? tensor_name(walk->b, twins[info->tensor]) : NULL;
        list(walk, &listing, twin ? twin : info->name, kept(walk, port_text(&walk->before, info)));
    }
    return listing;
}

/* The first model's ValueInfos as a save would write them, which may add one for any result that has none. */
static ValueInfos as_saved(const Walk *walk, ScopeId id, ValueInfoRole role, ValueInfos old)
{
    if (!walk->saving || !walk->saving->retype)
        return old;
    VECTOR(ValueInfo) infos = {0};
    for (int i = 0; i < old.count; i++)
        PUSH(walk->arena, infos, old.items[i]);
    Map recorded = index_infos(walk, old);
    Ids nodes = role == INFO_INTERMEDIATE ? view_scope(walk->a, id)->order : (Ids){0};
    for (int i = 0; i < nodes.count; i++) {
        const Node *node = view_node(walk->a, nodes.items[i]);
        for (int k = 0; k < node->output_count; k++) {
            const Tensor *tensor = node->outputs[k] == NO_ID ? NULL : view_tensor(walk->a, node->outputs[k]);
            if (tensor && !tensor->is_output && map_get(&recorded, tensor->name) == MAP_ABSENT)
                PUSH(walk->arena, infos, (ValueInfo){tensor->name, node->outputs[k]});
        }
    }
    int kept = 0;
    for (int i = 0; i < infos.count; i++) {
        ValueInfo info = infos.items[i];
        info.type = walk->saving->retype(walk->saving->context, id, role, &infos.items[i]);
        if (info.type || role != INFO_INTERMEDIATE)
            infos.items[kept++] = info;
    }
    return (ValueInfos){kept, infos.items};
}

static void compare_scopes(Walk *walk, ScopeId a, ScopeId b)
{
    const Scope *first = view_scope(walk->a, a), *second = view_scope(walk->b, b);
    const char *outer = walk->graph;
    walk->graph = scope_path(walk->arena, walk->b, b);
    match_scopes(&walk->matching, a, b);
    compare_ports(walk, DIFF_INPUT, a == MAIN_SCOPE, as_saved(walk, a, INFO_INPUT, first->inputs),
                  second->inputs);
    compare_ports(walk, DIFF_OUTPUT, a == MAIN_SCOPE, as_saved(walk, a, INFO_OUTPUT, first->outputs),
                  second->outputs);
    compare_nodes(walk, first, second);
    compare_weights(walk, first->initializers, second->initializers);
    Listing before = list_infos(walk, as_saved(walk, a, INFO_INTERMEDIATE, first->value_info),
                                walk->matching.a.tensor_twins);
    Listing after = list_infos(walk, second->value_info, NULL);
    compare_listings(walk, DIFF_RECORD, &before, &after);
    walk->graph = outer;
}

static void compare_function(Walk *walk, const char *path, ScopeId a, ScopeId b)
{
    const Scope *first = view_scope(walk->a, a), *second = view_scope(walk->b, b);
    Listing before = list_opsets(walk, first->opsets), after = list_opsets(walk, second->opsets);
    walk->graph = path;
    compare_listings(walk, DIFF_FUNCTION, &before, &after);
    compare_attributes(walk, "defaults",
                       &(Node){.attribute_count = first->default_count, .attributes = first->defaults},
                       &(Node){.attribute_count = second->default_count, .attributes = second->defaults});
    walk->graph = "";
    compare_scopes(walk, a, b);
}

static Map index_functions(const Walk *walk, const View *view)
{
    Map index = {.arena = walk->arena};
    for (ScopeId id = 0; id < view->scopes.count; id++)
        if (view_scope(view, id)->kind == SCOPE_FUNCTION)
            map_put(&index, scope_path(walk->arena, view, id), id);
    return index;
}

static void compare_functions(Walk *walk)
{
    Map a = index_functions(walk, walk->a), b = index_functions(walk, walk->b);
    for (int i = 0; i < a.entries.count; i++) {
        MapEntry entry = a.entries.items[i];
        if (map_get(&b, entry.key) == MAP_ABSENT)
            note(walk, DIFF_FUNCTION, entry.key, "",
                 counted(walk->arena, view_scope(walk->a, entry.value)->nodes.count, "node"), NULL);
        else
            compare_function(walk, entry.key, entry.value, map_get(&b, entry.key));
    }
    for (int i = 0; i < b.entries.count; i++)
        if (map_get(&a, b.entries.items[i].key) == MAP_ABSENT)
            note(walk, DIFF_FUNCTION, b.entries.items[i].key, "", NULL,
                 counted(walk->arena, view_scope(walk->b, b.entries.items[i].value)->nodes.count, "node"));
}

Diff diff_models(Arena *arena, const Analysis *first, const SaveOptions *saving, const Analysis *second)
{
    Walk walk = {arena,       first,        second,
                 first->view, second->view, match_begin(arena, first->view, second->view),
                 "",          saving};
    walk.before.arena = walk.after.arena = arena;
    Listing before = list_properties(&walk, walk.a->model), after = list_properties(&walk, walk.b->model);
    compare_listings(&walk, DIFF_MODEL, &before, &after);
    compare_scopes(&walk, MAIN_SCOPE, MAIN_SCOPE);
    compare_functions(&walk);

    Diff diff = {0};
    for (int kind = 0; kind < DIFF_KIND_COUNT; kind++)
        for (int i = 0; i < walk.found[kind].count; i++)
            PUSH(arena, diff.differences, walk.found[kind].items[i]);
    if (walk.unread)
        PUSH(arena, diff.notes,
             arena_format(arena, "the elements of %d constant%s were not compared: %s", walk.unread,
                          walk.unread == 1 ? "" : "s", walk.unread_cause));
    return diff;
}

void diff_tolerate(Arena *arena, Diff *diff, double tolerance)
{
    int count = diff->differences.count;
    double most = 0;
    diff->differences.count = 0;
    for (int i = 0; i < count; i++) {
        const Gap *gap = diff->differences.items[i].gap;
        if (gap && !gap->lone_nans && gap->most <= tolerance)
            most = fmax(most, gap->most);
        else
            diff->differences.items[diff->differences.count++] = diff->differences.items[i];
    }
    if (diff->differences.count < count)
        PUSH(arena, diff->notes,
             arena_format(arena, "within the tolerance: %s, by up to %.3g",
                          counted(arena, count - diff->differences.count, "constant"), most));
}
