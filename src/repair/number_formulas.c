#include "repair/number_formulas.h"

#include <float.h>
#include <math.h>

#include "repair/coordinates.h"
#include "repair/earlier_sizes.h"
#include "repair/factor_order.h"
#include "repair/positions.h"

/* A number that a person wrote has no more significant digits as a rule. */
enum { ROUND_DIGITS = 2 };
/* What is added to keep a sum from being 0 is less. */
#define GREATEST_EPSILON 1e-3

double old_value(Search *search, const Dim *dim)
{
    dim = dim_old(search->changes, dim);
    return dim_is_constant(dim) ? (double)dim->constant : NAN;
}

double formula_value(Search *search, Formula formula)
{
    double ratio = old_value(search, formula.top) / old_value(search, formula.bottom);
    return formula.root ? sqrt(ratio) : ratio;
}

bool is_close(const Numbers *numbers, double value, double wanted)
{
    double tolerance = numbers->fact->integers ? 0 : element_bits(numbers->fact->element) > 16 ? 2e-7 : 1e-3;
    return wanted != 0 && fabs(value - wanted) <= tolerance * fabs(wanted);
}

typedef struct {
    Search *search;
    const Numbers *numbers;
    int index; /* Of the number. */
    double value;
    const Visit *visit;
    TensorNotes other;    /* Of the operand that the number is applied to. */
    bool divides, scales; /* It is a divisor; a divisor or a factor. */
    bool only_inputs;     /* The sizes of inner tensors do not count. */
    Guesses guesses;
} Guessing;

/* Notes the formula if the number is `factor` times its old value, and that value has changed. */
static bool guess_formula(Guessing *guessing, double factor, Formula formula)
{
    Search *search = guessing->search;
    const Dim *top = formula.top, *bottom = formula.bottom;
    Guesses *guesses = &guessing->guesses;
    if (!is_close(guessing->numbers, guessing->value, factor * formula_value(search, formula)) ||
        (!dim_is_resized(search->changes, top) && !dim_is_resized(search->changes, bottom)))
        return false;
    for (int i = 0; i < guesses->count; i++)
        if (dim_new(search->changes, guesses->formulas[i].top) == dim_new(search->changes, top) &&
            dim_new(search->changes, guesses->formulas[i].bottom) == dim_new(search->changes, bottom))
            return true;
    if (guesses->count < MOST_GUESSES)
        guesses->formulas[guesses->count++] = formula;
    return true;
}

static bool guess(Guessing *guessing, double factor, const Dim *top, const Dim *bottom)
{
    return guess_formula(guessing, factor, (Formula){top, bottom});
}

static const Dim *constant(const Search *search, int64_t value)
{
    return dim_constant(search->pool, value);
}

static const Dim *less_one(const Search *search, const Dim *dim)
{
    return dim_add(search->pool, dim, constant(search, -1));
}

/* n, n - 1, their reciprocals, or Bessel's n/(n - 1). Of a count that was 1, only a division by it shows. */
static void guess_count(Guessing *guessing, const Dim *count, bool divides)
{
    const Dim *one = constant(guessing->search, 1), *fewer = less_one(guessing->search, count);
    double old = old_value(guessing->search, count);
    if (old > 1 || divides)
        guess(guessing, 1, count, one);
    if (old > 1)
        guess(guessing, 1, one, count);
    if (old > 2 && guessing->value != 1) {
        guess(guessing, 1, fewer, one);
        guess(guessing, 1, one, fewer);
        guess(guessing, 1, count, fewer);
    }
}

/* A factor of values that were reduced over changed axes: the count of all or one of them, or that times
 * fixed sizes. */
static void guess_from_reduction(Guessing *guessing)
{
    Search *search = guessing->search;
    const Reduction *reduction = guessing->other.reduction;
    bool divides = guessing->divides;
    if (!reduction || reduction->indexed.dim || !guessing->scales || !guessing->numbers->is_single)
        return;
    guess_count(guessing, reduction->count, divides);
    for (int i = 0; reduction->axis_count > 1 && i < reduction->axis_count; i++)
        guess_count(guessing, reduction->axes[i], divides);
    guessing->guesses.proven = guessing->guesses.count == 1;
    double old = old_value(search, reduction->count),
           whole = guessing->value < 1 ? 1 / guessing->value : guessing->value;
    double times = round(whole / old);
    if (guessing->guesses.count || !(old > 1) || !(times > 1 && times < INT32_MAX))
        return;
    /* A Gram matrix is divided by channels*H*W. */
    guess_count(guessing, dim_multiply(search->pool, reduction->count, constant(search, (int64_t)times)),
                divides);
    guessing->guesses.proven = guessing->guesses.count == 1 && reduction->fixed % (int64_t)times == 0;
    if (!guessing->guesses.proven && old < LEAST_TELLING_SIZE)
        guessing->guesses.count = 0;
}

/* Indices into [channels*H*W] are taken apart with W and H*W, and each row of a flattened batch starts at a
 * multiple of all. */
static void guess_from_indices(Guessing *guessing)
{
    Search *search = guessing->search;
    Size axis = guessing->other.reduction ? guessing->other.reduction->indexed : (Size){0};
    if (!axis.dim)
        return;
    Factors factors = factors_of(search, axis);
    const Dim *one = constant(search, 1), *inner = one;
    for (int i = factors.count - 1; i >= 0 && !guessing->guesses.count; i--) {
        inner = dim_multiply(search->pool, inner,
                             factors.items[i].dim ? factors.items[i].dim : factors.items[i].old);
        if (old_value(search, inner) > 1 && !guess(guessing, 1, inner, one))
            guess(guessing, 1, one, inner);
    }
    double old = old_value(search, axis.dim);
    if (!guessing->guesses.count && node_is(guessing->visit->site.node, "Add") && old > 1)
        guess(guessing, round(guessing->value / old), axis.dim, one);
    guessing->guesses.proven = guessing->guesses.count == 1;
}

/* Whether the number turns cells of the result's last changed axis into the input's pixels. */
static bool is_stride(const Visit *visit, double number, bool on_coordinates)
{
    Changes *changes = visit->search->changes;
    Shape shape = result_shape(&visit->site, 0);
    for (int i = shape.rank - 1; i >= 0; i--) {
        const Change *change = change_in(changes, shape.sizes[i].dim);
        double cells = old_value(visit->search, shape.sizes[i].dim);
        if (change && !change->batch)
            return change->windowed && number * cells == (double)change->old && cells > 1 &&
                   (on_coordinates || number != cells);
    }
    return false;
}

/* Any tensor's size, or that less one. For an input's, also what turns pixels into [0, 1] or [-1, 1]. */
static void guess_from_sizes(Guessing *guessing)
{
    Search *search = guessing->search;
    bool only_inputs = guessing->only_inputs;
    if (node_is(guessing->visit->site.node, "Mul") && guessing->numbers->is_single &&
        is_stride(guessing->visit, guessing->value, guessing->other.coordinates))
        return;
    const Dim *one = constant(search, 1);
    /* Of two sizes that were equal, the later axis is the width. */
    Dims sizes = earlier_lengths(search);
    for (int i = sizes.count - 1; i >= 0; i--) {
        const Dim *size = sizes.items[i], *fewer = less_one(search, size);
        if (!(old_value(search, size) >= LEAST_TELLING_SIZE) || (only_inputs && size->kind != DIM_SYMBOL) ||
            guess(guessing, 1, size, one) ||
            (guessing->value >= LEAST_TELLING_SIZE && guess(guessing, 1, fewer, one)) ||
            size->kind != DIM_SYMBOL)
            continue;
        for (int span = 1; span <= 2; span++) {
            guess(guessing, span, one, size);
            guess(guessing, span, one, fewer);
        }

        /* The middle of the image, unless that is a small whole number. */
        if (!only_inputs &&
            (guessing->value >= LEAST_TELLING_SIZE || guessing->value != round(guessing->value))) {
            guess(guessing, 0.5, size, one);
            guess(guessing, 0.5, fewer, one);
        }
    }
}

/* The root of an input's length, unless that is a whole number. */
static void guess_root(Guessing *guessing)
{
    Search *search = guessing->search;
    const Dim *one = constant(search, 1);
    Dims sizes = guessing->scales && guessing->numbers->is_single ? earlier_lengths(search) : (Dims){0};
    for (int i = 0; i < sizes.count && sizes.items[i]->kind == DIM_SYMBOL; i++) {
        double root = sqrt(old_value(search, sizes.items[i]));
        if (root * root >= LEAST_TELLING_SIZE && root != round(root)) {
            guess_formula(guessing, 1, (Formula){sizes.items[i], one, true});
            guess_formula(guessing, 1, (Formula){one, sizes.items[i], true});
        }
    }
}

/* A Resize by 1.6 brings 40 to 64, and may do so for every size. Nobody means that by 2, 1/3 or 1.25. */
static void guess_resizing_factor(Guessing *guessing)
{
    Search *search = guessing->search;
    const Site *site = &guessing->visit->site;
    Shape from = operand_shape(site, 0);
    if (operand_role(site->meaning, guessing->numbers->operand) != ROLE_SIZES ||
        guessing->numbers->count != from.rank)
        return;
    const Dim *size = from.sizes[guessing->index].dim;
    double quarters = guessing->value * COMMON_PARTS, reciprocal = 1 / guessing->value;
    if (quarters != round(quarters) && !is_close(guessing->numbers, reciprocal, round(reciprocal)))
        guess(guessing, round(guessing->value * old_value(search, size)), constant(search, 1), size);
}

/* The number of an image's pixels, though no tensor has an axis of that size. */
static void guess_area(Guessing *guessing)
{
    Search *search = guessing->search;
    Dims sizes = earlier_lengths(search);
    for (int i = 1; i < sizes.count && sizes.items[i]->kind == DIM_SYMBOL; i++)
        if (old_value(search, sizes.items[i - 1]) >= LEAST_TELLING_SIZE &&
            old_value(search, sizes.items[i]) >= LEAST_TELLING_SIZE)
            guess_count(guessing, dim_multiply(search->pool, sizes.items[i - 1], sizes.items[i]), false);
}

/* In coordinates from 0 to 1, a cell is 1/n wide and its centre is half of that from its edge. */
static void guess_cell(Guessing *guessing)
{
    Search *search = guessing->search;
    const Reduction *reduction = guessing->other.reduction;
    Factors factors =
        reduction && reduction->indexed.dim ? factors_of(search, reduction->indexed) : (Factors){0};
    for (int i = factors.count - 1; i >= 0; i--) {
        const Dim *size = factors.items[i].dim, *one = constant(search, 1);
        /* A row or column that is divided by its axis's size needs no large one to tell. */
        if (size && guessing->scales && old_value(search, size) > 2 &&
            guess(guessing, 1, guessing->divides ? size : one, guessing->divides ? one : size))
            continue;
        if (size && old_value(search, size) >= LEAST_TELLING_SIZE && !guess(guessing, 1, one, size))
            guess(guessing, 0.5, one, size);
    }
}

/* Whether a node after it adds up the result, along whichever axis. */
static bool is_summed_next(const Visit *visit)
{
    const View *view = visit->search->declared;
    TensorId result = site_result(&visit->site, 0);
    Ids consumers = view_consumers(view, result);
    for (int i = 0; i < consumers.count; i++)
        if (visit_of(visit->search, consumers.items[i]).site.meaning->result == RESULT_SUMMED)
            return true;
    return false;
}

/* The changed axis of the result that the next node sums over, as a product does; or NULL. */
static const Dim *axis_summed_next(const Visit *visit)
{
    Search *search = visit->search;
    TensorId result = site_result(&visit->site, 0);
    Ids consumers = view_consumers(search->declared, result);
    Shape shape = result_shape(&visit->site, 0);
    Site next = consumers.count ? visit_of(search, consumers.items[0]).site : visit->site;
    int operand = site_operand(&next, 0) != result;
    for (int axis = 0; consumers.count && next.meaning->multiply_adds && axis < shape.rank; axis++)
        if (dim_varies(search->changes, shape.sizes[axis].dim) &&
            axis_use_at_rank(&next, operand, axis, shape.rank) == AXIS_COMBINED)
            return shape.sizes[axis].dim;
    return NULL;
}

/* A mean may be divided before it is summed: by a changed axis of the values, or by all of them. */
static void guess_from_own_axes(Guessing *guessing)
{
    Search *search = guessing->search;
    if (!guessing->scales || !guessing->numbers->is_single || !is_summed_next(guessing->visit))
        return;
    Shape shape = result_shape(&guessing->visit->site, 0);
    const Dim *all = constant(search, 1);
    for (int i = shape.rank - 1; i >= 0 && !guessing->guesses.count; i--) {
        const Dim *size = shape.sizes[i].dim;
        if (!dim_varies(search->changes, size) || dim_holds_batch(search->changes, size))
            continue;
        all = dim_multiply(search->pool, all, size);
        if (old_value(search, all) >= LEAST_TELLING_SIZE)
            guess_count(guessing, all, false);
    }
}

/* The same before a product that sums over an axis. */
static void guess_from_next_product(Guessing *guessing)
{
    const Dim *summed =
                  guessing->scales && guessing->numbers->is_single ? axis_summed_next(guessing->visit) : NULL,
              *one = constant(guessing->search, 1);
    if (summed && old_value(guessing->search, summed) > 2)
        guess(guessing, 1, guessing->divides ? summed : one, guessing->divides ? one : summed);
}

/* Coordinates are divided by a size, or by that less one, or by half of either. */
static void guess_normaliser(Guessing *guessing, const Dim *size)
{
    const Dim *one = constant(guessing->search, 1);
    for (int form = 0; form < 4; form++) {
        const Dim *count = form % 2 ? less_one(guessing->search, size) : size;
        double span = form < 2 ? 1 : 2;
        if (guessing->divides ? guess(guessing, 1 / span, count, one) : guess(guessing, span, one, count))
            return;
    }
}

bool feeds_sampling_grid(const Visit *visit)
{
    Search *search = visit->search;
    TensorId tensor = site_result(&visit->site, 0);
    for (int steps = 0; steps < MOST_NODES_BETWEEN && view_consumers(search->declared, tensor).count;
         steps++) {
        Site next = visit_of(search, view_consumers(search->declared, tensor).items[0]).site;
        if (node_is(next.node, "GridSample"))
            return site_operand(&next, 0) != tensor;
        if (next.meaning->multiply_adds ||
            !(next.meaning->any_rank || next.meaning->result == RESULT_COPIED ||
              node_is(next.node, "Concat")))
            return false;
        tensor = site_result(&next, 0);
    }
    return false;
}

/* Whatever becomes a sampling grid is normalised by the size of the sampled map, however small that is. */
static void guess_from_grid(Guessing *guessing)
{
    Search *search = guessing->search;
    Dims sizes = earlier_lengths(search);
    if (!guessing->scales || !(guessing->divides ? guessing->value > 2 : guessing->value < 0.5) ||
        !feeds_sampling_grid(guessing->visit))
        return;
    for (int i = sizes.count - 1; i >= 0; i--)
        guess_normaliser(guessing, sizes.items[i]);
}

/* Coordinates are normalised by the size of the axis that they count. */
static void guess_from_coordinates(Guessing *guessing)
{
    Search *search = guessing->search;
    const Numbers *numbers = guessing->numbers;
    const Coordinates *coordinates = guessing->other.coordinates;
    bool divides = guessing->divides;
    if (!coordinates || !guessing->scales)
        return;
    Shape shape = numbers->fact->shape;
    int axis = shape.rank - coordinates->channel_axis;
    bool by_channel = coordinates->channel_axis && axis >= 0 && numbers->count == coordinates->count &&
                      size_is(shape.sizes[axis], numbers->count);
    double least = INFINITY;
    for (int i = 0; i < coordinates->count; i++) {
        const Dim *size = coordinates->sizes[i];
        /* Halving and doubling are everywhere. */
        if (!size || (by_channel && i != guessing->index) ||
            !(divides ? guessing->value > 2 : guessing->value < 0.5))
            continue;
        least = fmin(least, old_value(search, size));
        guess_normaliser(guessing, size);
    }
    guessing->guesses.proven = guessing->guesses.count == 1 && least >= LEAST_TELLING_SIZE;
}

/* How many significant digits the number or its reciprocal needs: 1 for 0.3 and for 1/6, and 3 for 15.6. */
static int digits_needed(double number)
{
    for (int digits = 1; digits < FLT_DIG; digits++) {
        for (int side = 0; side < 2; side++) {
            double value = fabs(side ? 1 / number : number);
            double scaled = value * pow(10, digits - 1 - floor(log10(value)));
            if (fabs(scaled - round(scaled)) <= FLT_EPSILON * scaled)
                return digits;
        }
    }
    return FLT_DIG;
}

/* Whether it is n or 1/n for a whole n up to `limit`. */
static bool is_whole_or_reciprocal(double number, double limit)
{
    double value = fmax(fabs(number), 1 / fabs(number));
    return value <= limit && fabs(value - round(value)) <= 2 * FLT_EPSILON * value;
}

/*
 * People write round numbers, so 15.6 at a width of 52 was most likely 0.3*W. The factor has to be much
 * rounder than the number: a learned one then matches a formula about once in 10,000 times.
 */
static void guess_round_factor(Guessing *guessing, const Dim *size, bool root)
{
    enum { DIGITS_SAVED = 2, LARGEST_IMAGE = 4096 };
    const Dim *one = constant(guessing->search, 1);
    int own_digits = digits_needed(guessing->value);
    for (int divides = 0; divides < 2 && old_value(guessing->search, size) >= LEAST_TELLING_SIZE; divides++) {
        Formula formula = {divides ? one : size, divides ? size : one, root};
        double factor = guessing->value / formula_value(guessing->search, formula);
        int digits = digits_needed(factor);
        /* Boxes are scaled by W/640, from the network's fixed size to the image's. */
        if ((digits <= ROUND_DIGITS && digits + DIGITS_SAVED <= own_digits) ||
            (!root && own_digits == FLT_DIG && is_whole_or_reciprocal(factor, LARGEST_IMAGE)))
            guess_formula(guessing, factor, formula);
    }
}

/* A round factor times an input's size or the count of what was reduced, or times the root of that count. */
static void guess_scaled_size(Guessing *guessing)
{
    Search *search = guessing->search;
    const Reduction *reduction = guessing->other.reduction;
    bool is_single = guessing->numbers->is_single;
    if (!is_single && guessing->numbers->count > MOST_WRITTEN_NUMBERS)
        return;
    const Dim *count = is_single && reduction && !reduction->indexed.dim ? reduction->count : NULL,
              *one = constant(search, 1);
    if (count && old_value(search, count) >= LEAST_TELLING_SIZE) {
        guess_formula(guessing, 1, (Formula){count, one, true});
        guess_formula(guessing, 1, (Formula){one, count, true});
    }
    /* Whole numbers and their roots are everywhere, and 16 bits hold too few digits to judge by. */
    double value = guessing->value;
    if (guessing->guesses.count || !isnormal(value) || guessing->numbers->fact->integers ||
        element_bits(guessing->numbers->fact->element) <= 16 ||
        is_whole_or_reciprocal(value * value, INFINITY))
        return;
    for (int root = 0; count && root < 2 && !guessing->guesses.count; root++)
        guess_round_factor(guessing, count, root);
    Dims sizes = guessing->guesses.count ? (Dims){0} : earlier_lengths(search);
    for (int i = sizes.count - 1; i >= 0; i--)
        if (sizes.items[i]->kind == DIM_SYMBOL)
            guess_round_factor(guessing, sizes.items[i], false);
}

/*
 * After an image was padded or resized a little, distances are scaled by the ratio of the two sizes. With
 * aligned corners the ratio is (W - 1)/(w - 1), which tells at any scale unless it is a whole number.
 */
static void guess_ratio(Guessing *guessing)
{
    Search *search = guessing->search;
    double value = guessing->value;
    Dims sizes =
        value != 1 && guessing->scales && !guessing->only_inputs ? earlier_lengths(search) : (Dims){0};
    for (int i = 0; i < sizes.count; i++) {
        const Dim *size = sizes.items[i], *input = change_in(search->changes, size)->symbol;
        if (value > 0.5 && value < 2 && (guess(guessing, 1, input, size) || guess(guessing, 1, size, input)))
            continue;
        if (!is_whole_or_reciprocal(value, INFINITY) && old_value(search, size) >= LEAST_TELLING_SIZE &&
            !guess(guessing, 1, less_one(search, input), less_one(search, size)))
            guess(guessing, 1, less_one(search, size), less_one(search, input));
    }
}

/*
 * A total grows with the number of positions, so an odd number that is applied to it may well do so too: with
 * that count, with the pixels that it came from, or as the sum of the weights 1, 2, ..., n.
 */
static void guess_from_total(Guessing *guessing)
{
    Search *search = guessing->search;
    const Reduction *reduction = guessing->other.reduction;
    double size = fabs(guessing->value);
    if (!reduction || !reduction->is_total || !guessing->numbers->is_single || !isnormal(size) ||
        dim_holds_batch(search->changes, reduction->count))
        return;
    const Dim *one = constant(search, 1), *count = reduction->count, *pixels = one;
    const Dim *triangle = dim_multiply(search->pool, count, dim_add(search->pool, count, one));
    if (guessing->scales && old_value(search, count) > GREATEST_COMMON_NUMBER &&
        (guess(guessing, 0.5, triangle, one) || guess(guessing, 2, one, triangle)))
        return;
    bool has_digits = element_bits(guessing->numbers->fact->element) > 16 || size == round(size);
    if (!has_digits || digits_needed(size) <= ROUND_DIGITS || (!guessing->scales && size < GREATEST_EPSILON))
        return;
    Dims sizes = earlier_lengths(search);
    for (int i = 0; i < sizes.count; i++)
        if (sizes.items[i]->kind == DIM_SYMBOL && dim_mentions(count, sizes.items[i]))
            pixels = dim_multiply(search->pool, pixels, sizes.items[i]);
    for (int i = 0; i < 2; i++) {
        Formula formula = guessing->scales && !guessing->divides ? (Formula){one, i ? pixels : count}
                                                                 : (Formula){i ? pixels : count, one};
        guess_formula(guessing, guessing->value / formula_value(search, formula), formula);
    }
}

/* The surest first. The first that finds a formula decides. */
static void (*const GUESSES[])(Guessing *guessing) = {guess_resizing_factor,
                                                      guess_from_coordinates,
                                                      guess_from_indices,
                                                      guess_from_reduction,
                                                      guess_cell,
                                                      guess_from_sizes,
                                                      guess_from_grid,
                                                      guess_from_own_axes,
                                                      guess_from_next_product,
                                                      guess_ratio,
                                                      guess_area,
                                                      guess_scaled_size,
                                                      guess_root,
                                                      guess_from_total};

/* Returns how many numbers may be old sizes. `other` is the operand that they are applied to. */
static int guess_each(const Visit *visit, Numbers *numbers, TensorNotes other, bool only_inputs)
{
    const Node *node = visit->site.node;
    bool divides = node_is(node, "Div") && numbers->operand == 1, scales = divides || node_is(node, "Mul");
    int found = 0;
    numbers->proven = true;
    numbers->ambiguous = false;
    for (int i = 0; i < numbers->count; i++) {
        Guessing guessing = {visit->search, numbers, i,      numbers->values[i], visit,
                             other,         divides, scales, only_inputs};
        for (int k = 0; k < COUNT_OF(GUESSES) && !guessing.guesses.count; k++)
            GUESSES[k](&guessing);
        numbers->guesses[i] = guessing.guesses;
        found += guessing.guesses.count > 0;
        numbers->proven &= !guessing.guesses.count || guessing.guesses.proven;
        numbers->ambiguous |= guessing.guesses.count > 1;
    }
    return found;
}

/* Attention and embeddings are scaled by a root of their width: the last axis, or that of the product before.
 */
static bool is_root_of_width(const Visit *visit, const Numbers *numbers)
{
    Search *search = visit->search;
    TensorId other = site_operand(&visit->site, !numbers->operand);
    if (numbers->count != 1 || other == NO_ID ||
        !(node_is(visit->site.node, "Mul") || node_is(visit->site.node, "Div")))
        return false;
    NodeId producer = view_tensor(search->view, other)->producer;
    Site before = producer == NO_ID ? visit->site : visit_of(search, producer).site;
    Shape shape = before.meaning->multiply_adds ? operand_shape(&before, 0) : result_shape(&visit->site, 0);
    Shape own = result_shape(&visit->site, 0);
    /* Keys are scaled after they are transposed. */
    const Size *widths[] = {shape.rank > 0 ? &shape.sizes[shape.rank - 1] : NULL,
                            own.rank > 0 ? &own.sizes[own.rank - 1] : NULL,
                            own.rank > 1 ? &own.sizes[own.rank - 2] : NULL};
    double value = numbers->values[0] < 1 ? 1 / numbers->values[0] : numbers->values[0];
    for (int i = 0; i < COUNT_OF(widths); i++)
        if (widths[i] && is_number(*widths[i]) &&
            is_close(numbers, value, sqrt((double)number_of(*widths[i]))))
            return true;
    return false;
}

/* A network has many sizes inside, and in a list of other numbers, such as frequencies, some match by chance.
 */
bool guess_numbers(const Visit *visit, Numbers *numbers, TensorNotes other)
{
    numbers->is_single = true;
    for (int i = 1; i < numbers->count; i++)
        numbers->is_single &= numbers->values[i] == numbers->values[0];
    int found = guess_each(visit, numbers, other, false), telling = 0;
    for (int i = 0; i < numbers->count; i++)
        telling += numbers->values[i] != 0 && fabs(numbers->values[i]) != 1;
    return found && (numbers->proven || !is_root_of_width(visit, numbers)) &&
           (2 * found >= telling || guess_each(visit, numbers, other, true));
}
