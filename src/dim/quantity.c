/* Polynomials with real coefficients, which neither overflow nor grow with each stride of a network. */
#include "dim/quantity.h"

#include <math.h>
#include <string.h>

enum { MOST_SHARES = 32, PRINTED_SHARES = 8, TYPICAL_SIZE = 256 };

static void add_share(Arena *arena, Quantity *sum, Share share)
{
    if (share.amount == 0)
        return;
    for (int i = 0; i < sum->shares.count; i++) {
        if (sum->shares.items[i].unit == share.unit) {
            sum->shares.items[i].amount += share.amount;
            return;
        }
    }
    if (share.unit->hidden || sum->shares.count == MOST_SHARES)
        sum->incomplete = true;
    else
        PUSH(arena, sum->shares, share);
}

void quantity_add(Arena *arena, Quantity *sum, const Quantity *more, double factor)
{
    for (int i = 0; i < more->shares.count; i++)
        add_share(arena, sum, (Share){factor * more->shares.items[i].amount, more->shares.items[i].unit});
    sum->rounded |= more->rounded;
    sum->incomplete |= more->incomplete;
}

Quantity quantity_multiply(Arena *arena, DimPool *pool, const Quantity *a, const Quantity *b)
{
    Quantity product = {.rounded = a->rounded || b->rounded, .incomplete = a->incomplete || b->incomplete};
    for (int i = 0; i < a->shares.count; i++) {
        for (int j = 0; j < b->shares.count; j++) {
            Share x = a->shares.items[i], y = b->shares.items[j];
            add_share(arena, &product, (Share){x.amount * y.amount, dim_multiply(pool, x.unit, y.unit)});
        }
    }
    return product;
}

/* (H + 1)//2 is about H/2. */
static Quantity of_floor(Arena *arena, DimPool *pool, const Dim *dim)
{
    Quantity above = quantity_of(arena, pool, dim->operands[0]), result = {.rounded = true};
    for (int i = 0; i < above.shares.count; i++)
        if (dim_is_constant(above.shares.items[i].unit))
            above.shares.items[i].amount = 0;
    quantity_add(arena, &result, &above, 1.0 / (double)dim->operands[1]->constant);
    return result;
}

Quantity quantity_of(Arena *arena, DimPool *pool, const Dim *dim)
{
    const Dim *one = dim_constant(pool, 1);
    Quantity result = {0};
    if (dim->kind == DIM_FLOOR && dim_is_constant(dim->operands[1]))
        return of_floor(arena, pool, dim);
    if (dim->kind == DIM_CONSTANT || dim->kind == DIM_SUM)
        add_share(arena, &result, (Share){(double)dim->constant, one});
    else
        add_share(arena, &result, (Share){1, dim->kind == DIM_PRODUCT ? one : dim});
    for (int i = 0; dim->kind == DIM_SUM && i < dim->count; i++) {
        Quantity term = quantity_of(arena, pool, dim->terms[i].dim);
        quantity_add(arena, &result, &term, (double)dim->terms[i].coefficient);
    }
    for (int i = 0; dim->kind == DIM_PRODUCT && i < dim->count; i++) {
        Quantity factor = quantity_of(arena, pool, dim->operands[i]);
        result = quantity_multiply(arena, pool, &result, &factor);
    }
    return result;
}

static Bounds same_size(void *context, const Dim *symbol)
{
    (void)symbol;
    return (Bounds){*(const int64_t *)context, *(const int64_t *)context};
}

static double share_at(Share share, int64_t size)
{
    return share.amount * (double)dim_evaluate(share.unit, same_size, &size).high;
}

double quantity_at(const Quantity *quantity, int64_t size)
{
    double sum = 0;
    for (int i = 0; i < quantity->shares.count; i++)
        sum += share_at(quantity->shares.items[i], size);
    return sum;
}

void amount_print(Text *out, double amount)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    int power = 0;
    for (; amount >= 999.5 && power + 1 < COUNT_OF(prefixes); power++)
        amount /= 1000;
    text_format(out, "%.3g%s", amount, prefixes[power]);
}

/* The largest share that is not yet printed, or -1. */
static int next_share(const Quantity *quantity, uint64_t printed)
{
    const Share *shares = quantity->shares.items;
    int best = -1;
    for (int i = 0; i < quantity->shares.count; i++)
        if (!(printed >> i & 1) && shares[i].amount != 0 &&
            (best < 0 ||
             fabs(share_at(shares[i], TYPICAL_SIZE)) > fabs(share_at(shares[best], TYPICAL_SIZE))))
            best = i;
    return best;
}

/* "1.2k*batch*seq^2", without a sign. */
static void print_share(Text *out, Share share)
{
    bool is_product = share.unit->kind == DIM_PRODUCT;
    const Dim *const *factors = is_product ? share.unit->operands : &share.unit;
    int count = is_product ? share.unit->count : !dim_is_constant(share.unit), start = out->count;
    if (!count || fabs(share.amount) != 1)
        amount_print(out, fabs(share.amount));
    for (int i = 0, power; i < count; i += power) {
        for (power = 1; i + power < count && factors[i + power] == factors[i];)
            power++;
        text_append(out, out->count > start ? "*" : "");
        bool loose =
            factors[i]->kind == DIM_FLOOR || (factors[i]->name && strpbrk(factors[i]->name, "+-*/ "));
        text_append(out, loose ? "(" : "");
        dim_print(out, factors[i]);
        text_append(out, loose ? ")" : "");
        if (power > 1)
            text_format(out, "^%d", power);
    }
}

void quantity_print(Text *out, const Quantity *quantity)
{
    uint64_t printed = 0;
    int count = 0, next = next_share(quantity, printed);
    if (next < 0) {
        text_append(out, quantity->incomplete ? "?" : "0");
        return;
    }
    text_append(out, quantity->rounded ? "≈" : "");
    for (; next >= 0 && count < PRINTED_SHARES; next = next_share(quantity, printed), count++) {
        Share share = quantity->shares.items[next];
        printed |= UINT64_C(1) << next;
        text_append(out, share.amount < 0 ? " - " : count ? " + " : "");
        print_share(out, share);
    }
    text_append(out, quantity->incomplete ? " + ?" : next >= 0 ? " + …" : "");
}
