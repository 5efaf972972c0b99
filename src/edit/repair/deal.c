/*
 * Which entry of a Reshape's target does a changed axis belong to?
 *
 * Regrouping keeps the elements in order. Multiplying the old sizes from the outside in gives each factor
 * of the input, and each entry of the target, a span on one scale, and a factor belongs to the entry whose
 * span holds its own. A factor that was 1 has no width: it fits each entry of size 1 at its place, and
 * the end of either neighbour. Those are the readings.
 */
#include "base/limits.h"
#include "edit/repair/regroup.h"

enum { MOST_DEALS = 8, MOST_PIECES = 2 * LIMIT_RANK };

typedef struct {
    const Dim *dim;
    int64_t start, end;
    int ones_before, ones_after; /* Other axes of size 1 at the same place. */
    bool accounted;              /* An entry already computes it. */
    bool batch;
    int option_count, sure_count;
    uint8_t options[LIMIT_RANK];
    int entry;
} Piece;

typedef struct {
    Visit *visit;
    Probe *probe;
    Shape from;
    int rank, rest;
    const Dim **entries;
    int64_t edges[LIMIT_RANK + 1];
    VECTOR(Piece) pieces;
    int64_t total;
    Deals deals;
} Table;

static bool cut_pieces(Table *table)
{
    Probe *probe = table->probe;
    int ones = 0;
    table->total = 1;
    for (int i = 0; i < table->from.rank; i++) {
        Factors factors = layout_of(probe, table->from.sizes[i]);
        for (int k = 0; k < factors.count; k++) {
            Factor factor = factors.items[k];
            Piece piece = {factor.dim, table->total, .ones_before = ones};
            if (factor.old <= 0 || __builtin_mul_overflow(table->total, factor.old, &table->total))
                return false;
            bool own_axis = factor.old == 1 && old_number(probe, table->from.sizes[i].dim) == 1;
            for (int p = 0; own_axis && p < table->pieces.count; p++)
                table->pieces.items[p].ones_after += table->pieces.items[p].start == table->total;
            ones = factor.old == 1 ? ones + own_axis : 0;
            piece.end = table->total;
            piece.batch = factor.dim && dim_holds_batch(probe->changes, factor.dim);
            if (factor.dim)
                PUSH(probe->arena, table->pieces, piece);
        }
    }
    return table->pieces.count <= MOST_PIECES;
}

static bool measure_entries(Table *table)
{
    int64_t sizes[LIMIT_RANK], others = 1;
    for (int i = 0; i < table->rank; i++) {
        sizes[i] = i == table->rest ? 1 : old_number(table->probe, table->entries[i]);
        if (sizes[i] <= 0 || __builtin_mul_overflow(others, sizes[i], &others))
            return false;
    }
    if (table->rest < 0 ? others != table->total : table->total % others != 0)
        return false;
    table->edges[0] = 1;
    for (int i = 0; i < table->rank; i++)
        table->edges[i + 1] = table->edges[i] * (i == table->rest ? table->total / others : sizes[i]);
    return true;
}

static bool touches(const Table *table, const Piece *piece, int entry)
{
    int64_t start = table->edges[entry], end = table->edges[entry + 1];
    if (piece->start == piece->end || start == end)
        return start <= piece->end && end >= piece->start;
    return start < piece->end && end > piece->start;
}

static bool is_slot(const Table *table, int entry)
{
    return table->edges[entry] == table->edges[entry + 1];
}

static void offer(Piece *piece, int entry)
{
    for (int i = 0; i < piece->option_count; i++)
        if (piece->options[i] == entry)
            return;
    piece->options[piece->option_count++] = entry;
}

/* An axis of its own if there is one: the one that keeps the order of the ones, or the -1, or the first. */
static void place_unit(const Table *table, Piece *piece, const int *near, int count)
{
    int slots[LIMIT_RANK], slot_count = 0;
    for (int i = 0; i < count; i++)
        if (is_slot(table, near[i]))
            slots[slot_count++] = near[i];
    bool in_order = slot_count == piece->ones_before + 1 + piece->ones_after;
    if (in_order)
        offer(piece, slots[piece->ones_before]);
    for (int i = 0; i < count; i++)
        if (near[i] == table->rest && (!slot_count || is_slot(table, near[i])))
            offer(piece, near[i]);
    piece->sure_count = piece->option_count;
    for (int i = 0; i < slot_count; i++)
        offer(piece, slots[i]);
    /* Else it joins a neighbour, and batch*heads is commoner than length*batch. */
    for (int i = count - 1; (!slot_count || piece->batch) && i >= 0; i--)
        offer(piece, near[i]);
    /* Samples stay apart in every reading that meets no fault, so any such reading is right for them. */
    if (piece->batch)
        piece->sure_count = piece->option_count;
}

/* Whether the piece is a multiple of a size that was 1, which may then stand anywhere within it. */
static bool hides_unit(const Table *table, const Piece *piece)
{
    const Change *change = change_in(table->probe->changes, piece->dim);
    return change->old == 1 && dim_exact_quotient(table->probe->pool, piece->dim, change->symbol);
}

static void place_piece(const Table *table, Piece *piece)
{
    int near[LIMIT_RANK], count = 0;
    for (int i = 0; i < table->rank; i++) {
        if (!touches(table, piece, i))
            continue;
        if (i != table->rest && !piece->accounted &&
            dims_share_change(table->probe->changes, table->entries[i], piece->dim)) {
            piece->accounted = true;
            piece->entry = i;
        }
        if (piece->start == piece->end || !is_slot(table, i) || hides_unit(table, piece))
            near[count++] = i;
    }
    if (piece->accounted)
        return;
    if (piece->start == piece->end) {
        place_unit(table, piece, near, count);
        return;
    }
    /* Split over several entries, it is the -1 if that is one of them: the author left that one open. */
    for (int i = 0; i < count; i++)
        if (near[i] == table->rest)
            offer(piece, near[i]);
    for (int i = 0; i < count && (!piece->option_count || piece->options[0] != table->rest); i++)
        offer(piece, near[i]);
}

/* The factors of one entry, if those that vary lie wholly inside it. */
static void record_layout(const Table *table, int entry, Size size)
{
    Factors factors = {0};
    int64_t at = table->edges[entry];
    for (int i = 0; i <= table->pieces.count; i++) {
        const Piece *piece = i < table->pieces.count ? &table->pieces.items[i] : NULL;
        if (piece && piece->entry != entry)
            continue;
        int64_t next = piece ? piece->start : table->edges[entry + 1];
        if (next < at || next % at)
            return;
        if (next > at)
            PUSH(table->probe->arena, factors, (Factor){NULL, next / at});
        if (piece)
            PUSH(table->probe->arena, factors, (Factor){piece->dim, piece->end / piece->start});
        at = piece ? piece->end : next;
    }
    bool varies = false;
    for (int i = 0; i < factors.count; i++)
        varies |= factors.items[i].dim != NULL;
    if (varies && factors.count > 1)
        layout_set(table->probe, size, factors);
}

static Shape shape_of_deal(const Table *table)
{
    DimPool *pool = table->probe->pool;
    Size *sizes = NEW_ARRAY(table->probe->arena, Size, table->rank);
    const Dim *others = dim_constant(pool, 1);
    for (int i = 0; i < table->rank; i++) {
        const Dim *top = table->entries[i], *bottom = dim_constant(pool, 1);
        for (int k = 0; top && k < table->pieces.count; k++) {
            const Piece *piece = &table->pieces.items[k];
            if (piece->entry == i && !piece->accounted) {
                top = dim_multiply(pool, top, piece->dim);
                bottom = dim_multiply(pool, bottom, dim_before(table->probe->changes, piece->dim));
            }
        }
        if (top) {
            sizes[i] = made_size(table->visit, dim_floor_divide(pool, top, bottom));
            others = dim_multiply(pool, others, sizes[i].dim);
        }
    }
    if (table->rest >= 0) {
        const Dim *total = dim_constant(pool, 1);
        for (int i = 0; i < table->from.rank; i++)
            total = dim_multiply(pool, total, table->from.sizes[i].dim);
        sizes[table->rest] = made_size(table->visit, dim_floor_divide(pool, total, others));
    }
    for (int i = 0; i < table->rank; i++)
        record_layout(table, i, sizes[i]);
    return (Shape){table->rank, sizes};
}

/* Every way to give the pieces from `index` on an entry each, without changing their order. */
static void deal_from(Table *table, int index, int least, bool sure, int *tries)
{
    if (index == table->pieces.count) {
        PUSH(table->probe->arena, table->deals, (Deal){shape_of_deal(table), sure});
        return;
    }
    Piece *piece = &table->pieces.items[index];
    if (piece->accounted)
        deal_from(table, index + 1, least, sure, tries);
    for (int i = 0; i < piece->option_count && table->deals.count < MOST_DEALS && --*tries > 0; i++) {
        piece->entry = piece->options[i];
        if (piece->entry >= least)
            deal_from(table, index + 1, piece->entry,
                      sure && (piece->option_count == 1 || i < piece->sure_count), tries);
    }
}

Deals deal_factors(Visit *visit, Shape from, int rank, const Dim *const *entries)
{
    Probe *probe = visit->probe;
    Table table = {visit, probe, from, rank, -1, COPY_ARRAY(probe->arena, const Dim *, entries, rank)};
    for (int i = 0; i < rank; i++) {
        if (!entries[i] && table.rest >= 0)
            return table.deals;
        table.rest = entries[i] ? table.rest : i;
    }
    if (rank > LIMIT_RANK || !cut_pieces(&table) || !measure_entries(&table))
        return table.deals;
    for (int i = 0; i < table.pieces.count; i++)
        place_piece(&table, &table.pieces.items[i]);
    int tries = MOST_DEALS * MOST_PIECES;
    deal_from(&table, 0, 0, true, &tries);
    return table.deals;
}
