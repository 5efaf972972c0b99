/* Requirements: each is certain, impossible, or recorded for the solver. Only proofs that also hold for empty
 * inputs (ALWAYS) decide one. */
#include "infer/internal.h"

void because(Op *op, const char *reason)
{
    op->reason = reason;
}

/* Slicing n rows from a table of k gives min(k, n) rows, which broadcast with n only if n <= k. */
static void bound_sliced_table(Engine *engine, const Dim *cut, const Dim *length)
{
    if (cut->kind == DIM_MIN && cut->operands[0] == length && cut->operands[1]->bounds[ALWAYS].low > 1)
        engine_add_lower_bound(engine, length, cut->operands[1]);
}

static void record(Op *op, RequirementKind kind, Size a, Size b)
{
    Engine *engine = op->engine;
    Analysis *analysis = engine->analysis;
    engine->side_effects = true;
    if (engine->uncertain)
        return;
    int32_t key[] = {kind, a.dim->id, b.dim->id};
    int32_t at = map_get_bytes(&engine->required, key, sizeof key);
    /* After a rollback the place may be gone, or another's. */
    const Requirement *known =
        at != MAP_ABSENT && at < analysis->requirements.count ? &analysis->requirements.items[at] : NULL;
    if (known && known->kind == kind && known->a.dim == a.dim && known->b.dim == b.dim)
        return;
    map_put_bytes(&engine->required, key, sizeof key, analysis->requirements.count);
    PUSH(engine->arena, analysis->requirements, (Requirement){kind, op->id, engine->frame, a, b});
    if (size_is_assumed(a) || size_is_assumed(b))
        return;
    if (kind == REQUIRE_AT_MOST)
        engine_add_lower_bound(engine, a.dim, b.dim);
    if (kind == REQUIRE_BROADCAST) {
        bound_sliced_table(engine, a.dim, b.dim);
        bound_sliced_table(engine, b.dim, a.dim);
    }
}

static bool never_equal(Op *op, Size a, Size b)
{
    return dim_differs(op_pool(op), a.dim, b.dim, ALWAYS);
}

static Size better_known(Size a, Size b)
{
    if (is_number(a) != is_number(b))
        return is_number(a) ? a : b;
    return a.dim->hidden && !b.dim->hidden ? b : a;
}

Size require_equal(Op *op, Size a, Size b)
{
    if (never_equal(op, a, b))
        op_fail_sizes(op, "the sizes must be equal", a, b);
    if (a.dim != b.dim)
        record(op, REQUIRE_EQUAL, a, b);
    op->reason = NULL;
    return better_known(a, b);
}

void expect_equal(Op *op, Size a, Size b)
{
    if (never_equal(op, a, b))
        op_warn_sizes(op, "the sizes must be equal", a, b);
    op->reason = NULL;
}

void require_at_most(Op *op, Size a, Size b)
{
    if (!dim_at_most(op_pool(op), a.dim, b.dim, ALWAYS)) {
        if (dim_less(op_pool(op), b.dim, a.dim, ALWAYS))
            op_fail_sizes(op, "the first size must not exceed the second", a, b);
        record(op, REQUIRE_AT_MOST, a, b);
    }
    op->reason = NULL;
}

void require_less(Op *op, Size a, Size b)
{
    if (dim_at_most(op_pool(op), b.dim, a.dim, ALWAYS))
        op_fail_sizes(op, "the first size must be below the second", a, b);
    require_at_most(op, plus_number(op, a, 1), b);
}

void require_multiple(Op *op, Size a, Size b)
{
    if (a.dim != b.dim && !dim_exact_quotient(op_pool(op), a.dim, b.dim)) {
        if (size_is(b, 0) ||
            (is_number(b) && dim_modulo(op_pool(op), a.dim, b.dim)->bounds[ALWAYS].low > 0) ||
            (is_number(a) && is_number(b)))
            op_fail_sizes(op, "the first size must be a multiple of the second", a, b);
        record(op, REQUIRE_MULTIPLE, a, b);
    }
    op->reason = NULL;
}

Shape require_same_shape(Op *op, Shape a, Shape b)
{
    const char *reason = op->reason;
    op->reason = NULL;
    if (!has_rank(a) || !has_rank(b))
        return has_rank(a) ? a : b;
    if (a.rank != b.rank)
        conflict(op, "%s, but the ranks are %d and %d", reason ? reason : "the shapes must be equal", a.rank,
                 b.rank);
    Size *sizes = new_sizes(op, a.rank);
    for (int i = 0; i < a.rank; i++) {
        because(op, reason);
        sizes[i] = require_equal(op, a.sizes[i], b.sizes[i]);
    }
    return (Shape){a.rank, sizes};
}

static Size broadcast_unlike(Op *op, Size a, Size b)
{
    bool a_stays = never_equal(op, a, number(op, 1)), b_stays = never_equal(op, b, number(op, 1));
    if (a_stays && b_stays && never_equal(op, a, b))
        op_fail_sizes(op, "the sizes must be equal or 1 to broadcast", a, b);
    record(op, REQUIRE_BROADCAST, a, b);
    if (a_stays || b_stays)
        return a_stays && b_stays ? better_known(a, b) : a_stays ? a : b;
    /* The result is the larger, except that 0 against 1 gives 0. */
    if ((a.dim->hidden && a.dim->bounds[USUALLY].low < 1) ||
        (b.dim->hidden && b.dim->bounds[USUALLY].low < 1))
        return unknown_size(op);
    int64_t before = dim_pool_assumptions(op_pool(op));
    const Dim *larger = engine_simplify_dim(op->engine, dim_max(op_pool(op), a.dim, b.dim));
    op_absorb_assumptions(op, before);
    return larger == a.dim ? a : larger == b.dim ? b : size_assumed(op, larger, a, b);
}

Size broadcast_sizes(Op *op, Size a, Size b)
{
    Size size = a.dim == b.dim || size_is(b, 1) ? a : size_is(a, 1) ? b : broadcast_unlike(op, a, b);
    op->reason = NULL;
    return size;
}

Shape broadcast(Op *op, Shape a, Shape b)
{
    const char *reason = op->reason;
    op->reason = NULL;
    if (!has_rank(a) || !has_rank(b))
        return UNKNOWN_SHAPE;
    int rank = a.rank > b.rank ? a.rank : b.rank;
    Size *sizes = new_sizes(op, rank);
    for (int i = 0; i < rank; i++) {
        int in_a = i - (rank - a.rank), in_b = i - (rank - b.rank);
        because(op, reason);
        sizes[i] = in_a < 0   ? b.sizes[in_b]
                   : in_b < 0 ? a.sizes[in_a]
                              : broadcast_sizes(op, a.sizes[in_a], b.sizes[in_b]);
    }
    op->reason = NULL;
    return (Shape){rank, sizes};
}

void require_broadcasts_to(Op *op, Shape from, Shape to)
{
    if (has_rank(to) && from.rank > to.rank)
        conflict(op, "%s, but rank %d does not broadcast to rank %d",
                 op->reason ? op->reason : "the shapes must broadcast", from.rank, to.rank);
    for (int i = 0; has_rank(to) && i < from.rank; i++) {
        Size a = from.sizes[i], b = to.sizes[i + to.rank - from.rank];
        if (a.dim == b.dim || size_is(a, 1))
            continue;
        if (never_equal(op, a, b) && never_equal(op, a, number(op, 1)))
            op_fail_sizes(op, "the first size must be 1 or equal to the second", a, b);
        record(op, REQUIRE_BROADCAST_TO, a, b);
    }
    op->reason = NULL;
}
