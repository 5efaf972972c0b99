#include "repair/walk.h"

#include <string.h>

#include "repair/arithmetic.h"
#include "repair/axis_checks.h"
#include "repair/batch_independence.h"
#include "repair/earlier_sizes.h"
#include "repair/joins.h"
#include "repair/pinned_sizes.h"
#include "repair/positions.h"
#include "repair/repairs.h"
#include "repair/spreading.h"
#include "rewrite/worklist.h"

/*
 * Tried in order. A node that none of them deals with gets the general checks, whatever its operator.
 * Reshape is not here: see check_and_repair.
 */
static const struct {
    const char *op_type;
    bool (*repair)(Visit *visit);
    const char *domain; /* NULL for the default one. */
} REPAIRS[] = {
    {"AveragePool", repair_whole_window},
    {"AveragePool", repair_adaptive_pool},
    {"AveragePool", repair_uneven_padding},
    {"Concat", ask_about_cached_position},
    {"Concat", ask_about_joined_padding},
    {"Conv", refuse_sample_groups},
    {"Conv", repair_uneven_padding},
    {"Conv", ask_about_long_kernel},
    {"ConvTranspose", ask_about_output_padding},
    {"Expand", repair_expand},
    {"Flatten", repair_flatten},
    {"Gather", repair_first_sample},
    {"Gather", repair_indices},
    {"GatherElements", repair_indices},
    {"GatherND", repair_indices},
    {"Gemm", repair_gemm},
    {"GridSample", ask_about_scaled_grid},
    {"GroupQueryAttention", refuse_total_length, "com.microsoft"},
    {"MaxPool", repair_whole_window},
    {"MaxPool", repair_adaptive_pool},
    {"MaxPool", repair_uneven_padding},
    {"Pad", repair_uneven_padding},
    {"Pad", ask_about_wide_padding},
    {"Pad", ask_about_fixed_total},
    {"Resize", repair_resize},
    {"RoiAlign", refuse_region_images},
    {"ScatterND", repair_indices},
    {"Slice", repair_slice},
    {"Softmax", ask_about_lone_score},
    {"Split", repair_split},
    {"Squeeze", repair_squeeze},
    {"TopK", repair_top_k},
    {"Trilu", repair_diagonal},
    {"Unsqueeze", repair_unsqueeze},
};

static bool repair_operator(Visit *visit)
{
    const Node *node = visit->site.node;
    bool listed = false;
    for (int i = 0; i < COUNT_OF(REPAIRS); i++) {
        if (node->op_type[0] != REPAIRS[i].op_type[0] || strcmp(node->op_type, REPAIRS[i].op_type) != 0 ||
            strcmp(node->domain, REPAIRS[i].domain ? REPAIRS[i].domain : "") != 0)
            continue;
        if (REPAIRS[i].repair(visit))
            return true;
        listed = true;
    }
    if (!listed)
        ask_about_old_sizes(visit);
    return false;
}

static void note_windows(const Visit *visit)
{
    Shape shape = operand_shape(&visit->site, 0);
    for (int axis = 0; axis < shape.rank && !visit->search->trials; axis++) {
        Change *change = change_in(visit->search->changes, shape.sizes[axis].dim);
        if (change && !change->batch && !change->windowed)
            change->windowed = axis_use(&visit->site, 0, axis) == AXIS_WINDOW;
    }
}

static void check_any_operator(Visit *visit)
{
    unpin_sizes(visit);
    visit->search->score.faults += visit->conflict;
    check_samples(visit);
    check_other_axes(visit);
}

/* For a node that a changed axis reaches. Its helpers have been inferred, and it has not. */
static void check_and_repair(Visit *visit)
{
    if (!visit->search->trials)
        visit->search->met_undecided = visit->search->matched_undecided = false;
    /* Most repairs are of Reshapes, and need only the operands. That saves inferring the old target. */
    bool is_reshape = node_is(visit->site.node, "Reshape"), dealt_with = is_reshape && repair_reshape(visit);
    if (!visit->inferred)
        infer_node(visit);
    if (!is_reshape) {
        note_windows(visit);
        check_broadcast_batch(visit);
        dealt_with = repair_operator(visit);
    }
    if (!dealt_with)
        check_any_operator(visit);
    ask_about_canvas(visit);
    ask_about_copied_positions(visit);
    check_outputs(visit);
    ask_about_constant_outputs(visit);
    note_join(visit);
    recognise_parts(visit);
    for (int i = 0; !visit->search->trials && i < visit->site.node->output_count; i++)
        remember_sizes(visit->search, result_shape(&visit->site, i));
}

/* A branch that the new sizes rule out needs no repair. */
static void find_dead_subgraphs(const Visit *visit)
{
    Search *search = visit->search;
    const Node *node = visit->site.node;
    const Fact *condition = node_is(node, "If")
                                ? engine_fact_with_values(search->engine, site_operand(&visit->site, 0))
                                : &UNKNOWN_FACT;
    const Dim *value = condition->integers && condition->value_count == 1
                           ? dim_new(search->changes, condition->integers[0].dim)
                           : NULL;
    for (int i = 0; i < node->attribute_count; i++) {
        const Attribute *attribute = &node->attributes[i];
        bool ruled_out = value && dim_is_constant(value) &&
                         dim_is(value, 0) == (strcmp(attribute->name, "then_branch") == 0);
        for (int k = 0; attribute->graphs && k < attribute->count; k++)
            search->dead[attribute->graphs[k]] = search->dead[node->scope] || ruled_out;
    }
}

static void visit_node(Search *search, NodeId id, bool may_look_ahead)
{
    Visit visit = visit_of(search, id);
    visit.may_look_ahead = may_look_ahead;
    /* The nodes inside its graphs are visited as the engine comes to them. */
    bool has_graphs = node_runs_graphs(visit.site.node);
    if (has_graphs)
        find_dead_subgraphs(&visit);
    set_visited(search, id, false);
    infer_helpers(search, id);
    bool is_checked = !has_graphs && !search->dead[visit.site.node->scope];
    if (is_checked && is_reached(&visit)) {
        check_and_repair(&visit);
    } else {
        infer_node(&visit);
        if (is_checked && visit.conflict && node_is(visit.site.node, "Gemm"))
            repair_gemm(&visit);
    }
    if (is_checked) {
        check_arithmetic(&visit);
        ask_about_spreading(&visit);
    }
    set_visited(search, id, true);
}

static void start(Search *search, Engine *engine)
{
    search->engine = engine;
    search->pool = search->changes->pool = search->supply.pool = engine->pool;
    Ids inputs = view_inputs(search->declared, search->arena);
    for (int i = 0; i < inputs.count; i++) {
        Shape shape = engine_fact(engine, inputs.items[i])->shape;
        remember_sizes(search, shape);
        RESERVE(search->arena, search->tensors, inputs.items[i] + 1)[inputs.items[i]].from_inputs = true;
        for (int axis = 0; axis < shape.rank; axis++)
            size_supply_offer(&search->supply, (TensorAxis){shape.sizes[axis].dim, inputs.items[i], axis});
    }
}

static void on_node(void *context, Engine *engine, NodeId id)
{
    Search *search = context;
    if (!search->engine)
        start(search, engine);
    /* A function or the body of a loop is run more than once. */
    Ids order = view_scope(search->declared, view_node(search->declared, id)->scope)->order;
    for (int i = 0; id == order.items[0] && i < order.count; i++)
        set_visited(search, order.items[i], false);
    visit_node(search, id, true);
    if (engine->depth == 0)
        arena_reset(search->scratch);
}

static const Dim *on_input_dim(void *context, DimPool *pool, TensorId input, int axis, const Dim *declared)
{
    const Search *search = context;
    return changes_input_dim(search->changes, pool, input, axis, declared);
}

static const Dim *at_new_sizes(void *changes, const Dim *dim)
{
    return dim_new(changes, dim);
}

void search_for_repairs(Arena *arena, const View *declared, View *view, Changes *changes, const Map *answers,
                        const InferOptions *options, Outcome *outcome)
{
    int64_t budget = (int64_t)BUDGET_PER_NODE * view->nodes.count + BUDGET_BESIDES;
    Search search = {
        .arena = arena,
        .scratch = arena_child(arena),
        .declared = declared,
        .view = view,
        .changes = changes,
        .supply = {NULL, at_new_sizes, changes, .input_places = {.arena = arena},
                   .built_places = {.arena = arena}},
        .outcome = outcome,
        .answers = answers,
        .questions = {.arena = arena},
        .visit = visit_node,
        .turns = node_turns(arena, declared),
        .dead = NEW_ARRAY(arena, bool, view->scopes.count),
        .first_new = view->nodes.count,
        .trial_budget = budget,
        .revisit_budget = budget,
    };
    search.has_same_padding = has_uneven_padding(declared);
    RESERVE(arena, search.nodes, view->nodes.count);
    list_constant_outputs(&search);
    infer(arena, view,
          &(InferOptions){.progress = options->progress,
                          .earlier = options->earlier,
                          .input_dim = on_input_dim,
                          .visit = on_node,
                          .seeks_repairs = true,
                          .context = &search});
}
