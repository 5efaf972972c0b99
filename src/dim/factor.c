/* H*W - 2*H - 2*W + 4 is (H - 2)*(W - 2): a table of terms by their parts with and without H has rank 1. */
#include "dim/factor.h"

#include "dim/bounds.h"

enum { MOST_ATOMS = 16 };

bool pieces_of_sum(const Dim *sum, Pieces *pieces)
{
    pieces->count = 0;
    for (int i = 0; i < sum->count; i++) {
        int atoms = factor_count(sum->terms[i].dim);
        if (i == MOST_PIECES - 1 || atoms > MOST_ATOMS)
            return false;
        pieces->items[pieces->count++] =
            (Piece){sum->terms[i].coefficient, sum->terms[i].dim, (1U << atoms) - 1};
    }
    if (sum->constant)
        pieces->items[pieces->count++] = (Piece){sum->constant, sum, 0};
    return sum->constant != INT64_MIN;
}

static bool same_atoms(Piece a, Piece b)
{
    for (; a.atoms && b.atoms; a.atoms &= a.atoms - 1, b.atoms &= b.atoms - 1)
        if (factor_at(a.monomial, __builtin_ctz(a.atoms)) != factor_at(b.monomial, __builtin_ctz(b.atoms)))
            return false;
    return a.atoms == b.atoms;
}

/* The atoms that mention the symbol, or the others. */
static Piece part_of(Piece piece, const Dim *symbol, bool with)
{
    for (int i = 0; i < MOST_ATOMS; i++)
        if (piece.atoms >> i & 1 && dim_mentions(factor_at(piece.monomial, i), symbol) != with)
            piece.atoms &= ~(1U << i);
    return piece;
}

/* The pieces that share the leading one's other part, without it. */
static void collect(const Pieces *sum, const Dim *symbol, bool with, Pieces *out)
{
    out->count = 0;
    for (int i = 0; i < sum->count; i++)
        if (same_atoms(part_of(sum->items[i], symbol, !with), part_of(sum->items[0], symbol, !with)))
            out->items[out->count++] = part_of(sum->items[i], symbol, with);
}

static bool holds_product(const Pieces *sum, const Dim *symbol, Piece a, Piece b)
{
    int64_t product;
    if (__builtin_mul_overflow(a.coefficient, b.coefficient, &product))
        return false;
    for (int i = 0; i < sum->count; i++)
        if (sum->items[i].coefficient == product && same_atoms(part_of(sum->items[i], symbol, true), a) &&
            same_atoms(part_of(sum->items[i], symbol, false), b))
            return true;
    return false;
}

static bool split_by(Pieces *rest, const Dim *symbol, Pieces *factor)
{
    Pieces other;
    collect(rest, symbol, true, factor);
    collect(rest, symbol, false, &other);
    if (!factor->count || !other.count || factor->count * other.count != rest->count || !other.items[0].atoms)
        return false;
    int64_t shared = 0;
    for (int i = 0; i < factor->count; i++)
        shared = integer_gcd(shared, factor->items[i].coefficient);
    if (factor->count == 1)
        shared = factor->items[0].coefficient;
    for (int i = 0; i < factor->count; i++)
        factor->items[i].coefficient /= shared;
    for (int k = 0; k < other.count; k++) {
        other.items[k].coefficient /= factor->items[0].coefficient;
        for (int i = 0; i < factor->count; i++)
            if (!holds_product(rest, symbol, factor->items[i], other.items[k]))
                return false;
    }
    *rest = other;
    return true;
}

static void note_first(void *first, const Dim *symbol)
{
    if (!*(const Dim **)first)
        *(const Dim **)first = symbol;
}

bool pieces_take_factor(Pieces *rest, Pieces *factor)
{
    Piece lead = rest->items[0];
    for (int i = 0; i < MOST_ATOMS; i++) {
        const Dim *symbol = NULL;
        if (lead.atoms >> i & 1)
            dim_each_symbol(factor_at(lead.monomial, i), note_first, &symbol);
        if (symbol && split_by(rest, symbol, factor))
            return true;
    }
    return false;
}
