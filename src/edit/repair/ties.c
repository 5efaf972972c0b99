/* Requirements that tie a varying size to the number that it was, and what can loosen them. */
#include "edit/repair/probe.h"
#include "infer/describe.h"

enum { MOST_ROUNDS = 256, MOST_SOURCES = 4 };

typedef struct {
    Size varying, fixed;
    bool broadcasts;
} Tie;

static bool is_equality(const Requirement *requirement)
{
    return requirement->kind != REQUIRE_AT_MOST && requirement->kind != REQUIRE_MULTIPLE;
}

static bool as_tie(Changes *changes, const Requirement *requirement, Tie *tie)
{
    bool first = dim_varies(changes, requirement->a.dim);
    *tie = (Tie){first ? requirement->a : requirement->b, first ? requirement->b : requirement->a,
                 requirement->kind == REQUIRE_BROADCAST ||
                     (requirement->kind == REQUIRE_BROADCAST_TO && !first)};
    return is_equality(requirement) && tie->varying.dim != tie->fixed.dim &&
           dim_before(changes, tie->varying.dim) == tie->fixed.dim &&
           dim_now(changes, tie->varying.dim) != tie->fixed.dim;
}

/* Whether it fails, or cannot be shown to hold, at the new sizes. */
static bool is_doubtful(Probe *probe, const Requirement *requirement)
{
    const Dim *a = dim_now(probe->changes, requirement->a.dim),
              *b = dim_now(probe->changes, requirement->b.dim);
    if (requirement->kind == REQUIRE_AT_MOST)
        return dim_less(probe->pool, b, a, ALWAYS);
    if (requirement->kind == REQUIRE_MULTIPLE)
        return dim_is_constant(a) && dim_is_constant(b) && !dim_exact_quotient(probe->pool, a, b);
    return a != b && (dim_is_constant(a) || dim_is_constant(b) ||
                      dims_share_change(probe->changes, requirement->a.dim, requirement->b.dim));
}

/* Whether the operand holds a value for each position on that axis, and not a weight that is summed over it.
 */
static bool may_repeat(const Visit *visit, int operand, Tie tie)
{
    static const struct {
        const char *op_type;
        int first_operand, axis; /* With the axis -1, any. */
    } places[] = {{"Concat", 0, -1},
                  {"GatherElements", 0, -1},
                  {"ScatterElements", 0, -1},
                  {"LSTM", 4, -1},
                  {"GRU", 4, -1},
                  {"RNN", 4, -1},
                  {"GridSample", 0, 0},
                  {"Einsum", 0, 0}};
    if (tie.broadcasts)
        return true;
    if (node_is(visit->node, "ScatterND"))
        return operand != 1 && tie.fixed.index == 0 &&
               dim_holds_batch(visit->probe->changes, tie.varying.dim);
    bool one = size_is(tie.fixed, 1), batch = dim_holds_batch(visit->probe->changes, tie.varying.dim);
    for (int i = 0; i < COUNT_OF(places); i++) {
        if (!node_is(visit->node, places[i].op_type) || operand < places[i].first_operand)
            continue;
        /* Of a recurrent layer: the lengths [batch], and the states [directions, batch, hidden]. */
        if (places[i].first_operand)
            return operand == 4 ? one : operand < 7 && tie.fixed.index == !visit_int(visit, "layout", 0);
        return places[i].axis < 0 ? batch || !one : batch && tie.fixed.index == places[i].axis;
    }
    return false;
}

static int operand_of(const Visit *visit, Size size)
{
    for (int i = 0; size.tensor != NO_ID && size.index >= 0 && i < visit->node->input_count; i++) {
        Shape shape = operand_shape(visit, i);
        if (visit->node->inputs[i] == size.tensor && size.index < shape.rank &&
            shape.sizes[size.index].dim == size.dim)
            return i;
    }
    return -1;
}

/* The constant behind the size; NULL if there is none, or an input that the user can change has a part in it.
 */
static const Origin *constant_behind(Probe *probe, Size size)
{
    const Origin *sources[MOST_SOURCES];
    int count = size_sources(probe->arena, size, sources, MOST_SOURCES);
    return count && (sources[0]->kind == ORIGIN_WEIGHT || sources[0]->kind == ORIGIN_CONSTANT) ? sources[0]
                                                                                               : NULL;
}

static bool comes_from_input(Probe *probe, Size size)
{
    const Origin *source;
    return size_sources(probe->arena, size, &source, 1) && source->kind == ORIGIN_INPUT;
}

/* Any other operand has to be changed where it is made. */
static bool is_stretched_in_place(const Visit *visit, const Fact *operand, Tie tie)
{
    return size_is(tie.fixed, 1) || operand->data || is_one_sample(visit->probe, operand->shape, tie.varying);
}

static bool loosen(Visit *visit, Tie tie)
{
    Probe *probe = visit->probe;
    int operand = operand_of(visit, tie.fixed);
    if (operand < 0 || comes_from_input(probe, tie.fixed))
        return false;
    bool repeats = may_repeat(visit, operand, tie);
    if (is_stretched_in_place(visit, operand_fact(visit, operand), tie))
        return repeats &&
               stretch_operand(visit, operand, tie.fixed.index, tie.varying, tie.broadcasts, visit->id);
    const Origin *constant = constant_behind(probe, tie.fixed);
    return (repeats || !constant || constant->kind != ORIGIN_WEIGHT) &&
           free_at_source(visit, operand, tie.fixed.index, tie.varying);
}

static void report_tie(Visit *visit, Tie tie)
{
    Probe *probe = visit->probe;
    const Origin *constant = probe->trials ? NULL : constant_behind(probe, tie.fixed);
    if (!constant) {
        probe->faults++;
        if (!probe->trials)
            change_in(probe->changes, tie.varying.dim)->tied = true;
        return;
    }
    const char *name = view_tensor(probe->view, constant->tensor)->name;
    const Fact *fact = engine_fact(probe->engine, constant->tensor);
    Fix fix = fix_for(visit, tie.varying.dim, arena_format(probe->arena, "constant %s", name),
                      shape_text(visit, fact->shape));
    bool learned = constant->kind == ORIGIN_WEIGHT && element_is_float(fact->element);
    add_obstacle(
        probe, fix,
        arena_format(
            probe->arena,
            learned ? "%s is a learned weight or a computed table that ties the size, and no edit can free it"
                    : "%s was worked out for that size, and only a new export can redo it",
            name));
}

/* Goes on as if the tie were gone, so that what follows it is repaired and not reported as well. */
static bool overlook(Visit *visit, int operand, Tie tie)
{
    if (operand < 0 || visit->probe->trials || comes_from_input(visit->probe, tie.fixed))
        return false;
    Size size = made_size(visit, tie.varying.dim);
    probe_set_shape(visit->probe, visit->node->inputs[operand],
                    shape_with(visit, operand_shape(visit, operand), tie.fixed.index, size));
    return true;
}

/* Two varying sizes that agreed before, where a Pad made one to fit the other. */
static bool follow_padding(Visit *visit, const Requirement *requirement)
{
    Changes *changes = visit->probe->changes;
    Size sides[] = {requirement->a, requirement->b};
    if (!is_equality(requirement) || dim_before(changes, sides[0].dim) != dim_before(changes, sides[1].dim) ||
        dim_now(changes, sides[0].dim) == dim_now(changes, sides[1].dim))
        return false;
    for (int i = 0; i < 2; i++)
        if (operand_of(visit, sides[i]) >= 0 && dim_varies(changes, sides[i].dim) &&
            pad_to_fit(visit, sides[i], sides[1 - i]))
            return true;
    return false;
}

/* A change at the source comes first, since it would undo a stretch of the same operand in place. */
static void put_sources_first(Visit *visit)
{
    Requirement *items = visit->requirements.items;
    for (int i = 0, first = 0; i < visit->requirements.count; i++) {
        Tie tie;
        if (!as_tie(visit->probe->changes, &items[i], &tie) ||
            is_stretched_in_place(visit, operand_fact(visit, operand_of(visit, tie.fixed)), tie))
            continue;
        Requirement moved = items[i];
        items[i] = items[first];
        items[first++] = moved;
    }
}

void follow_ties(Visit *visit)
{
    Probe *probe = visit->probe;
    put_sources_first(visit);
    /* An operand is stretched, or its tie overlooked, for this node alone. */
    VECTOR(OldFact) borrowed = {0};
    Map tried = {.arena = probe->arena};
    bool reported = false;
    for (int round = 0, next = 0; next < visit->requirements.count && round < MOST_ROUNDS;) {
        Requirement requirement = visit->requirements.items[next++];
        Tie tie;
        if (as_tie(probe->changes, &requirement, &tie)) {
            int operand = operand_of(visit, tie.fixed);
            OldFact before = {tie.fixed.tensor, operand_fact(visit, operand)};
            /* A tie that comes back has not been loosened after all. */
            int32_t place[] = {operand, tie.fixed.index};
            bool loosened = map_get_bytes(&tried, place, sizeof place) == MAP_ABSENT && loosen(visit, tie);
            map_put_bytes(&tried, place, sizeof place, 1);
            if (!loosened && !reported)
                report_tie(visit, tie);
            reported |= !loosened;
            if (!loosened && !overlook(visit, operand, tie))
                continue;
            if (!loosened || is_stretched_in_place(visit, before.fact, tie))
                PUSH(probe->arena, borrowed, before);
        } else if (!follow_padding(visit, &requirement)) {
            continue;
        }
        visit_run(visit);
        put_sources_first(visit);
        next = 0;
        round++;
    }
    for (int i = 0; i < visit->requirements.count; i++)
        probe->faults += is_doubtful(probe, &visit->requirements.items[i]);
    while (borrowed.count--)
        probe_set_fact(probe, borrowed.items[borrowed.count].tensor, borrowed.items[borrowed.count].fact);
}
