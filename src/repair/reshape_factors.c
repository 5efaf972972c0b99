#include "repair/reshape_factors.h"

#include "base/limits.h"

enum { MOST_PIECES = 2 * LIMIT_RANK };

/* A place on the scale: a product of old sizes, and its value as a number. */
typedef struct {
    const Dim *dim;
    int64_t at;
} Mark;

/* A varying factor of the operand. */
typedef struct {
    const Dim *dim;
    Mark start, end;
    int axis;                    /* -1 if it shares its axis with other factors. */
    int ones_before, ones_after; /* Other axes of size 1 at the same place. */
    bool computed;               /* An entry already computes it. */
    bool batch;
    int option_count, sure_count; /* The entries that it may go to; the first few need no question. */
    uint8_t options[LIMIT_RANK];
    int entry; /* The one that it has in the grouping under way. */
} Piece;

/* Layers repeat, and so do their Reshapes: each is worked out once. */
typedef struct KnownGroupings {
    Map places; /* A key, to its place in `found`. */
    VECTOR(Groupings) found;
} KnownGroupings;

typedef VECTOR(int) GroupingKey;

typedef struct {
    Search *search;
    Shape from;
    int rank, rest; /* `rest` is the entry that is -1, or else -1. */
    const Dim *const *entries;
    int64_t free_size; /* See free_size_for. */
    Mark edges[LIMIT_RANK + 1];
    VECTOR(Piece) pieces;
    Mark total;
    Groupings groupings;
} Scale;

/* Until it would overflow. */
static const Dim *common_multiple(DimPool *pool, const Dim *a, const Dim *b)
{
    const Dim *multiple = dim_multiply(pool, a, dim_floor_divide(pool, b, dim_common_factor(pool, a, b)));
    return dim_is_constant(multiple) && multiple->constant > 0 ? multiple : a;
}

static const Dim *with_divisors_in(DimPool *pool, const Dim *multiple, const Dim *dim)
{
    for (int i = 0; i < dim->count; i++)
        multiple = with_divisors_in(pool, multiple, dim_part(dim, i));
    return dim->kind == DIM_FLOOR && dim_is_constant(dim->operands[1])
               ? common_multiple(pool, multiple, dim->operands[1])
               : multiple;
}

/*
 * A dim that was free and has not changed has no old number, but needs one to be put on the scale. It gets
 * the least at which every division in this node comes out even, doubled so that no quotient is 1.
 */
static int64_t free_size_for(const Scale *scale)
{
    DimPool *pool = scale->search->pool;
    const Dim *one = dim_constant(pool, 1), *multiple = one, *numbers[] = {one, one};
    bool any_free = false;
    for (int i = 0; i < scale->from.rank + scale->rank; i++) {
        bool in_target = i >= scale->from.rank;
        const Dim *dim = in_target ? scale->entries[i - scale->from.rank] : scale->from.sizes[i].dim;
        dim = dim ? dim_old(scale->search->changes, dim) : one;
        if (dim_is_constant(dim))
            numbers[in_target] = dim_multiply(pool, numbers[in_target], dim);
        multiple = with_divisors_in(pool, multiple, dim);
        any_free |= !dim_is_constant(dim);
    }
    if (!any_free || !dim_is_constant(numbers[0]) || !dim_is_constant(numbers[1]))
        return 1;
    /* What the target's numbers need beyond the operand's has to come out of a free dim. */
    const Dim *lacking = dim_floor_divide(pool, numbers[1], dim_common_factor(pool, numbers[0], numbers[1]));
    const Dim *doubled = dim_multiply(pool, dim_multiply(pool, multiple, lacking), dim_constant(pool, 2));
    return dim_is_constant(doubled) && doubled->constant > 0 ? doubled->constant : 1;
}

static Bounds free_size_of(void *scale, const Dim *symbol)
{
    (void)symbol;
    int64_t size = ((const Scale *)scale)->free_size;
    return (Bounds){size, size};
}

/* Moves the mark on by an old size. False if that is not a positive number, or the product overflows. */
static bool advance(Scale *scale, Mark *mark, const Dim *old)
{
    Bounds bounds = dim_evaluate(old, free_size_of, scale);
    mark->dim = dim_multiply(scale->search->pool, mark->dim, old);
    return bounds.low == bounds.high && bounds.low > 0 && bounds.low < INT64_MAX &&
           !__builtin_mul_overflow(mark->at, bounds.low, &mark->at);
}

static bool find_pieces(Scale *scale)
{
    Search *search = scale->search;
    int ones = 0;
    scale->total = (Mark){dim_constant(search->pool, 1), 1};
    for (int i = 0; i < scale->from.rank; i++) {
        Factors factors = factors_of(search, scale->from.sizes[i]);
        for (int k = 0; k < factors.count; k++) {
            Factor factor = factors.items[k];
            Piece piece = {factor.dim, scale->total, .axis = factors.count == 1 ? i : -1,
                           .ones_before = ones};
            if (!advance(scale, &scale->total, factor.old))
                return false;
            bool was_one = dim_is(factor.old, 1);
            bool own_axis = was_one && dim_is(dim_old(search->changes, scale->from.sizes[i].dim), 1);
            for (int p = 0; own_axis && p < scale->pieces.count; p++)
                scale->pieces.items[p].ones_after += scale->pieces.items[p].start.at == scale->total.at;
            ones = was_one ? ones + own_axis : 0;
            piece.end = scale->total;
            piece.batch = factor.dim && dim_holds_batch(search->changes, factor.dim);
            if (factor.dim)
                PUSH(search->scratch, scale->pieces, piece);
        }
    }
    return scale->pieces.count <= MOST_PIECES;
}

static bool find_edges(Scale *scale)
{
    Search *search = scale->search;
    Mark start = {dim_constant(search->pool, 1), 1}, others = start;
    for (int i = 0; i < scale->rank; i++)
        if (i != scale->rest && !advance(scale, &others, dim_old(search->changes, scale->entries[i])))
            return false;
    if (scale->rest < 0 ? others.at != scale->total.at : scale->total.at % others.at != 0)
        return false;
    scale->edges[0] = start;
    for (int i = 0; i < scale->rank; i++) {
        scale->edges[i + 1] = scale->edges[i];
        const Dim *old = i == scale->rest ? dim_floor_divide(search->pool, scale->total.dim, others.dim)
                                          : dim_old(search->changes, scale->entries[i]);
        if (!advance(scale, &scale->edges[i + 1], old))
            return false;
    }
    return true;
}

static bool was_one(const Piece *piece)
{
    return piece->start.at == piece->end.at;
}

static bool entry_was_one(const Scale *scale, int entry)
{
    return scale->edges[entry].at == scale->edges[entry + 1].at;
}

static bool touches(const Scale *scale, const Piece *piece, int entry)
{
    int64_t start = scale->edges[entry].at, end = scale->edges[entry + 1].at;
    if (was_one(piece) || start == end)
        return start <= piece->end.at && end >= piece->start.at;
    return start < piece->end.at && end > piece->start.at;
}

static void add_option(Piece *piece, int entry)
{
    for (int i = 0; i < piece->option_count; i++)
        if (piece->options[i] == entry)
            return;
    piece->options[piece->option_count++] = entry;
}

/* Whether the entry ends inside one of the operand's axes, as the heads do within the channels. */
static bool splits_an_axis(const Scale *scale, int entry)
{
    Search *search = scale->search;
    const Dim *end = dim_constant(search->pool, 1);
    for (int i = 0; i < scale->from.rank && end != scale->edges[entry + 1].dim; i++)
        end = dim_multiply(search->pool, end, dim_old(search->changes, scale->from.sizes[i].dim));
    return end != scale->edges[entry + 1].dim;
}

/* A piece that was 1 prefers an axis of its own: the one that keeps the order of the ones, then the -1. */
static void find_options_of_one(const Scale *scale, Piece *piece, const int *near, int count)
{
    int ones[LIMIT_RANK], one_count = 0;
    for (int i = 0; i < count; i++)
        if (entry_was_one(scale, near[i]))
            ones[one_count++] = near[i];
    if (one_count == piece->ones_before + 1 + piece->ones_after)
        add_option(piece, ones[piece->ones_before]);
    for (int i = 0; i < count; i++)
        if (near[i] == scale->rest && (!one_count || entry_was_one(scale, near[i]) ||
                                       (one_count == 1 && piece->ones_before && !piece->batch)))
            add_option(piece, near[i]);
    /* In [1, batch, 8] to [1, 2, 4], the 1 is likelier the length of one step, and the 2 batch*heads. */
    if (piece->batch && one_count == 1 && piece->ones_before == 1 && splits_an_axis(scale, near[count - 1]))
        add_option(piece, near[count - 1]);
    piece->sure_count = piece->option_count;
    for (int i = 0; i < one_count; i++)
        add_option(piece, ones[i]);
    /* Else it joins a neighbour, and batch*heads is commoner than length*batch. */
    for (int i = count - 1; (!one_count || piece->batch) && i >= 0; i--)
        add_option(piece, near[i]);
    /* Samples stay apart in every candidate that meets no fault, so any such one is right for them. */
    if (piece->batch)
        piece->sure_count = piece->option_count;
}

/* Whether the piece is a multiple of a size that was 1, which may then stand anywhere within it. */
static bool holds_a_one(const Scale *scale, const Piece *piece)
{
    const Change *change = change_in(scale->search->changes, piece->dim);
    return change->old == 1 && dim_exact_quotient(scale->search->pool, piece->dim, change->symbol);
}

static void find_options(const Scale *scale, Piece *piece)
{
    int near[LIMIT_RANK], count = 0;
    for (int i = 0; i < scale->rank; i++) {
        if (!touches(scale, piece, i))
            continue;
        if (i != scale->rest && dims_share_change(scale->search->changes, scale->entries[i], piece->dim)) {
            piece->computed = true;
            piece->entry = i;
            return;
        }
        if (was_one(piece) || !entry_was_one(scale, i) || holds_a_one(scale, piece))
            near[count++] = i;
    }
    if (was_one(piece)) {
        find_options_of_one(scale, piece, near, count);
        return;
    }
    /* Split over several entries, it is the -1 if that is one of them: the author left that one open. */
    for (int i = 0; i < count; i++)
        if (near[i] == scale->rest)
            add_option(piece, near[i]);
    bool has_rest = piece->option_count > 0;
    for (int i = 0; i < count && (!has_rest || piece->batch); i++)
        add_option(piece, near[i]);
    /* But view(B, -1) gives the batch an entry of its own, which shows when the -1 would mix samples. */
    piece->sure_count = has_rest ? piece->option_count : 0;
}

static const Dim *between(const Scale *scale, Mark start, Mark end)
{
    return dim_floor_divide(scale->search->pool, end.dim, start.dim);
}

/* None, unless some vary. Of a length that is split over entries, the factor is the share that lies inside.
 */
static Factors factors_of_entry(const Scale *scale, int entry)
{
    Arena *arena = scale->search->arena;
    VECTOR(Factor) factors = {0};
    Mark at = scale->edges[entry];
    bool varies = false;
    for (int i = 0; i <= scale->pieces.count; i++) {
        const Piece *piece = i < scale->pieces.count ? &scale->pieces.items[i] : NULL;
        if (piece && piece->entry != entry)
            continue;
        Mark end = scale->edges[entry + 1], next = piece ? piece->start : end;
        bool may_be_split = piece && !piece->batch && !piece->computed && scale->pieces.count > 1;
        if (may_be_split && next.at < at.at)
            next = at;
        /* Alone in its entry, the first share of a length needs no order, and the entry's own dim is more
         * exact. */
        if (piece && !(may_be_split && varies && next.at < end.at && end.at < piece->end.at))
            end = piece->end;
        if ((!piece && !varies) || next.at < at.at || next.at % at.at)
            return (Factors){0};
        if (next.at > at.at)
            PUSH(scale->search->scratch, factors, (Factor){NULL, between(scale, at, next)});
        if (piece)
            PUSH(scale->search->scratch, factors, (Factor){piece->dim, between(scale, next, end)});
        varies = true;
        at = end;
    }
    return (Factors){factors.count, COPY_ARRAY(arena, Factor, factors.items, factors.count)};
}

/* The piece's entry holds the number of its parts, and whatever lies outside that entry makes up one part. */
static Parts parts_of(const Scale *scale, const Piece *piece)
{
    int64_t start = scale->edges[piece->entry].at, end = scale->edges[piece->entry + 1].at;
    start = start > piece->start.at ? start : piece->start.at;
    end = end < piece->end.at ? end : piece->end.at;
    bool aligned = start % piece->start.at == 0 && end % start == 0 && piece->end.at % end == 0;
    return (Parts){piece->dim, piece->axis, aligned ? start / piece->start.at * (piece->end.at / end) : 0,
                   start == piece->start.at};
}

/* Each entry grows in proportion to the pieces that it was given. */
static Grouping current_grouping(const Scale *scale, bool sure)
{
    Search *search = scale->search;
    DimPool *pool = search->pool;
    Grouping grouping = {NEW_ARRAY(search->arena, const Dim *, scale->rank),
                         NEW_ARRAY(search->arena, Factors, scale->rank), sure};
    const Dim *one = dim_constant(pool, 1), *others = one, *total = one;
    for (int i = 0; i < scale->rank; i++) {
        grouping.factors[i] = factors_of_entry(scale, i);
        if (i == scale->rest)
            continue;
        const Dim *top = scale->entries[i], *bottom = one;
        for (int k = 0; k < scale->pieces.count; k++) {
            const Piece *piece = &scale->pieces.items[k];
            if (piece->entry == i && !piece->computed) {
                top = dim_multiply(pool, top, piece->dim);
                bottom = dim_multiply(pool, bottom, dim_old(search->changes, piece->dim));
            }
        }
        grouping.dims[i] = dim_floor_divide(pool, top, bottom);
        if (scale->rest >= 0)
            others = dim_multiply(pool, others, grouping.dims[i]);
    }
    for (int i = 0; scale->rest >= 0 && i < scale->from.rank; i++)
        total = dim_multiply(pool, total, scale->from.sizes[i].dim);
    if (scale->rest >= 0)
        grouping.dims[scale->rest] = dim_floor_divide(pool, total, others);
    for (int i = 0; i < scale->pieces.count; i++) {
        Parts parts = parts_of(scale, &scale->pieces.items[i]);
        if (!scale->pieces.items[i].batch && parts.length != 1)
            PUSH(search->arena, grouping.parts, parts);
    }
    return grouping;
}

/* Whether a batch that could have had an entry of its own shares one, and the samples do not fill it evenly.
 */
static bool cuts_through_samples(const Scale *scale, Grouping grouping)
{
    for (int i = 0; i < scale->pieces.count; i++) {
        const Piece *piece = &scale->pieces.items[i];
        if (piece->batch && !piece->computed && was_one(piece) && entry_was_one(scale, piece->options[0]) &&
            !entry_was_one(scale, piece->entry) &&
            !dim_exact_quotient(scale->search->pool, grouping.dims[piece->entry], piece->dim))
            return true;
    }
    return false;
}

/* Adds every way to give the pieces from `index` on an entry from `least` on, without changing their order.
 */
static void add_groupings(Scale *scale, int index, int least, bool sure, int *tries)
{
    if (index == scale->pieces.count) {
        Grouping grouping = current_grouping(scale, sure);
        if (!cuts_through_samples(scale, grouping))
            PUSH(scale->search->arena, scale->groupings, grouping);
        return;
    }
    Piece *piece = &scale->pieces.items[index];
    if (piece->computed)
        add_groupings(scale, index + 1, least, sure, tries);
    for (int i = 0;
         i < piece->option_count && scale->groupings.count < MOST_RESHAPE_CANDIDATES && --*tries > 0; i++) {
        piece->entry = piece->options[i];
        if (piece->entry >= least)
            add_groupings(scale, index + 1, piece->entry,
                          sure && (piece->option_count == 1 || i < piece->sure_count), tries);
    }
}

static Groupings find_groupings(Search *search, Shape from, int rank, const Dim *const *entries)
{
    Scale scale = {search, from, rank, -1, entries};
    for (int i = 0; i < rank; i++) {
        if (!entries[i] && scale.rest >= 0)
            return scale.groupings;
        scale.rest = entries[i] ? scale.rest : i;
    }
    scale.free_size = free_size_for(&scale);
    if (rank > LIMIT_RANK || !find_pieces(&scale) || !find_edges(&scale))
        return scale.groupings;
    for (int i = 0; i < scale.pieces.count; i++)
        find_options(&scale, &scale.pieces.items[i]);
    int tries = MOST_RESHAPE_CANDIDATES * MOST_PIECES;
    add_groupings(&scale, 0, 0, true, &tries);
    return scale.groupings;
}

static int key_of_dim(const Dim *dim)
{
    return dim ? dim->id + 1 : 0;
}

/* All that the groupings depend on. An axis can stop counting as the batch during the search. */
static GroupingKey grouping_key(Search *search, Shape from, int rank, const Dim *const *entries)
{
    GroupingKey key = {0};
    RESERVE(search->scratch, key, 1 + rank + 5 * from.rank);
    PUSH(search->scratch, key, rank);
    for (int i = 0; i < rank; i++)
        PUSH(search->scratch, key, key_of_dim(entries[i]));
    for (int i = 0; i < from.rank; i++) {
        Factors factors = factors_of(search, from.sizes[i]);
        PUSH(search->scratch, key, key_of_dim(from.sizes[i].dim));
        PUSH(search->scratch, key, factors.count);
        for (int k = 0; k < factors.count; k++) {
            Factor factor = factors.items[k];
            PUSH(search->scratch, key, key_of_dim(factor.dim));
            PUSH(search->scratch, key, key_of_dim(factor.old));
            PUSH(search->scratch, key, factor.dim && dim_holds_batch(search->changes, factor.dim));
        }
    }
    return key;
}

Groupings group_factors(Search *search, Shape from, int rank, const Dim *const *entries)
{
    if (!search->known_groupings) {
        search->known_groupings = NEW(search->arena, KnownGroupings);
        search->known_groupings->places.arena = search->arena;
    }
    KnownGroupings *known = search->known_groupings;
    GroupingKey key = grouping_key(search, from, rank, entries);
    size_t length = key.count * sizeof *key.items;
    int32_t at = map_get_bytes(&known->places, key.items, length);
    if (at != MAP_ABSENT)
        return known->found.items[at];
    Groupings groupings = find_groupings(search, from, rank, entries);
    map_put_bytes(&known->places, key.items, length, known->found.count);
    PUSH(search->arena, known->found, groupings);
    return groupings;
}
