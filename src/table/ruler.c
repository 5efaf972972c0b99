#include "table/ruler.h"

#include "table/families.h"

/* Positions that go on after so many other inputs' lengths are considered. */
enum { MOST_EARLIER_INPUTS = 4 };

/* Recipes store the order of those that fit. */
static const Ruler RULERS[] = {
    {UNIT_CELL, 0, 0, NULL},
    {UNIT_LAST, 0, 0, "spread between fixed ends"},
    {UNIT_SIZE, 0, 1, "at cell centres, divided by the size"},
    {UNIT_SIZE, 0, 0, "divided by the size"},
    {UNIT_SIZE, 0, 2, "from 1, divided by the size"},
    {UNIT_CELL, -2, 2, "counted from the last"},
    {UNIT_CELL, -2, 0, "counted from the end"},
    {UNIT_CELL, -1, 1, "counted from the centre"},
    {UNIT_CELL, -1, 0, "counted from half the size"},
    {UNIT_CELL, -1, 0, "counted from the middle cell", .whole = true},
    {UNIT_FLATTENED, 0, 0, "numbered row by row"},
    {UNIT_LAST_PIXEL, 0, 0, "spread over the input's pixels"},
    {UNIT_PIXEL, 0, 1, "at cell centres, in the input's pixels"},
    {UNIT_PIXEL, 0, 0, "in the input's pixels"},
    {UNIT_INPUT_SHARE, 0, 1, "at cell centres, divided by the input's size"},
    {UNIT_INPUT_SHARE, 0, 0, "divided by the input's size"},
};

Rulers all_rulers(const Fitter *fitter, const Table *table)
{
    Rulers rulers = {0};
    for (int i = 0; i < COUNT_OF(RULERS); i++)
        PUSH(fitter->arena, rulers, RULERS[i]);
    /* The positions of new tokens follow those of a cache, and end with a mask that covers both. */
    const Level *level = &table->levels[0];
    AxisSet used = axes_in_use(level);
    if (table->level_count > 1 || __builtin_popcount(used) != 1)
        return rulers;
    const Dim *size = level->axes[__builtin_ctz(used)].dim;
    for (int i = 0, found = 0; i < fitter->length_count && found < MOST_EARLIER_INPUTS; i++) {
        const Dim *length = fitter->lengths[i];
        if (length->kind != DIM_SYMBOL || dim_mentions(size, length))
            continue;
        PUSH(fitter->arena, rulers,
             (Ruler){UNIT_CELL, 0, 0, "after another input's length", .after = length});
        if (old_size(fitter, length) > old_size(fitter, size))
            PUSH(fitter->arena, rulers,
                 (Ruler){UNIT_CELL, -2, 0, "up to another input's length", .after = length});
        found++;
    }
    return rulers;
}

/* The position is (i + twice_shift/2)*factor/divisor. */
typedef struct {
    const Dim *twice_shift, *factor, *divisor;
} Scale;

static bool scale_of(DimPool *pool, Ruler ruler, const Level *level, AxisSet used, int axis, Scale *scale)
{
    const Dim *size = level->axes[axis].dim, *input = level->axes[axis].input, *one = dim_constant(pool, 1),
              *two = dim_constant(pool, 2);
    *scale = (Scale){dim_constant(pool, 0), one, one};
    for (int i = axis + 1; ruler.unit == UNIT_FLATTENED && i < level->rank; i++)
        scale->factor =
            has_axis(used, i) ? dim_multiply(pool, scale->factor, level->axes[i].dim) : scale->factor;
    /* Samples are only ever counted. */
    if (level->axes[axis].batch)
        return true;
    if (!input && ruler.unit >= UNIT_PIXEL)
        return false;
    const Dim *counted = ruler.whole ? dim_multiply(pool, two, dim_floor_divide(pool, size, two)) : size;
    scale->twice_shift = dim_add(pool, dim_multiply(pool, counted, dim_constant(pool, ruler.sizes)),
                                 dim_constant(pool, ruler.halves));
    if (ruler.after)
        scale->twice_shift = dim_add(pool, scale->twice_shift, dim_multiply(pool, two, ruler.after));
    if (ruler.unit == UNIT_PIXEL || ruler.unit == UNIT_LAST_PIXEL)
        scale->factor = ruler.unit == UNIT_PIXEL ? input : dim_subtract(pool, input, one);
    scale->divisor = ruler.unit == UNIT_SIZE || ruler.unit == UNIT_PIXEL ? size
                     : ruler.unit == UNIT_LAST || ruler.unit == UNIT_LAST_PIXEL
                         ? dim_subtract(pool, size, one)
                     : ruler.unit == UNIT_INPUT_SHARE ? input
                                                      : one;
    return true;
}

const Expression *ruler_positions(const Fitter *fitter, Ruler ruler, const Level *level, AxisSet used,
                                  int axis)
{
    Arena *arena = fitter->arena;
    Scale scale;
    if (!scale_of(fitter->pool, ruler, level, used, axis, &scale))
        return NULL;
    const Dim *whole = dim_exact_quotient(fitter->pool, scale.twice_shift, dim_constant(fitter->pool, 2));
    const Expression *shift = whole
                                  ? expression_size(arena, whole)
                                  : expression_apply(arena, "Mul", expression_size(arena, scale.twice_shift),
                                                     expression_number(arena, 0.5));
    const Expression *divisor = expression_size(arena, scale.divisor);
    /* A single cell that is spread between two ends lies at the first. */
    if (ruler.unit == UNIT_LAST || ruler.unit == UNIT_LAST_PIXEL)
        divisor = expression_apply(arena, "Max", divisor, expression_number(arena, 1));
    const Expression *cells = expression_apply(arena, "Add", expression_index(arena, axis, 0), shift);
    const Expression *positions = expression_apply(
        arena, "Div", expression_apply(arena, "Mul", cells, expression_size(arena, scale.factor)), divisor);
    return expression_is_fixed(positions, level, fitter->old) ? positions : NULL;
}

bool rulers_agree(const Fitter *fitter, Ruler a, Ruler b, const Table *table)
{
    Sizing now = fitter->now;
    for (int k = 0; k < table->level_count; k++) {
        const Level *level = &table->levels[k];
        AxisSet used = axes_in_use(level);
        for (int axis = 0; axis < level->rank; axis++) {
            Scale one, other;
            if (has_axis(used, axis) &&
                !(scale_of(fitter->pool, a, level, used, axis, &one) &&
                  scale_of(fitter->pool, b, level, used, axis, &other) &&
                  now.of(now.context, one.twice_shift) == now.of(now.context, other.twice_shift) &&
                  now.of(now.context, one.factor) == now.of(now.context, other.factor) &&
                  now.of(now.context, one.divisor) == now.of(now.context, other.divisor)))
                return false;
        }
    }
    return true;
}
