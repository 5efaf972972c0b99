#include "repair/pinned_sizes.h"

#include "infer/describe.h"
#include "ops/einsum.h"
#include "repair/earlier_sizes.h"
#include "repair/question.h"
#include "repair/size_source.h"
#include "repair/tables.h"

/* How many of a size's sources are looked at; an input comes before any constant. */
enum { MOST_SOURCES = 4 };

static const char CANNOT_FOLLOW[] = "the nodes that make it cannot be given the new size";

typedef struct {
    Size varying, fixed;
    int operand; /* That has the fixed size, or -1. */
    bool broadcasts;
    bool silent; /* Inference would find no fault if it stayed. */
} PinnedSize;

static bool is_equality(const Requirement *requirement)
{
    return requirement->kind != REQUIRE_AT_MOST && requirement->kind != REQUIRE_MULTIPLE;
}

static int operand_with(const Visit *visit, Size size)
{
    for (int i = 0; size.tensor != NO_ID && size.index >= 0 && i < visit->site.node->input_count; i++) {
        Shape shape = operand_shape(&visit->site, i);
        if (site_operand(&visit->site, i) == size.tensor && size.index < shape.rank &&
            shape.sizes[size.index].dim == size.dim)
            return i;
    }
    return -1;
}

/* Whether it is made of other sizes now, as H*W is when a landscape image has become a portrait. */
static bool is_rearranged(Changes *changes, const Dim *dim)
{
    if (dim_is_resized(changes, dim))
        return true;
    for (int i = 0; (dim->kind == DIM_SUM || dim->kind == DIM_PRODUCT) && i < dim->count; i++)
        if (is_rearranged(changes, dim_part(dim, i)))
            return true;
    return false;
}

static bool is_pin(const Visit *visit, const Requirement *requirement, PinnedSize *pin)
{
    Changes *changes = visit->search->changes;
    bool first = dim_varies(changes, requirement->a.dim);
    *pin = (PinnedSize){first ? requirement->a : requirement->b, first ? requirement->b : requirement->a, -1,
                        requirement->kind == REQUIRE_BROADCAST ||
                            (requirement->kind == REQUIRE_BROADCAST_TO && !first)};
    pin->operand = operand_with(visit, pin->fixed);
    /* To inference, (W + 3)//4 = 12 is only a condition on W. */
    const Dim *now = dim_new(changes, pin->varying.dim);
    pin->silent =
        pin->broadcasts || requirement->node == NO_ID || now == pin->fixed.dim ||
        (!dim_is_constant(now) && now->kind != DIM_SYMBOL && !dim_holds_batch(changes, pin->varying.dim));
    return is_equality(requirement) && pin->varying.dim != pin->fixed.dim &&
           dim_old(changes, pin->varying.dim) == pin->fixed.dim &&
           (pin->operand >= 0 ? is_rearranged(changes, pin->varying.dim)
                              : dim_new(changes, pin->varying.dim) != pin->fixed.dim);
}

/* Other sizes to try a requirement at: each old size times `times`, plus `plus`. */
typedef struct {
    Changes *changes;
    int64_t times, plus;
} OtherSizes;

static Bounds other_size(void *context, const Dim *symbol)
{
    const OtherSizes *other = context;
    const Change *change = change_in(other->changes, symbol);
    int64_t size = change && change->old < INT32_MAX ? change->old * other->times + other->plus : 0;
    return size ? (Bounds){size, size} : BOUNDS_SIZE;
}

static bool agree_at(OtherSizes sizes, const Dim *a, const Dim *b)
{
    Bounds first = dim_evaluate(a, other_size, &sizes), second = dim_evaluate(b, other_size, &sizes);
    return first.low == first.high && second.low == first.low && second.high == first.low;
}

bool agree_at_multiples(Changes *changes, const Dim *a, const Dim *b)
{
    return agree_at((OtherSizes){changes, 1}, a, b) && agree_at((OtherSizes){changes, 2}, a, b) &&
           agree_at((OtherSizes){changes, 3}, a, b);
}

/* Whether it fails, or cannot be shown to hold, at the new sizes: at all multiples, or with `any_length` at
 * all. */
static bool is_doubtful(Search *search, const Requirement *requirement, bool any_length)
{
    const Dim *a = dim_new(search->changes, requirement->a.dim),
              *b = dim_new(search->changes, requirement->b.dim);
    if (requirement->kind == REQUIRE_AT_MOST)
        return dim_less(search->pool, b, a, ALWAYS);
    if (requirement->kind == REQUIRE_MULTIPLE)
        return dim_is_constant(a) && dim_is_constant(b) && !dim_exact_quotient(search->pool, a, b);
    /* The last of T positions has the length min(T, 1), and broadcasts as it did. */
    for (int i = 0;
         i < (requirement->kind == REQUIRE_BROADCAST ? 2 : requirement->kind == REQUIRE_BROADCAST_TO); i++)
        if ((i ? requirement->b : requirement->a).dim->bounds[ALWAYS].high == 1)
            return false;
    return a != b &&
           (dim_is_constant(a) || dim_is_constant(b) ||
            (dims_share_change(search->changes, requirement->a.dim, requirement->b.dim) &&
             (any_length || !agree_at_multiples(search->changes, requirement->a.dim, requirement->b.dim))));
}

bool fails_at_new_sizes(const Visit *visit)
{
    Changes *changes = visit->search->changes;
    for (int i = 0; i < visit->requirements.count; i++) {
        const Requirement *requirement = &visit->requirements.items[i];
        if (dim_is_constant(dim_new(changes, requirement->a.dim)) &&
            dim_is_constant(dim_new(changes, requirement->b.dim)) && requirement->kind != REQUIRE_BROADCAST &&
            requirement->kind != REQUIRE_BROADCAST_TO && is_doubtful(visit->search, requirement, false))
            return true;
    }
    return visit->conflict;
}

static void imply_equal(Visit *visit, Size a, Size b)
{
    Changes *changes = visit->search->changes;
    if (a.dim != b.dim && dim_old(changes, a.dim) == dim_old(changes, b.dim))
        PUSH(visit->search->scratch, visit->requirements, (Requirement){REQUIRE_EQUAL, NO_ID, NULL, a, b});
}

/* Kernels take fewer indices or updates than there is data. If there used to be as many, that is what is
 * meant. */
static void imply_as_many_indices(Visit *visit)
{
    const Site *site = &visit->site;
    Shape data = operand_shape(site, 0), indices = operand_shape(site, 1), updates = operand_shape(site, 2);
    if (node_is(site->node, "ScatterND") && data.rank > 0 && updates.rank > 0 &&
        dim_holds_batch(visit->search->changes, updates.sizes[0].dim))
        imply_equal(visit, data.sizes[0], updates.sizes[0]);
    for (int i = 0; (node_is(site->node, "GatherElements") || node_is(site->node, "ScatterElements")) &&
                    i < data.rank && data.rank == indices.rank;
         i++)
        if (keeps_apart(axis_use(site, 0, i)))
            imply_equal(visit, data.sizes[i], indices.sizes[i]);
}

/* A constant that is joined to the batch, as the empty prompt of classifier-free guidance, stands for each
 * sample. */
static void imply_whole_batches(Visit *visit)
{
    const Site *site = &visit->site;
    int axis = axis_position(site_int(site, "axis", 0), operand_shape(site, 0).rank);
    if (axis < 0 || site->node->input_count != 2 ||
        operand_shape(site, 1).rank != operand_shape(site, 0).rank)
        return;
    Size sizes[] = {operand_shape(site, 0).sizes[axis], operand_shape(site, 1).sizes[axis]};
    for (int i = 0; i < 2; i++)
        if (sizes[i].dim->kind == DIM_SYMBOL && dim_holds_batch(visit->search->changes, sizes[i].dim) &&
            is_number(sizes[!i]) && !tensor_notes(visit->search, site_operand(site, !i)).from_inputs)
            imply_equal(visit, sizes[i], sizes[!i]);
}

/* A sampling grid that was as large as the image warps the whole of it. */
static void imply_whole_image(Visit *visit)
{
    Shape image = operand_shape(&visit->site, 0), grid = operand_shape(&visit->site, 1);
    for (int i = 2; image.rank == grid.rank && i < image.rank; i++)
        if (dim_old(visit->search->changes, image.sizes[i].dim) !=
            dim_old(visit->search->changes, grid.sizes[i - 1].dim))
            return;
    for (int i = 2; image.rank == grid.rank && i < image.rank; i++)
        if (is_number(grid.sizes[i - 1]))
            imply_equal(visit, image.sizes[i], grid.sizes[i - 1]);
}

/* A mask that a count runs through from end to end has to be as long as the count. A learned table is a
 * limit. */
static void imply_whole_mask(Visit *visit)
{
    const Site *site = &visit->site;
    Shape data = operand_shape(site, 0), indices = operand_shape(site, 1);
    int axis = axis_position(site_int(site, "axis", 0), data.rank);
    if (axis < 0 || !is_number(data.sizes[axis]) || element_is_float(operand_fact(site, 0)->element) ||
        tensor_notes(visit->search, site_operand(site, 0)).from_inputs ||
        tensor_notes(visit->search, site_operand(site, 1)).from_inputs)
        return;
    for (int i = 0; i < indices.rank; i++)
        if (!dim_holds_batch(visit->search->changes, indices.sizes[i].dim))
            imply_equal(visit, indices.sizes[i], data.sizes[axis]);
}

/* Updates that grow with a length are written into a tensor that had that length, as in a shift over frames.
 */
static void imply_whole_canvas(Visit *visit)
{
    Search *search = visit->search;
    Shape data = operand_shape(&visit->site, 0), updates = operand_shape(&visit->site, 2);
    for (int i = 0; !tensor_notes(search, site_operand(&visit->site, 0)).from_inputs && i < data.rank; i++) {
        for (int k = 0; is_number(data.sizes[i]) && !size_is(data.sizes[i], 1) &&
                        axis_use(&visit->site, 0, i) == AXIS_SELECTED && k < updates.rank;
             k++) {
            const Dim *size = updates.sizes[k].dim;
            Matches matches = dim_varies(search->changes, size) && !dim_holds_batch(search->changes, size)
                                  ? match_earlier_sizes(search, data.sizes[i].dim, size, -1, 0)
                                  : (Matches){0};
            if (matches.count)
                imply_equal(visit, made_size(visit, matches.dims[0]), data.sizes[i]);
        }
    }
}

/* The kernel would broadcast a batch of 1, but a runtime takes a letter's size from the first operand. */
static void imply_same_letters(Visit *visit)
{
    const Site *site = &visit->site;
    Shape first = operand_shape(site, 0);
    for (int i = 1; i < site->node->input_count; i++) {
        Shape other = operand_shape(site, i);
        for (int k = 0; k < first.rank * other.rank && has_rank(other); k++) {
            int own = k / other.rank, axis = k % other.rank;
            char letter = einsum_letter(site, 0, own);
            if (size_is(first.sizes[own], 1) &&
                dim_holds_batch(visit->search->changes, other.sizes[axis].dim) && letter != '.' &&
                letter == einsum_letter(site, i, axis))
                imply_equal(visit, other.sizes[axis], first.sizes[own]);
        }
    }
}

/* What no kernel checks, but the node means. */
static void add_implied_requirements(Visit *visit)
{
    if (node_is(visit->site.node, "Concat"))
        imply_whole_batches(visit);
    else if (node_is(visit->site.node, "Gather"))
        imply_whole_mask(visit);
    else if (node_is(visit->site.node, "Einsum"))
        imply_same_letters(visit);
    else if (node_is(visit->site.node, "GridSample"))
        imply_whole_image(visit);
    else
        imply_as_many_indices(visit);
    if (node_is(visit->site.node, "ScatterND"))
        imply_whole_canvas(visit);
}

/* Whether the operand holds a value for each position on that axis, and not a weight that is summed over it.
 */
static bool may_repeat(const Visit *visit, PinnedSize pin)
{
    Role role = operand_role(visit->site.meaning, pin.operand);
    AxisUse use = axis_use(&visit->site, pin.operand, pin.fixed.index);
    bool batch = dim_holds_batch(visit->search->changes, pin.varying.dim);
    if (pin.broadcasts || use == AXIS_BATCH)
        return true;
    /* A single position, such as a class token's, says nothing of what more positions on another axis would
     * hold. */
    if (use == AXIS_APART)
        return batch || !size_is(pin.fixed, 1);
    /* Floats that are only read from are a learned table. Those that are written into are a canvas. */
    return use == AXIS_SELECTED && role == ROLE_DATA &&
           (batch || node_is(visit->site.node, "ScatterND") ||
            !element_is_float(operand_fact(&visit->site, pin.operand)->element));
}

/* The first input axis or constant behind the size, or NULL. */
static const Origin *source_of(Search *search, Size size)
{
    const Origin *sources[MOST_SOURCES];
    int count = size_sources(search->scratch, size, sources, MOST_SOURCES);
    /* A factor of 1, such as another input's batch, adds nothing to it. */
    for (int i = 0; i < count; i++)
        if (!dim_is(sources[i]->dim, 1))
            return sources[i];
    return count ? sources[0] : NULL;
}

/* An input's size is the user's to change. */
static bool is_from_input(Search *search, Size size)
{
    const Origin *source = source_of(search, size);
    return source && source->kind == ORIGIN_INPUT;
}

/* Any other operand has to be changed where it is made. */
static bool is_tiled_in_place(const Visit *visit, PinnedSize pin)
{
    const Fact *operand = operand_fact(&visit->site, pin.operand);
    return size_is(pin.fixed, 1) || operand->data ||
           is_one_sample(visit->search, operand->shape, pin.varying);
}

/* The fixed size is an entry of the node's own list of sizes, as the batch is in AffineGrid's. */
static bool unpin_entry(Visit *visit, PinnedSize pin)
{
    int operand = operand_with_role(visit->site.meaning, ROLE_SIZES), index = -1 - pin.fixed.index;
    List list = read_list(visit, NULL, operand);
    if (index < 0 || index >= list.count || site_operand(&visit->site, operand) != pin.fixed.tensor ||
        !dim_holds_batch(visit->search->changes, pin.varying.dim))
        return false;
    const Dim **changed = NEW_ARRAY(visit->search->scratch, const Dim *, list.count);
    changed[index] = pin.varying.dim;
    Fix fix = list_fix(visit, pin.varying.dim, "list of sizes", list);
    const char *after = write_list(visit, list, changed);
    if (after)
        finish_repair(visit, fix, after);
    return after;
}

static bool unpin(Visit *visit, PinnedSize pin)
{
    if (pin.operand < 0)
        return unpin_entry(visit, pin);
    if (is_from_input(visit->search, pin.fixed))
        return false;
    Wanted wanted = {pin.operand, pin.fixed.index, pin.varying, visit->site.id};
    if (is_tiled_in_place(visit, pin))
        return may_repeat(visit, pin) && tile_operand(visit, wanted, pin.broadcasts);
    const Origin *source = source_of(visit->search, pin.fixed);
    return (may_repeat(visit, pin) || !source || source->kind != ORIGIN_WEIGHT) &&
           repair_size_source(visit, wanted);
}

/* Two varying sizes that agreed before, where a Pad made one to fit the other. */
static bool refit_padding(Visit *visit, const Requirement *requirement)
{
    Changes *changes = visit->search->changes;
    Size sides[] = {requirement->a, requirement->b};
    if (!is_equality(requirement) || dim_old(changes, sides[0].dim) != dim_old(changes, sides[1].dim) ||
        dim_new(changes, sides[0].dim) == dim_new(changes, sides[1].dim))
        return false;
    for (int i = 0; i < 2; i++)
        if (operand_with(visit, sides[i]) >= 0 && dim_varies(changes, sides[i].dim) &&
            repair_padding_to_fit(visit, sides[i], sides[1 - i]))
            return true;
    return false;
}

/* Whether this axis of this operand comes up for the first time. One that comes back was not unpinned after
 * all. */
static bool is_first_try(Map *tried, PinnedSize pin)
{
    int32_t place[] = {pin.operand, pin.fixed.index};
    bool first = map_get_bytes(tried, place, sizeof place) == MAP_ABSENT;
    map_put_bytes(tried, place, sizeof place, 1);
    return first;
}

/* Sizes that are changed at their source go first, so that a Tile here is built on the operand's final shape.
 */
static bool unpin_one(Visit *visit, Map *tried)
{
    for (int in_place = 0; in_place < 2; in_place++) {
        for (int i = 0; i < visit->requirements.count; i++) {
            Requirement requirement = visit->requirements.items[i];
            PinnedSize pin;
            if (is_pin(visit, &requirement, &pin) ? is_tiled_in_place(visit, pin) == in_place &&
                                                        is_first_try(tried, pin) && unpin(visit, pin)
                                                  : in_place && refit_padding(visit, &requirement))
                return true;
        }
    }
    return false;
}

/* Inference finds no fault in it, since the new size is or may be 1. At any other new size the model fails.
 */
static bool is_hidden_by_broadcast(Search *search, PinnedSize pin)
{
    const Dim *now = dim_new(search->changes, pin.varying.dim);
    return pin.broadcasts && pin.operand >= 0 && !dim_is_constant(now) &&
           change_in(search->changes, pin.varying.dim)->edited;
}

/*
 * Two varying sizes that agreed only at the old sizes, as N*T and 16*N do. Inference would take that for a
 * condition on the named dims. A true condition holds again a common multiple of the strides further on. As a
 * rule it asks for such a multiple, or for one more; any other remainder may be that of the old size.
 */
static void check_chance_agreement(Visit *visit, const Requirement *requirement)
{
    enum { COMMON_STRIDE = 1024 * 9 * 25 * 7 };
    Changes *changes = visit->search->changes;
    const Dim *a = requirement->a.dim, *b = requirement->b.dim;
    int operand = operand_with(visit, requirement->b);
    if (!is_equality(requirement) || operand < 0 || !is_doubtful(visit->search, requirement, false) ||
        !dims_share_change(changes, a, b) ||
        (dim_is_constant(dim_new(changes, a)) && dim_is_constant(dim_new(changes, b))) ||
        !agree_at((OtherSizes){changes, 1}, a, b))
        return;
    Fix fix = operand_fix(visit, operand, a);
    if (!agree_at((OtherSizes){changes, 1, COMMON_STRIDE}, a, b)) {
        refuse(visit->search, fix, CANNOT_FOLLOW);
    } else if (!agree_at((OtherSizes){changes, 0, COMMON_STRIDE}, a, b) &&
               !agree_at((OtherSizes){changes, 0, COMMON_STRIDE + 1}, a, b)) {
        fix.doubt =
            "it fits only at sizes that leave the same remainder, and the network may have worked that out";
        ask_to_keep(visit, fix, "the model runs only at such sizes");
    }
}

static bool is_learned(Search *search, const Origin *source)
{
    return source && source->kind == ORIGIN_WEIGHT &&
           element_is_float(engine_fact(search->engine, source->tensor)->element);
}

/* Whether the exporter may have worked the fixed size out from the old one, as it cannot have a weight's. */
static bool may_be_baked(Search *search, PinnedSize pin)
{
    const Origin *source = source_of(search, pin.fixed);
    return pin.operand >= 0 && !dim_holds_batch(search->changes, pin.varying.dim) &&
           !is_from_input(search, pin.fixed) && !is_learned(search, source);
}

static void refuse_pin(Visit *visit, PinnedSize pin)
{
    Search *search = visit->search;
    const Origin *source = search->trials ? NULL : source_of(search, pin.fixed);
    bool is_constant = source && (source->kind == ORIGIN_WEIGHT || source->kind == ORIGIN_CONSTANT) &&
                       source->tensor < search->declared->tensors.count;
    if (is_constant) {
        const char *name = view_tensor(search->view, source->tensor)->name;
        const Fact *fact = engine_fact(search->engine, source->tensor);
        refuse(
            search,
            fix_for(visit, pin.varying.dim, arena_format(search->scratch, "constant %s", name),
                    shape_text(visit, fact->shape)),
            arena_format(
                search->scratch,
                is_learned(search, source)
                    ? "%s is a learned weight, or a table with no known formula, and fits only the old size"
                    : "%s was worked out for that size, and only a new export can redo it",
                name));
    } else if (!search->trials && pin.silent && pin.operand >= 0 && !is_from_input(search, pin.fixed)) {
        refuse(search, operand_fix(visit, pin.operand, pin.varying.dim), CANNOT_FOLLOW);
    } else if (!search->trials && is_hidden_by_broadcast(search, pin) && source &&
               source->kind == ORIGIN_INPUT) {
        Fix fix = operand_fix(visit, pin.operand, pin.varying.dim);
        refuse(search, fix,
               arena_format(search->scratch, "that size comes from the input %s, so change %s[%d] too",
                            view_tensor(search->view, source->tensor)->name,
                            view_tensor(search->view, source->tensor)->name, source->index));
    } else {
        search->score.faults++;
        change_in(search->changes, pin.varying.dim)->stuck |= !search->trials;
    }
}

/* Makes the operand seem to have the size that the node wants. Returns the fact that it had. */
static const Fact *suppose_unpinned(const Visit *visit, PinnedSize pin)
{
    Search *search = visit->search;
    const Fact *real = operand_fact(&visit->site, pin.operand);
    Size size = size_of_factors(visit, pin.varying.dim, factors_of(search, pin.varying));
    size.tensor = pin.fixed.tensor;
    size.index = pin.fixed.index;
    Shape shape = shape_with(visit, real->shape, pin.fixed.index, size);
    Fact *wanted = NEW(search->arena, Fact);
    *wanted = (Fact){
        TYPE_TENSOR, real->element, {shape.rank, COPY_ARRAY(search->arena, Size, shape.sizes, shape.rank)}};
    engine_set_fact(search->engine, pin.fixed.tensor, wanted);
    return real;
}

/*
 * Infers the node as if its operands had the wanted sizes, so that the nodes after
 * a refusal are repaired, and not all reported as well.
 */
static void recover(Visit *visit, int depth)
{
    Search *search = visit->search;
    for (int i = 0; i < visit->requirements.count && depth < MOST_PINS; i++) {
        PinnedSize pin;
        if (!is_pin(visit, &visit->requirements.items[i], &pin) || pin.operand < 0 ||
            pin.fixed.tensor >= search->declared->tensors.count || is_from_input(search, pin.fixed))
            continue;
        const Fact *real = suppose_unpinned(visit, pin);
        infer_node(visit);
        recover(visit, depth + 1);
        engine_set_fact(search->engine, pin.fixed.tensor, real);
        return;
    }
}

/* Whether more than a batch is pinned, and to more than the one position that shows no pattern. */
static bool may_be_table(const Visit *visit, PinnedSize pin)
{
    Factors factors = factors_of(visit->search, pin.varying);
    bool has_length = false;
    for (int i = 0; i < factors.count; i++)
        has_length |= factors.items[i].dim && !dim_holds_batch(visit->search->changes, factors.items[i].dim);
    return has_length && pin.operand >= 0 && !size_is(pin.fixed, 1) &&
           !is_from_input(visit->search, pin.fixed);
}

/* An equality on the operand, also one that holds at the new sizes only by chance. */
static bool find_pin_on(const Visit *visit, int operand, PinnedSize *pin)
{
    for (int i = 0; i < visit->requirements.count; i++) {
        const Requirement *requirement = &visit->requirements.items[i];
        is_pin(visit, requirement, pin);
        if (is_equality(requirement) && pin->operand == operand && pin->varying.dim != pin->fixed.dim &&
            dim_old(visit->search->changes, pin->varying.dim) == pin->fixed.dim && !size_is(pin->fixed, 1))
            return true;
    }
    return false;
}

/* All that the node wants of the operand. A rule shows each pair of sizes once, so [T, T] takes two rounds.
 */
static Shape wanted_shape(const Visit *visit, PinnedSize pin)
{
    Search *search = visit->search;
    Checkpoint checkpoint = search_checkpoint(search);
    Visit supposed = visit_of(search, visit->site.id);
    Shape shape = operand_shape(&visit->site, pin.operand);
    for (int round = 0; round < shape.rank && (!round || find_pin_on(&supposed, pin.operand, &pin));
         round++) {
        shape = shape_with(visit, shape, pin.fixed.index, pin.varying);
        suppose_unpinned(&supposed, pin);
        infer_node(&supposed);
        add_implied_requirements(&supposed);
    }
    search_rollback(search, checkpoint);
    return shape;
}

static bool unpin_table(Visit *visit, bool before_rest)
{
    for (int i = 0; i < visit->requirements.count; i++) {
        PinnedSize pin;
        if (!is_pin(visit, &visit->requirements.items[i], &pin) || !may_be_table(visit, pin) ||
            (before_rest && tensor_notes(visit->search, pin.fixed.tensor).from_inputs))
            continue;
        WantedTable wanted = {pin.operand, wanted_shape(visit, pin), visit->site.id, !may_repeat(visit, pin),
                              before_rest};
        if (before_rest ? repair_table(visit, wanted) : repair_table_or_source(visit, wanted))
            return true;
    }
    return false;
}

void unpin_sizes(Visit *visit)
{
    Search *search = visit->search;
    Map tried = {.arena = search->scratch};
    add_implied_requirements(visit);
    for (int round = 0; round < MOST_PINS &&
                        (unpin_table(visit, true) || unpin_one(visit, &tried) || unpin_table(visit, false));
         round++) {
        infer_node(visit);
        add_implied_requirements(visit);
    }
    bool is_first_fault = search->trials && !search->score.faults;
    for (int i = 0; i < visit->requirements.count; i++) {
        const Requirement *requirement = &visit->requirements.items[i];
        bool doubtful = is_doubtful(search, requirement, search->score.any_length);
        search->score.faults += doubtful;
        search->score.conditions += !doubtful && is_doubtful(search, requirement, true);
    }
    for (int i = 0; i < visit->requirements.count; i++) {
        PinnedSize pin;
        if (is_pin(visit, &visit->requirements.items[i], &pin)) {
            if (is_first_fault)
                search->score.first_fault = may_be_baked(search, pin) ? HINDRANCE_TIE
                                            : pin.broadcasts          ? HINDRANCE_FLOATS
                                                                      : HINDRANCE_WEIGHT;
            refuse_pin(visit, pin);
            if (!search->trials)
                recover(visit, 0);
            return;
        }
        if (!search->trials)
            check_chance_agreement(visit, &visit->requirements.items[i]);
    }
}
