#include "repair/tables.h"

#include "base/limits.h"
#include "repair/constants.h"
#include "repair/coordinates.h"
#include "repair/earlier_sizes.h"
#include "repair/joins.h"
#include "repair/propagate.h"
#include "repair/size_source.h"
#include "table/write.h"

/* What has been written for one formula. All nodes that use the table share it. */
typedef struct {
    const Data *constant;
    Built built;
} Writing;

/* What is known of one tensor as a table of one shape. */
typedef struct {
    const Table *table; /* NULL if no formula fits. */
    Fit fit;
    TensorId tensor;
    bool starts_from_table, uniform;
    Writing *writings;
} Fitted;

typedef struct FittedTables {
    Map places;
    VECTOR(Fitted *) list;
} FittedTables;

static const Dim *at_old_sizes(void *changes, const Dim *dim)
{
    return dim_old(changes, dim);
}

static void note_input(void *context, const Dim *symbol)
{
    const Dim **inputs = context;
    inputs[inputs[0] && inputs[0] != symbol] = symbol;
}

static AxisFactors axes_of(Search *search, Arena *arena, Factors factors)
{
    LevelAxis *axes = NEW_ARRAY(arena, LevelAxis, factors.count);
    for (int i = 0; i < factors.count; i++) {
        Factor factor = factors.items[i];
        const Dim *dim = factor.dim ? factor.dim : factor.old, *inputs[2] = {0};
        dim_each_symbol(dim, note_input, inputs);
        axes[i] = (LevelAxis){dim, dim_is_constant(factor.old) ? factor.old->constant : -1,
                              inputs[1] ? NULL : inputs[0], dim_holds_batch(search->changes, dim)};
    }
    return (AxisFactors){factors.count, axes};
}

/* With that axis as the levels that it was joined from; or for -1, with each axis whole. */
static const Table *cut_table(Search *search, Arena *arena, const Dense *values, Shape shape, int joined_axis)
{
    Parts parts = joined_axis < 0 ? (Parts){0} : parts_of(search, shape.sizes[joined_axis].dim);
    if (joined_axis >= 0 && parts.count < 2)
        return NULL;
    AxisFactors *factors = NEW_ARRAY(arena, AxisFactors, shape.rank),
                *levels = NEW_ARRAY(arena, AxisFactors, parts.count);
    for (int i = 0; i < shape.rank; i++)
        factors[i] = axes_of(search, arena, factors_of(search, shape.sizes[i]));
    for (int i = 0; i < parts.count; i++)
        levels[i] = axes_of(search, arena, parts.items[i]);
    const Table *table = table_cut(arena, search->pool, values, factors, joined_axis, parts.count, levels);
    for (int i = 0; table && i < shape.rank; i++)
        table = table->dims[i] == shape.sizes[i].dim ? table : NULL;
    return table;
}

/* In a rotary embedding, x*cos + rotated*sin: the other product's constant. Else NO_ID. */
static TensorId companion_of(const Visit *visit)
{
    const View *view = visit->search->declared;
    TensorId product = site_result(&visit->site, 0);
    Ids readers = node_is(visit->site.node, "Mul") ? view_consumers(view, product) : (Ids){0};
    const Node *sum = readers.count ? view_node(view, readers.items[0]) : NULL;
    TensorId other = sum && sum->input_count == 2 ? sum->inputs[sum->inputs[0] == product] : NO_ID;
    NodeId producer = other == NO_ID ? NO_ID : view_tensor(view, other)->producer;
    const Node *node = producer == NO_ID ? NULL : view_node(view, producer);
    for (int i = 0; node && node_is(node, "Mul") && i < node->input_count; i++)
        if (node->inputs[i] != NO_ID && view_constant(view, node->inputs[i]))
            return node->inputs[i];
    return NO_ID;
}

static Fitted fit_tensor(const Visit *visit, TensorId tensor, Shape shape)
{
    Search *search = visit->search;
    Arena *arena = arena_child(search->arena), *scratch = arena_child(search->scratch);
    Constant constant = constant_behind(search, scratch, tensor);
    Fitted fitted = {.tensor = tensor, .starts_from_table = constant.starts_from_table};
    Dims lengths = earlier_lengths(search);
    Fitter fitter = {arena,
                     search->pool,
                     {at_old_sizes, search->changes},
                     {search->supply.declared, search->changes},
                     lengths.count,
                     lengths.items};
    bool readable = constant.values && constant.values->rank == shape.rank;
    TensorId companion = readable ? companion_of(visit) : NO_ID;
    fitter.companion = companion == NO_ID ? NULL : constant_behind(search, scratch, companion).values;
    for (int axis = -1; readable && axis < shape.rank && !fit_is_sure(fitted.fit); axis++) {
        const Table *table = cut_table(search, arena, constant.values, shape, axis);
        Fit fit = table ? fit_table(&fitter, table) : (Fit){0};
        if (fit_is_sure(fit) || (fit.formulas.count && !fitted.table)) {
            fitted.fit = fit;
            fitted.table = table;
        }
    }
    fitted.uniform = readable && dense_is_uniform(constant.values);
    fitted.writings = NEW_ARRAY(search->arena, Writing, fitted.fit.formulas.count);
    arena_destroy(scratch);
    if (!fitted.table)
        arena_destroy(arena);
    return fitted;
}

/* Each tensor is fitted once for each shape, however many layers and trials meet it. */
static const Fitted *fitted_table(const Visit *visit, int operand, Shape shape)
{
    Search *search = visit->search;
    TensorId tensor = site_operand(&visit->site, operand);
    if (!search->fitted_tables) {
        search->fitted_tables = NEW(search->arena, FittedTables);
        search->fitted_tables->places.arena = search->arena;
    }
    FittedTables *known = search->fitted_tables;
    /* A later node may want more axes changed than the first did. */
    TensorNotes notes = tensor_notes(search, tensor);
    tensor = notes.is_table ? notes.old_table : tensor;
    const void *key[1 + LIMIT_RANK] = {view_tensor(search->view, tensor)};
    for (int i = 0; i < shape.rank; i++)
        key[1 + i] = shape.sizes[i].dim;
    size_t length = (1 + shape.rank) * sizeof *key;
    int32_t place = map_get_bytes(&known->places, key, length);
    if (place != MAP_ABSENT)
        return known->list.items[place];
    Fitted fitted = fit_tensor(visit, tensor, shape);
    map_put_bytes(&known->places, key, length, known->list.count);
    PUSH(search->arena, known->list, COPY_ARRAY(search->arena, Fitted, &fitted, 1));
    return known->list.items[known->list.count - 1];
}

static TensorId try_to_build(const SizeBuilder *sizes, const char *name, const Fitted *fitted, int index)
{
    const TableFormula *formula = &fitted->fit.formulas.items[index];
    Writing *writing = &fitted->writings[index];
    writing->constant =
        writing->constant ? writing->constant : table_as_constant(sizes, fitted->table, formula);
    if (writing->constant)
        return build_constant(sizes->builder, name, writing->constant);
    PatchCheckpoint checkpoint = patch_checkpoint(sizes->builder.view);
    TensorId tensor = build_table(sizes, name, fitted->table, formula);
    if (tensor == NO_ID)
        patch_rollback(sizes->builder.view, checkpoint);
    else
        patch_commit(sizes->builder.view);
    return tensor;
}

/* Once at the head of the main graph if the inputs' sizes are all that it needs; else before the node. */
static TensorId build_shared(const Visit *visit, int operand, const Fitted *fitted, int index)
{
    View *view = visit->search->view;
    Built *built = &fitted->writings[index].built;
    if (built->tensor && built->id < view->tensors.count && view_tensor(view, built->id) == built->tensor)
        return built->id;
    const char *name = helper_name(visit, operand, "resized");
    SizeBuilder here = helpers_of(visit),
                head = {{view, view_scope(view, MAIN_SCOPE)->order.items[0]}, here.supply};
    TensorId tensor = visit->site.frame->caller ? NO_ID : try_to_build(&head, name, fitted, index);
    if (tensor == NO_ID)
        return try_to_build(&here, name, fitted, index);
    *built = (Built){tensor, view_tensor(view, tensor)};
    return tensor;
}

typedef struct {
    int operand;
    Shape shape;
    const Fitted *fitted;
} Replacement;

static bool apply_formula(Visit *visit, const void *context, int index, Candidate *candidate)
{
    const Replacement *replacement = context;
    Search *search = visit->search;
    const Fitted *fitted = replacement->fitted;
    TensorId old = site_operand(&visit->site, replacement->operand),
             tensor = build_shared(visit, replacement->operand, fitted, index);
    if (tensor == NO_ID)
        return false;
    for (int i = 0; i < visit->site.node->input_count; i++)
        if (site_operand(&visit->site, i) == old)
            set_operand(visit, i, tensor);
    label_sizes(search, tensor, replacement->shape);
    TensorNotes notes = tensor_notes(search, tensor);
    notes.is_table = true;
    notes.old_table = fitted->tensor;
    notes.coordinates = coordinates_of(search->arena, fitted->table, &fitted->fit.formulas.items[index]);
    set_tensor_notes(search, tensor, notes);
    *candidate = (Candidate){arena_format(search->scratch, "%s (%s)", shape_text(visit, replacement->shape),
                                          fitted->fit.formulas.items[index].words)};
    return true;
}

Fix table_fix(const Visit *visit, int operand, const Dim *size)
{
    Fix fix =
        fix_for(visit, size, arena_format(visit->search->scratch, "table %s", operand_name(visit, operand)),
                shape_text(visit, operand_shape(&visit->site, operand)));
    fix.slot = operand * LIMIT_RANK;
    return fix;
}

const char *replace_table(Visit *visit, int operand, Shape shape)
{
    const Fitted *fitted = fitted_table(visit, operand, shape);
    Candidate candidate = {0};
    if (fit_is_sure(fitted->fit))
        apply_formula(visit, &(Replacement){operand, shape, fitted}, 0, &candidate);
    return candidate.text;
}

/* A changed size of the shape that is no batch, and that the operand lacks. */
static const Dim *new_length(const Visit *visit, WantedTable wanted)
{
    Shape old = operand_shape(&visit->site, wanted.operand);
    const Dim *found = NULL;
    for (int i = 0; i < wanted.shape.rank && i < old.rank; i++)
        if (wanted.shape.sizes[i].dim != old.sizes[i].dim &&
            (!found || dim_holds_batch(visit->search->changes, found)))
            found = wanted.shape.sizes[i].dim;
    return found;
}

/* Whether the node looks the distances up in a weight that has just one row for each of the old ones. */
static bool fills_a_weight(const Visit *visit, WantedTable wanted)
{
    Shape weight = operand_shape(&visit->site, 0), old = operand_shape(&visit->site, wanted.operand);
    int axis = axis_position(site_int(&visit->site, "axis", 0), weight.rank);
    return node_is(visit->site.node, "Gather") && wanted.operand == 1 && axis >= 0 && old.rank > 1 &&
           view_constant(visit->search->view, site_operand(&visit->site, 0)) &&
           is_number(old.sizes[old.rank - 1]) &&
           size_is(weight.sizes[axis], 2 * number_of(old.sizes[old.rank - 1]) - 1);
}

static const char *doubt_about(const Visit *visit, const Fitted *fitted, WantedTable wanted)
{
    ElementType element = fitted->table->element;
    if (wanted.doubt)
        return wanted.doubt;
    if (fitted->uniform && (element_is_float(element) || element == ELEMENT_BOOL))
        return "it is the same all along that axis, but a mask or table may not go on so";
    if (wanted.past_numbers && !fitted->fit.by_distance)
        return "the nodes after it apply numbers that may have been worked out from the old size";
    if (fills_a_weight(visit, wanted))
        return "it reads a weight with one row for each old distance, which the network may resize";
    return fitted->fit.doubt          ? fitted->fit.doubt
           : fit_is_sure(fitted->fit) ? NULL
                                      : "more than one formula gives its values";
}

/*
 * A table of distances between positions is square, though a node may need only one of its axes. This is it
 * with the other grown too; `fitted` is NULL if it is no such table.
 */
static Replacement square_table(const Visit *visit, WantedTable wanted)
{
    Shape old = operand_shape(&visit->site, wanted.operand), shape = wanted.shape;
    for (int i = 1; shape.rank == old.rank && i < old.rank; i++) {
        bool first = shape.sizes[i - 1].dim != old.sizes[i - 1].dim,
             second = shape.sizes[i].dim != old.sizes[i].dim;
        Size size = shape.sizes[first ? i - 1 : i];
        if (first == second || old.sizes[i - 1].dim != old.sizes[i].dim ||
            dim_holds_batch(visit->search->changes, size.dim))
            continue;
        Shape square = shape_with(visit, shape, first ? i : i - 1, size);
        const Fitted *fitted = fitted_table(visit, wanted.operand, square);
        if (fitted->table && (fitted->fit.by_distance || fills_a_weight(visit, wanted)) && !fitted->uniform)
            return (Replacement){wanted.operand, square, fitted};
    }
    return (Replacement){0};
}

/* The formulas of the first replacement, and then those of the second. */
static bool apply_either(Visit *visit, const void *context, int index, Candidate *candidate)
{
    const Replacement *both = context;
    int count = both[0].fitted->fit.formulas.count;
    return apply_formula(visit, &both[index >= count], index < count ? index : index - count, candidate);
}

/* Only the whole table can be meant if it has a weight's rows for distances, and that only if they suffice.
 */
static bool repair_indices_of_distances(Visit *visit, Fix fix, Replacement square, const Dim *length)
{
    Search *search = visit->search;
    if (dim_less(search->pool, dim_old(search->changes, length), dim_new(search->changes, length), ALWAYS))
        return false;
    return choose_repair(
        visit, fix,
        (Candidates){square.fitted->fit.formulas.count, apply_formula, &square, .same_shapes = true});
}

bool repair_table(Visit *visit, WantedTable wanted)
{
    Search *search = visit->search;
    const Fitted *fitted = fitted_table(visit, wanted.operand, wanted.shape);
    /* Other repairs repeat a constant, or give a new size to the Expand or the Range that makes the operand.
     */
    bool needs_formula = view_constant(search->view, fitted->tensor)
                             ? !fitted->uniform
                             : fitted->starts_from_table && fitted->fit.varies;
    if (!fitted->table || (wanted.before_rest && !needs_formula))
        return false;
    /* The square comes last, so that a later node which needs it settles the question. */
    Replacement both[] = {{wanted.operand, wanted.shape, fitted}, square_table(visit, wanted)};
    const Fitted *square = both[1].fitted;
    if (wanted.is_weight && !square && (!fit_is_sure(fitted->fit) || !fitted->fit.varies))
        return false;
    Fix fix = table_fix(visit, wanted.operand, new_length(visit, wanted));
    fix.demand = wanted.demand;
    fix.doubt = doubt_about(visit, fitted, wanted);
    if (square && fills_a_weight(visit, wanted))
        return repair_indices_of_distances(visit, fix, both[1], new_length(visit, wanted));
    if (square && !fix.doubt)
        fix.doubt = "both of its axes had that length, and this node needs only one to change";
    if (fitted->fit.formulas.count == 1)
        fix.before =
            arena_format(search->scratch, "%s (%s)", fix.before, fitted->fit.formulas.items[0].words);
    Candidates candidates = {fitted->fit.formulas.count + (square ? square->fit.formulas.count : 0),
                             apply_either, both, .same_shapes = true};
    return choose_repair(visit, fix, candidates);
}

/* Whether it combines the table with a single number, as a threshold or a scale. */
static bool applies_number(const Site *site, int table)
{
    for (int i = 0; i < site->node->input_count; i++) {
        Role role = operand_role(site->meaning, i);
        if (i != table && (role == ROLE_DATA || role == ROLE_SETTING) &&
            shape_fixed_count(operand_shape(site, i)) == 1)
            return true;
    }
    return false;
}

bool repair_table_or_source(Visit *visit, WantedTable wanted)
{
    Search *search = visit->search;
    if (repair_table(visit, wanted))
        return true;
    if (wanted.is_weight || search->nested_sources == MOST_NESTED_SOURCES)
        return false;
    Visit source = *visit;
    for (int steps = 0; steps < MOST_STEPS_BACK && search->revisit_budget-- > 0; steps++) {
        TensorId tensor = site_operand(&source.site, wanted.operand);
        NodeId producer = view_tensor(search->view, tensor)->producer;
        if (producer == NO_ID || producer >= search->declared->nodes.count)
            return false;
        source = visit_of(search, producer);
        source.may_look_ahead = false;
        if (node_runs_graphs(source.site.node) ||
            !step_back_with_shape(&source, engine_fact(search->engine, tensor)->shape, &wanted.operand,
                                  &wanted.shape))
            return false;
        wanted.past_numbers |= applies_number(&source.site, wanted.operand);
        if (repair_table(&source, wanted)) {
            revisit_from(search, producer, true);
            return true;
        }
    }
    return false;
}
