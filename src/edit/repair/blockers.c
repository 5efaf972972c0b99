/* Repairs that follow straight from a finding: declarations, external shape operands and dead branches. */
#include "edit/repair/plan.h"
#include "edit/repair/probe.h"
#include "file/data.h"
#include "graph/patch.h"

static const char *type_text(Arena *arena, const Type *type, bool column_major)
{
    Text text = {.arena = arena};
    type_print(&text, type, column_major);
    return text_string(&text);
}

static Repair tensor_repair(Arena *arena, const View *view, TensorId id, const char *part)
{
    const char *name = view_tensor(view, id)->name;
    return (Repair){arena_format(arena, "%s:%s", part, name), NO_ID, id,
                    arena_format(arena, "%s: %s", name, part)};
}

static bool record_item(Arena *arena, const Analysis *analysis, TensorId id, Item *item)
{
    *item = (Item){ITEM_RECORD, tensor_repair(arena, analysis->view, id, "declaration")};
    item->repair.before = type_text(arena, view_tensor(analysis->view, id)->declared, analysis->column_major);
    return true;
}

static bool placeholder_item(Arena *arena, const Analysis *analysis, TensorId id, Item *item)
{
    const Type *old = view_tensor(analysis->view, id)->declared;
    Type *type = COPY_ARRAY(arena, Type, old, 1);
    DeclaredDim *dims = NEW_ARRAY(arena, DeclaredDim, old->rank);
    for (int i = 0; i < old->rank; i++)
        dims[i] = declared_dim_meaning(old->dims[i]);
    type->dims = dims;
    *item = (Item){ITEM_PLACEHOLDER, tensor_repair(arena, analysis->view, id, "declaration"), .type = type};
    item->repair.before = type_text(arena, old, analysis->column_major);
    item->repair.after = type_text(arena, type, analysis->column_major);
    return true;
}

static bool external_item(Arena *arena, const Analysis *analysis, TensorId id, Item *item)
{
    const Data *outside = view_constant(analysis->view, id);
    const Data *inside = outside ? data_in_memory(arena, analysis->view->model, outside) : NULL;
    if (!inside)
        return false;
    *item = (Item){ITEM_EXTERNAL, tensor_repair(arena, analysis->view, id, "storage"), .data = inside};
    item->repair.before = arena_format(arena, "in %s", outside->location);
    item->repair.after = "inside the model";
    return true;
}

/* The If around the node whose other branch is the live one. */
static bool dead_branch_item(Arena *arena, const Analysis *analysis, NodeId node, Item *item)
{
    const View *view = analysis->view;
    for (ScopeId scope = view_node(view, node)->scope; view_scope(view, scope)->owner != NO_ID;
         scope = view_scope(view, scope)->parent) {
        NodeId owner = view_scope(view, scope)->owner;
        ScopeId live = live_branch(analysis, owner);
        if (live == NO_ID || live == scope)
            continue;
        Repair repair = {repair_key(arena, view, owner),
                         owner,
                         NO_ID,
                         arena_format(arena, "If %s: branches", view_node_label(view, owner)),
                         arena_format(arena, "a dead %s", view_scope(view, scope)->attribute),
                         arena_format(arena, "only the nodes of %s", view_scope(view, live)->attribute)};
        *item = (Item){ITEM_DEAD_BRANCH, repair, .live = live};
        return true;
    }
    return false;
}

static bool item_for(Arena *arena, const Analysis *analysis, const Finding *finding, Item *item)
{
    switch (finding->code) {
    case FINDING_DECLARED_MISMATCH:
    case FINDING_IRREGULAR_GRAPH:
        return finding->cured_by_saving && record_item(arena, analysis, finding->tensor, item);
    case FINDING_NEGATIVE_DIM:
    case FINDING_PLACEHOLDER_NAME:
        return placeholder_item(arena, analysis, finding->tensor, item);
    case FINDING_EXTERNAL_OPERAND:
        return external_item(arena, analysis, finding->tensor, item);
    case FINDING_DEAD_BRANCH:
        return finding->severity == SEVERITY_ERROR && dead_branch_item(arena, analysis, finding->node, item);
    default:
        return false;
    }
}

void plan_blockers(Plan *plan, const Analysis *analysis)
{
    Map keys = {.arena = plan->arena};
    for (int i = 0; i < analysis->findings.count; i++) {
        Item item;
        if (!item_for(plan->arena, analysis, &analysis->findings.items[i], &item))
            continue;
        int32_t key[] = {item.kind, item.repair.node, item.repair.tensor};
        if (map_get_bytes(&keys, key, sizeof key) != MAP_ABSENT)
            continue;
        map_put_bytes(&keys, key, sizeof key, 1);
        item.automatic = true;
        PUSH(plan->arena, plan->items, item);
    }
}

void plan_describe_records(Plan *plan, const Analysis *repaired)
{
    for (int i = 0; i < plan->items.count; i++) {
        Item *item = &plan->items.items[i];
        if (item->kind != ITEM_RECORD)
            continue;
        Text after = {.arena = plan->arena};
        fact_print(&after, analysis_fact(repaired, NULL, item->repair.tensor), repaired->column_major);
        item->repair.after = text_string(&after);
    }
}

void blocker_apply(const Item *item, View *view)
{
    TensorId id = item->repair.tensor;
    if (item->kind == ITEM_PLACEHOLDER)
        patch_declare(view, id, item->type);
    else if (item->kind == ITEM_EXTERNAL && view_tensor(view, id)->data)
        patch_tensor(view, id)->data = item->data;
    else if (item->kind == ITEM_EXTERNAL)
        patch_set_attribute(
            view, view_tensor(view, id)->producer,
            (Attribute){.name = "value", .kind = ATTRIBUTE_TENSOR, .count = 1, .tensors = item->data});
}
