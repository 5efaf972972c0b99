#include "repair/blockers.h"

#include <string.h>

#include "file/data.h"
#include "repair/question.h"
#include "repair/reshape_fusion.h"
#include "rewrite/inline.h"

static const char *type_text(Arena *arena, const Type *type, const Analysis *analysis)
{
    Text text = analysis_text(analysis, arena);
    type_print(&text, type);
    return text_string(&text);
}

static Repair tensor_repair(Arena *arena, const View *view, TensorId id, const char *part)
{
    const char *name = view_tensor(view, id)->name;
    return (Repair){arena_format(arena, "%s:%s", part, name), NO_ID, id,
                    arena_format(arena, "%s: %s", name, part)};
}

static bool declaration_item(Arena *arena, const Analysis *analysis, TensorId id, Item *item)
{
    *item = (Item){tensor_repair(arena, analysis->view, id, "declaration"), .is_declaration = true};
    item->repair.before = type_text(arena, view_tensor(analysis->view, id)->declared, analysis);
    return true;
}

static void declare(View *view, const Item *item)
{
    patch_declare(view, item->repair.tensor, item->type);
}

/* An input with -1 or "None" gets unknown dims. */
static bool placeholder_item(Arena *arena, const Analysis *analysis, TensorId id, Item *item)
{
    const Type *old = view_tensor(analysis->view, id)->declared;
    Type *type = COPY_ARRAY(arena, Type, old, 1);
    DeclaredDim *dims = NEW_ARRAY(arena, DeclaredDim, old->rank);
    for (int i = 0; i < old->rank; i++)
        dims[i] = declared_dim_meaning(old->dims[i]);
    type->dims = dims;
    *item = (Item){tensor_repair(arena, analysis->view, id, "declaration"), .apply = declare, .type = type};
    item->repair.before = type_text(arena, old, analysis);
    item->repair.after = type_text(arena, type, analysis);
    return true;
}

static void store_inside(View *view, const Item *item)
{
    const Tensor *tensor = view_tensor(view, item->repair.tensor);
    if (tensor->data)
        patch_tensor(view, item->repair.tensor)->data = item->data;
    else
        patch_set_attribute(
            view, tensor->producer,
            (Attribute){.name = "value", .kind = ATTRIBUTE_TENSOR, .count = 1, .tensors = item->data});
}

static bool external_item(Arena *arena, const Analysis *analysis, TensorId id, Item *item)
{
    const Data *outside = view_constant(analysis->view, id);
    const Data *inside = outside ? data_in_memory(arena, analysis->view->model, outside) : NULL;
    if (!inside)
        return false;
    *item =
        (Item){tensor_repair(arena, analysis->view, id, "storage"), .apply = store_inside, .data = inside};
    item->repair.before = arena_format(arena, "in %s", outside->location);
    item->repair.after = "inside the model";
    return true;
}

static Repair node_repair(Arena *arena, const View *view, NodeId id, const char *part)
{
    return (Repair){
        repair_key(arena, view, id), id, NO_ID,
        arena_format(arena, "%s %s: %s", view_node(view, id)->op_type, view_node_label(view, id), part)};
}

static Item inlining_item(Arena *arena, const View *view, NodeId id, ScopeId live)
{
    Item item = {node_repair(arena, view, id, "branches"), .live = live};
    const char *branch = view_scope(view, live)->attribute;
    item.repair.before = strcmp(branch, "then_branch") == 0 ? "a dead else_branch" : "a dead then_branch";
    item.repair.after = arena_format(arena, "only the nodes of %s", branch);
    return item;
}

/* The If around the node whose other branch is the live one. */
static bool dead_branch_item(Arena *arena, const Analysis *analysis, NodeId node, Item *item)
{
    const View *view = analysis->view;
    for (ScopeId scope = view_node(view, node)->scope; view_scope(view, scope)->owner != NO_ID;
         scope = view_scope(view, scope)->parent) {
        ScopeId live = live_branch(analysis, view_scope(view, scope)->owner);
        if (live != NO_ID && live != scope) {
            *item = inlining_item(arena, view, view_scope(view, scope)->owner, live);
            return true;
        }
    }
    return false;
}

static void make_operands_scalars(View *view, const Item *item)
{
    Builder builder = {view, item->repair.node};
    for (int i = 0; i < view_node(view, builder.before)->input_count; i++) {
        TensorId operand = view_node(view, builder.before)->inputs[i];
        if (operand != NO_ID && item->lists >> i & 1U)
            patch_set_input(view, builder.before, i,
                            build_scalar(builder,
                                         builder_name(builder, view_tensor(view, operand)->name, "scalar"),
                                         operand));
    }
}

/* The optimiser refuses a decided If, or a Range that is given lists. */
static Item optimiser_item(Arena *arena, const Analysis *analysis, NodeId id)
{
    ScopeId live = live_branch(analysis, id);
    if (live != NO_ID)
        return inlining_item(arena, analysis->view, id, live);
    Item item = {node_repair(arena, analysis->view, id, "operands"), .apply = make_operands_scalars};
    Site site = site_at(analysis, NULL, id);
    for (int i = 0; i < site.node->input_count; i++)
        item.lists |= (unsigned)(operand_shape(&site, i).rank == 1) << i;
    item.repair.before = "lists of one number";
    item.repair.after = "scalars";
    return item;
}

static bool item_for(Arena *arena, const Analysis *analysis, const Finding *finding, Item *item)
{
    switch (finding->code) {
    case FINDING_DECLARED_MISMATCH:
    case FINDING_IRREGULAR_GRAPH:
        return finding->cured_by_saving && declaration_item(arena, analysis, finding->tensor, item);
    case FINDING_NEGATIVE_DIM:
    case FINDING_PLACEHOLDER_NAME:
        return placeholder_item(arena, analysis, finding->tensor, item);
    case FINDING_EXTERNAL_OPERAND:
        return external_item(arena, analysis, finding->tensor, item);
    case FINDING_DEAD_BRANCH:
        return finding->severity == SEVERITY_ERROR && dead_branch_item(arena, analysis, finding->node, item);
    case FINDING_OPTIMISER_FAULT:
        if (finding->node != NO_ID && !reshape_fusion_item(arena, analysis->view, finding, item))
            *item = optimiser_item(arena, analysis, finding->node);
        return finding->node != NO_ID;
    default:
        return false;
    }
}

void add_blockers(Plan *plan, const Analysis *analysis)
{
    for (int i = 0; i < analysis->findings.count; i++) {
        Item item;
        if (!item_for(plan->declared->arena, analysis, &analysis->findings.items[i], &item))
            continue;
        int32_t key[] = {item.is_declaration, item.repair.node, item.repair.tensor};
        if (map_get_bytes(&plan->blockers, key, sizeof key) != MAP_ABSENT)
            continue;
        map_put_bytes(&plan->blockers, key, sizeof key, 1);
        item.automatic = true;
        PUSH(plan->arena, plan->items, item);
    }
}

void describe_declarations(Plan *plan, const Analysis *repaired)
{
    for (int i = 0; i < plan->items.count; i++) {
        Item *item = &plan->items.items[i];
        if (!item->is_declaration)
            continue;
        Text after = analysis_text(repaired, plan->arena);
        fact_print(&after, analysis_fact(repaired, NULL, item->repair.tensor));
        item->repair.after = text_string(&after);
    }
}

bool apply_blockers(const Plan *plan, View *view, int first, bool all)
{
    VECTOR(Decision) decisions = {0};
    bool changed = false;
    for (int i = first; i < plan->items.count; i++) {
        const Item *item = &plan->items.items[i];
        if (!all && !item->repair.applied)
            continue;
        if (item->apply)
            item->apply(view, item);
        if (item->live != MAIN_SCOPE)
            PUSH(view->arena, decisions, (Decision){item->repair.node, item->live});
        changed |= item->apply || item->live != MAIN_SCOPE;
    }
    if (decisions.count)
        inline_branches(view, decisions.items, decisions.count);
    return changed;
}
