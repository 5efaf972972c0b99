#include "repair/node_edit.h"

static bool in_function(const Visit *visit)
{
    return visit->site.frame->caller;
}

List read_list(const Visit *visit, const char *name, int operand)
{
    Search *search = visit->search;
    const Attribute *found = name ? site_attribute(&visit->site, name) : NULL;
    const Fact *fact = engine_fact_with_values(search->engine, site_operand(&visit->site, operand));
    List list = {found ? name : NULL, operand, -1};
    if (found ? !found->ints : !fact->integers)
        return list;
    list.count = found ? found->count : fact->value_count;
    list.entries = NEW_ARRAY(search->scratch, const Dim *, list.count);
    for (int i = 0; i < list.count; i++)
        list.entries[i] = !found            ? fact->integers[i].dim
                          : found->formulas ? found->formulas[i]
                                            : dim_constant(search->pool, found->ints[i]);
    return list;
}

static void add_axes(Search *search, TensorAxes *axes, TensorId tensor)
{
    Shape shape = engine_fact(search->engine, tensor)->shape;
    for (int i = 0; i < shape.rank; i++)
        if (!is_number(shape.sizes[i]))
            PUSH(search->scratch, *axes, (TensorAxis){shape.sizes[i].dim, tensor, i});
}

SizeBuilder helpers_of(const Visit *visit)
{
    Search *search = visit->search;
    SizeBuilder sizes = {{search->view, visit->site.id}, &search->supply};
    for (int i = 0; i < visit->site.node->input_count; i++)
        add_axes(search, &sizes.at_hand, visit->site.node->inputs[i]);
    ValueInfos parameters = view_scope(search->view, visit->site.frame->root)->inputs;
    for (int i = 0; in_function(visit) && i < parameters.count; i++)
        add_axes(search, &sizes.at_hand, parameters.items[i].tensor);
    return sizes;
}

const char *operand_name(const Visit *visit, int operand)
{
    Search *search = visit->search;
    bool is_helper = owner_of(search, visit->site.id) != visit->site.id;
    const Node *node = view_node(is_helper ? search->view : search->declared, visit->site.id);
    return view_tensor(search->view, (operand < node->input_count ? node : visit->site.node)->inputs[operand])
        ->name;
}

const char *helper_name(const Visit *visit, int operand, const char *suffix)
{
    return arena_format(visit->search->view->arena, "%s/%s", operand_name(visit, operand), suffix);
}

/* Whether the list is the same at every run and in every call. */
static bool is_literal(const Visit *visit, List list)
{
    if (list.attribute)
        return !node_attribute(visit->site.node, list.attribute)->reference;
    return view_constant(visit->search->view, site_operand(&visit->site, list.operand));
}

/* The entries to write. One that the model computes, and that stays, is NULL: it goes on being computed so.
 */
static const Dim **entries_to_write(const Visit *visit, const SizeBuilder *sizes, List list,
                                    const Dim *const *changed)
{
    const Dim **entries = NEW_ARRAY(visit->search->scratch, const Dim *, list.count);
    bool is_ours =
        !list.attribute && site_operand(&visit->site, list.operand) >= visit->search->declared->tensors.count;
    for (int i = 0; i < list.count; i++) {
        const Dim *old = list.entries[i];
        bool known = changed[i] || is_literal(visit, list) ||
                     (!in_function(visit) &&
                      (is_ours ? can_build_size(sizes, old) : is_written_as_number(sizes, old)));
        entries[i] = changed[i] ? changed[i] : known ? old : NULL;
    }
    return entries;
}

static bool write_entries(const Visit *visit, List list, const Dim *const *changed)
{
    View *view = visit->search->view;
    NodeId id = visit->site.id;
    SizeBuilder sizes = helpers_of(visit);
    const Dim **entries = entries_to_write(visit, &sizes, list, changed);
    if (list.attribute) {
        Attribute attribute;
        if (!build_sizes_attribute(&sizes, list.attribute, list.count, entries, &attribute))
            return false;
        patch_set_attribute(view, id, attribute);
        return true;
    }
    const char *name = builder_name(sizes.builder, view_node_label(view, id), "sizes");
    TensorId tensor =
        operand_shape(&visit->site, list.operand).rank == 0 && entries[0]
            ? build_size_scalar(&sizes, name, entries[0])
            : build_sizes(&sizes, name, list.count, entries, site_operand(&visit->site, list.operand));
    if (tensor != NO_ID)
        patch_set_input(view, id, list.operand, tensor);
    return tensor != NO_ID;
}

bool can_write_list(const Visit *visit, List list, const Dim *const *changed)
{
    PatchCheckpoint checkpoint = patch_checkpoint(visit->search->view);
    bool written = write_entries(visit, list, changed);
    patch_rollback(visit->search->view, checkpoint);
    return written;
}

static void note_patch(Visit *visit, bool rewritten)
{
    visit->site.node = view_node(visit->search->view, visit->site.id);
    visit->rewritten |= rewritten;
}

const char *write_list(Visit *visit, List list, const Dim *const *changed)
{
    Changes *changes = visit->search->changes;
    if (!write_entries(visit, list, changed))
        return NULL;
    /* [1, 35] for a [1, 5, 7] that is now [1, 7, 5] gets a formula, but stays the same numbers. */
    bool differs = false;
    const Dim **entries = NEW_ARRAY(visit->search->scratch, const Dim *, list.count);
    for (int i = 0; i < list.count; i++) {
        entries[i] = changed[i] ? changed[i] : list.entries[i];
        differs |= in_function(visit) ? entries[i] != list.entries[i]
                                      : dim_new(changes, entries[i]) != dim_new(changes, list.entries[i]);
    }
    note_patch(visit, differs);
    return list_text(visit, list.count, entries);
}

void set_operand(Visit *visit, int operand, TensorId tensor)
{
    patch_set_input(visit->search->view, visit->site.id, operand, tensor);
    note_patch(visit, true);
}

void keep_operands(Visit *visit, int count)
{
    Node *node = patch_node(visit->search->view, visit->site.id);
    node->input_count = node->input_count < count ? node->input_count : count;
    note_patch(visit, true);
}

void set_attribute(Visit *visit, Attribute attribute)
{
    patch_set_attribute(visit->search->view, visit->site.id, attribute);
    note_patch(visit, true);
}

void set_integer(Visit *visit, const char *name, int64_t value)
{
    set_attribute(visit, integer_attribute(visit->search->view->arena, name, value));
}

void drop_attribute(Visit *visit, const char *name)
{
    patch_remove_attribute(visit->search->view, visit->site.id, name);
    note_patch(visit, true);
}

void become(Visit *visit, const char *op_type, int operand_count)
{
    keep_operands(visit, operand_count);
    Node *node = patch_node(visit->search->view, visit->site.id);
    node->op_type = op_type;
    node->attribute_count = 0;
    visit->site = visit_of(visit->search, visit->site.id).site;
}

const char *list_text(const Visit *visit, int count, const Dim *const *entries)
{
    Text text = {.arena = visit->search->scratch};
    text_append(&text, "[");
    for (int i = 0; i < count; i++) {
        text_append(&text, i ? ", " : "");
        if (dim_is(entries[i], INT64_MAX))
            text_append(&text, "end");
        else
            dim_print(&text, dim_new(visit->search->changes, entries[i]));
    }
    text_append(&text, "]");
    return text_string(&text);
}

const char *shape_text(const Visit *visit, Shape shape)
{
    if (!has_rank(shape))
        return "?";
    const Dim **dims = NEW_ARRAY(visit->search->scratch, const Dim *, shape.rank);
    for (int i = 0; i < shape.rank; i++)
        dims[i] = shape.sizes[i].dim;
    return list_text(visit, shape.rank, dims);
}

void print_change(Text *out, const Search *search, const Change *change)
{
    if (change->now.kind == DECLARED_NAMED)
        text_append(out, change->now.name);
    else
        text_format(out, "%s[%d]", view_tensor(search->view, change->input)->name, change->axis);
}

static const char *name_of_symbol(void *context, const Dim *symbol)
{
    Search *search = context;
    const Change *change = change_in(search->changes, symbol);
    Text name = {.arena = search->scratch};
    if (change)
        print_change(&name, search, change);
    else
        dim_print(&name, symbol);
    return text_string(&name);
}

void print_in_changes(Text *out, Search *search, const Dim *dim)
{
    dim_print_with(out, dim, name_of_symbol, search);
}

Fix fix_for(const Visit *visit, const Dim *dim, const char *part, const char *before)
{
    NodeId node = owner_of(visit->search, visit->site.id);
    return (Fix){
        node, node,  visit->site.frame->index, OWN_SLOT, dim ? change_in(visit->search->changes, dim) : NULL,
        part, before};
}

Fix list_fix(const Visit *visit, const Dim *dim, const char *part, List list)
{
    return fix_for(visit, dim, part, list_text(visit, list.count, list.entries));
}

Fix operand_fix(const Visit *visit, int operand, const Dim *dim)
{
    return fix_for(visit, dim, CONCATENATE(visit->search->scratch, "operand ", operand_name(visit, operand)),
                   shape_text(visit, operand_shape(&visit->site, operand)));
}

void report_fix(Search *search, Fix fix)
{
    Arena *arena = search->outcome->arena;
    if (search->trials || !(fix.rewritten || fix.readings.count || fix.obstacle))
        return;
    const char **texts[] = {&fix.part, &fix.before, &fix.after, &fix.obstacle, &fix.problem, &fix.doubt};
    for (int i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = *texts[i] ? arena_string(arena, *texts[i]) : NULL;
    PUSH(arena, search->outcome->fixes, fix);
}

void finish_repair(Visit *visit, Fix fix, const char *after)
{
    infer_node(visit);
    fix.after = after;
    fix.rewritten = visit->rewritten;
    visit->rewritten = false;
    report_fix(visit->search, fix);
}

void refuse(Search *search, Fix fix, const char *obstacle)
{
    if (!search->score.faults && fix.change && !fix.change->batch)
        search->score.first_fault = HINDRANCE_TIE;
    search->score.faults++;
    fix.obstacle = obstacle;
    fix.waits = search->met_undecided || search->matched_undecided;
    if (fix.change && !search->trials)
        fix.change->stuck = true;
    report_fix(search, fix);
}

void refuse_unwritable(const Visit *visit, Fix fix, List list)
{
    refuse(visit->search, fix,
           list.attribute
               ? "that is an attribute here, which holds only numbers, so give the size as a number"
               : "the right size cannot be computed at this place and opset");
}
