#include "repair/arithmetic.h"

#include <math.h>

#include "repair/choose.h"
#include "repair/coordinates.h"
#include "repair/earlier_sizes.h"

/* A box has 4 numbers and a pose a few dozen; a longer constant is a table or a weight. */
enum { MOST_NUMBERS = 64, MOST_GUESSES = 2 };
/* A smaller number stands in a network for other reasons too often: the 6 of ReLU6, the 8 of an attention
 * head. */
enum { LEAST_TELLING_SIZE = 9 };

/* A number is some constant times top/bottom, at the old sizes. Both are NULL if it has nothing to do with
 * them. */
typedef struct {
    const Dim *top, *bottom;
} Formula;

/* What one number may be. */
typedef struct {
    int count;
    Formula formulas[MOST_GUESSES];
    bool proven;
} Guesses;

typedef struct {
    int operand, count;
    const Fact *fact;
    double values[MOST_NUMBERS];
    Guesses guesses[MOST_NUMBERS];
    bool proven, ambiguous;
} Numbers;

static bool read_numbers(const Visit *visit, int operand, Numbers *numbers)
{
    TensorId tensor = site_operand(&visit->site, operand);
    int64_t count = shape_fixed_count(operand_shape(&visit->site, operand));
    if (count < 1 || count > MOST_NUMBERS || tensor_notes(visit->search, tensor).from_inputs ||
        tensor >= visit->search->declared->tensors.count)
        return false;
    const Fact *fact = engine_fact_with_values(visit->search->engine, tensor);
    if (fact->value_count != count || fact->element == ELEMENT_BOOL)
        return false;
    numbers->operand = operand;
    numbers->count = count;
    numbers->fact = fact;
    for (int i = 0; i < count; i++) {
        if (fact->integers ? !is_number(fact->integers[i]) : fact->reals[i].kind != REAL_NUMBER)
            return false;
        numbers->values[i] = fact->integers ? (double)number_of(fact->integers[i]) : fact->reals[i].number;
    }
    return true;
}

static double old_value(Search *search, const Dim *dim)
{
    dim = dim_old(search->changes, dim);
    return dim_is_constant(dim) ? (double)dim->constant : NAN;
}

/* To the rounding of the constant's type. */
static bool is_close(const Numbers *numbers, double value, double wanted)
{
    double tolerance = numbers->fact->integers ? 0 : element_bits(numbers->fact->element) > 16 ? 2e-7 : 1e-3;
    return wanted != 0 && fabs(value - wanted) <= tolerance * fabs(wanted);
}

typedef struct {
    Search *search;
    const Numbers *numbers;
    double value;
    Guesses guesses;
} Guessing;

/* Notes the formula if the number is `factor` times its old value, and that value has changed. */
static bool guess(Guessing *guessing, double factor, const Dim *top, const Dim *bottom)
{
    Search *search = guessing->search;
    Guesses *guesses = &guessing->guesses;
    if (!is_close(guessing->numbers, guessing->value,
                  factor * old_value(search, top) / old_value(search, bottom)) ||
        (dim_new(search->changes, top) == dim_old(search->changes, top) &&
         dim_new(search->changes, bottom) == dim_old(search->changes, bottom)))
        return false;
    for (int i = 0; i < guesses->count; i++)
        if (dim_new(search->changes, guesses->formulas[i].top) == dim_new(search->changes, top) &&
            dim_new(search->changes, guesses->formulas[i].bottom) == dim_new(search->changes, bottom))
            return true;
    if (guesses->count < MOST_GUESSES)
        guesses->formulas[guesses->count++] = (Formula){top, bottom};
    return true;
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
static void guess_from_reduction(Guessing *guessing, const Reduction *reduction, bool divides)
{
    Search *search = guessing->search;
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
static void guess_from_indices(Guessing *guessing, Size axis, bool is_offset)
{
    Search *search = guessing->search;
    Factors factors = factors_of(search, axis);
    const Dim *one = constant(search, 1), *inner = one;
    for (int i = factors.count - 1; i >= 0 && !guessing->guesses.count; i--) {
        inner = dim_multiply(search->pool, inner,
                             factors.items[i].dim ? factors.items[i].dim : factors.items[i].old);
        if (old_value(search, inner) > 1 && !guess(guessing, 1, inner, one))
            guess(guessing, 1, one, inner);
    }
    double old = old_value(search, axis.dim);
    if (!guessing->guesses.count && is_offset && old > 1)
        guess(guessing, round(guessing->value / old), axis.dim, one);
    guessing->guesses.proven = guessing->guesses.count == 1;
}

/* Any tensor's size, or that less one. For an input's, also what turns pixels into [0, 1] or [-1, 1]. */
static void guess_from_sizes(Guessing *guessing, bool only_inputs)
{
    Search *search = guessing->search;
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

/* Whether a node after it adds up the result, along whichever axis. */
static bool is_summed_next(const Visit *visit)
{
    const View *view = visit->search->declared;
    TensorId result = site_result(&visit->site, 0);
    Ids consumers = result == NO_ID ? (Ids){0} : view_consumers(view, result);
    for (int i = 0; i < consumers.count; i++)
        if (node_is(view_node(view, consumers.items[i]), "ReduceSum"))
            return true;
    return false;
}

/* A mean may be divided before it is summed: by a changed axis of the values, or by all of them. */
static void guess_from_own_axes(Guessing *guessing, Shape shape)
{
    Search *search = guessing->search;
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

/* Coordinates are normalised by the size of the axis that they count, or by that less one, or half of either.
 */
static void guess_from_coordinates(Guessing *guessing, const Coordinates *coordinates, int index,
                                   bool divides)
{
    Search *search = guessing->search;
    const Numbers *numbers = guessing->numbers;
    Shape shape = numbers->fact->shape;
    int axis = shape.rank - coordinates->channel_axis;
    bool by_channel = coordinates->channel_axis && axis >= 0 && numbers->count == coordinates->count &&
                      size_is(shape.sizes[axis], numbers->count);
    const Dim *one = constant(search, 1);
    double least = INFINITY;
    for (int i = 0; i < coordinates->count; i++) {
        const Dim *size = coordinates->sizes[i];
        /* Halving and doubling are everywhere. */
        if (!size || (by_channel && i != index) || !(divides ? guessing->value > 2 : guessing->value < 0.5))
            continue;
        least = fmin(least, old_value(search, size));
        for (int form = 0; form < 4; form++) {
            const Dim *count = form % 2 ? less_one(search, size) : size;
            double span = form < 2 ? 1 : 2;
            if (divides ? guess(guessing, 1 / span, count, one) : guess(guessing, span, one, count))
                break;
        }
    }
    guessing->guesses.proven = guessing->guesses.count == 1 && least >= LEAST_TELLING_SIZE;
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

/* Returns how many numbers may be old sizes. `other` is the operand that they are applied to. */
static int guess_each(const Visit *visit, Numbers *numbers, TensorNotes other, bool only_inputs)
{
    const Node *node = visit->site.node;
    bool divides = node_is(node, "Div") && numbers->operand == 1, scales = divides || node_is(node, "Mul");
    int found = 0;
    numbers->proven = true;
    numbers->ambiguous = false;
    for (int i = 0; i < numbers->count; i++) {
        Guessing guessing = {visit->search, numbers, numbers->values[i]};
        if (other.coordinates && scales)
            guess_from_coordinates(&guessing, other.coordinates, i, divides);
        if (!guessing.guesses.count && other.reduction && other.reduction->indexed.dim)
            guess_from_indices(&guessing, other.reduction->indexed, node_is(node, "Add"));
        else if (!guessing.guesses.count && other.reduction && scales && numbers->count == 1)
            guess_from_reduction(&guessing, other.reduction, divides);
        if (!guessing.guesses.count && !(node_is(node, "Mul") && numbers->count == 1 &&
                                         is_stride(visit, guessing.value, other.coordinates)))
            guess_from_sizes(&guessing, only_inputs);
        if (!guessing.guesses.count && scales && numbers->count == 1 && is_summed_next(visit))
            guess_from_own_axes(&guessing, result_shape(&visit->site, 0));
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

/* 0, 1, ..., n - 1 ends in an old size less one, but it is a table, and is repaired where it meets the data.
 */
static bool is_count(const Numbers *numbers)
{
    bool counts = numbers->count >= LEAST_TELLING_SIZE;
    for (int i = 1; i < numbers->count; i++)
        counts &= numbers->values[i] == numbers->values[i - 1] + 1;
    return counts;
}

/* A network has many sizes inside, and in a list of other numbers, such as frequencies, some match by chance.
 */
static bool guess_numbers(const Visit *visit, Numbers *numbers, TensorNotes other)
{
    int found = guess_each(visit, numbers, other, false), telling = 0;
    for (int i = 0; i < numbers->count; i++)
        telling += numbers->values[i] != 0 && fabs(numbers->values[i]) != 1;
    return found && (numbers->proven || !is_root_of_width(visit, numbers)) &&
           (2 * found >= telling || guess_each(visit, numbers, other, true));
}

/* The ways to give numbers that may each be a width or a height their axes. */
enum { WIDTH_FIRST, HEIGHT_FIRST, ALL_WIDTHS, ALL_HEIGHTS, PATTERNS };

static void pick_formulas(const Numbers *numbers, int pattern, Formula *formulas)
{
    for (int i = 0, turn = 0; i < numbers->count; i++) {
        const Guesses *guesses = &numbers->guesses[i];
        int pick = guesses->count < 2      ? 0
                   : pattern >= ALL_WIDTHS ? pattern - ALL_WIDTHS
                                           : (pattern + turn++) % 2;
        formulas[i] = guesses->count ? guesses->formulas[pick] : (Formula){0};
    }
}

/* The list as a tensor of that type, in the shape of the numbers; or NO_ID. */
static TensorId build_like(const Visit *visit, const Numbers *numbers, const char *suffix,
                           const Dim *const *dims, ElementType element)
{
    SizeBuilder helpers = helpers_of(visit);
    Shape shape = numbers->fact->shape;
    const char *name = helper_name(visit, numbers->operand, suffix);
    TensorId list = shape.rank ? build_sizes(&helpers, name, numbers->count, dims, NO_ID)
                               : build_size_scalar(&helpers, name, dims[0]);
    const Dim **target = NEW_ARRAY(visit->search->scratch, const Dim *, shape.rank);
    for (int i = 0; i < shape.rank; i++)
        target[i] = shape.sizes[i].dim;
    if (list != NO_ID && shape.rank > 1)
        list = build_reshape(&helpers, name, list, shape.rank, target);
    return list == NO_ID || element == ELEMENT_INT64 ? list
                                                     : build_cast(helpers.builder, name, list, element);
}

/* Whole numbers are computed as sizes. Otherwise the old constant is scaled by the ratio of new to old. */
static TensorId build_numbers(const Visit *visit, const Numbers *numbers, const Formula *formulas)
{
    Search *search = visit->search;
    const Dim *wholes[MOST_NUMBERS] = {0}, *tops[MOST_NUMBERS] = {0}, *bottoms[MOST_NUMBERS] = {0};
    bool whole = true;
    for (int i = 0; i < numbers->count; i++) {
        const Dim *top = formulas[i].top ? formulas[i].top : constant(search, 1),
                  *bottom = formulas[i].top ? formulas[i].bottom : top;
        double times = numbers->values[i] / old_value(search, top);
        whole = whole && dim_is(bottom, 1) && times == round(times) && fabs(times) < INT32_MAX;
        wholes[i] = whole ? dim_multiply(search->pool, top, constant(search, (int64_t)times)) : NULL;
        tops[i] = dim_multiply(search->pool, top, dim_old(search->changes, bottom));
        bottoms[i] = dim_multiply(search->pool, bottom, dim_old(search->changes, top));
    }
    ElementType element = numbers->fact->element;
    if (whole || numbers->fact->integers)
        return whole ? build_like(visit, numbers, "resized", wholes, element) : NO_ID;
    /* Sizes overflow 16-bit floats, though their ratio does not. */
    ElementType wide = element == ELEMENT_FLOAT64 ? element : ELEMENT_FLOAT32;
    TensorId top = build_like(visit, numbers, "new", tops, wide),
             bottom = build_like(visit, numbers, "old", bottoms, wide);
    if (top == NO_ID || bottom == NO_ID)
        return NO_ID;
    Builder builder = helpers_of(visit).builder;
    const char *name = helper_name(visit, numbers->operand, "ratio");
    TensorId ratio = build_node(builder, "Div", name, OPERANDS(top, bottom), NULL);
    ratio = wide == element ? ratio : build_cast(builder, name, ratio, element);
    return build_node(builder, "Mul", helper_name(visit, numbers->operand, "resized"),
                      OPERANDS(site_operand(&visit->site, numbers->operand), ratio), NULL);
}

static void print_factor(Text *out, Search *search, const Dim *dim, bool alone)
{
    bool bracketed = !alone && dim->kind != DIM_SYMBOL && dim->kind != DIM_CONSTANT;
    text_append(out, bracketed ? "(" : "");
    print_in_changes(out, search, dim);
    text_append(out, bracketed ? ")" : "");
}

/* "[W, H]", "2/(W - 1)"; without formulas, the numbers as they are. */
static const char *numbers_text(Search *search, const Numbers *numbers, const Formula *formulas)
{
    Text text = {.arena = search->scratch};
    text_append(&text, numbers->count > 1 ? "[" : "");
    for (int i = 0; i < numbers->count; i++) {
        Formula formula = formulas ? formulas[i] : (Formula){0};
        text_append(&text, i ? ", " : "");
        double factor = formula.top ? numbers->values[i] * old_value(search, formula.bottom) /
                                          old_value(search, formula.top)
                                    : numbers->values[i];
        bool has_top = formula.top && !dim_is(formula.top, 1),
             has_bottom = formula.top && !dim_is(formula.bottom, 1);
        bool has_factor = !has_top || !is_close(numbers, factor, 1);
        if (has_factor)
            text_format(&text, "%g%s", factor, has_top ? "*" : "");
        if (has_top)
            print_factor(&text, search, formula.top, !has_factor && !has_bottom);
        if (has_bottom) {
            text_append(&text, "/");
            print_factor(&text, search, formula.bottom, false);
        }
    }
    text_append(&text, numbers->count > 1 ? "]" : "");
    return text_string(&text);
}

static bool apply_pattern(Visit *visit, const void *context, int index, Candidate *candidate)
{
    const Numbers *numbers = context;
    if (index == PATTERNS) {
        *candidate = (Candidate){AS_IT_IS, .words = "it has nothing to do with the size"};
        return true;
    }
    Formula formulas[MOST_NUMBERS];
    pick_formulas(numbers, index, formulas);
    TensorId tensor = build_numbers(visit, numbers, formulas);
    if (tensor == NO_ID)
        return false;
    set_operand(visit, numbers->operand, tensor);
    *candidate = (Candidate){numbers_text(visit->search, numbers, formulas), .words = "it follows the size"};
    return true;
}

static const Dim *a_size_in(const Visit *visit, const Numbers *numbers)
{
    for (int i = 0;; i++) {
        Formula formula = numbers->guesses[i].formulas[0];
        if (numbers->guesses[i].count)
            return dim_varies(visit->search->changes, formula.top) ? formula.top : formula.bottom;
    }
}

/* Before opset 11 the bounds of a Clip are attributes. */
static void check_float_attributes(Visit *visit)
{
    static const Fact single = {.element = ELEMENT_FLOAT32};
    for (int i = 0; i < visit->site.node->attribute_count; i++) {
        const Attribute *attribute = &visit->site.node->attributes[i];
        if (attribute->kind != ATTRIBUTE_FLOAT || !attribute->floats || attribute->floats[0] < 1)
            continue;
        Numbers numbers = {.count = 1, .fact = &single, .values = {attribute->floats[0]}};
        if (guess_numbers(visit, &numbers, (TensorNotes){0}))
            ask_to_keep(visit,
                        fix_for(visit, a_size_in(visit, &numbers), attribute->name,
                                numbers_text(visit->search, &numbers, NULL)),
                        "it has nothing to do with the size");
    }
}

/* No dim can stand for the root of a count, which scales a sum, or for its logarithm, as in log-mean-exp. */
static void check_root_of_count(Visit *visit, const Numbers *numbers, const Reduction *reduction)
{
    double count = reduction && !reduction->indexed.dim ? old_value(visit->search, reduction->count) : 0;
    if (numbers->count == 1 && count >= LEAST_TELLING_SIZE &&
        dim_new(visit->search->changes, reduction->count) !=
            dim_old(visit->search->changes, reduction->count) &&
        (is_close(numbers, numbers->values[0], sqrt(count)) ||
         is_close(numbers, numbers->values[0], 1 / sqrt(count)) ||
         is_close(numbers, fabs(numbers->values[0]), log(count)))) {
        Fix fix = fix_for(visit, reduction->count, "constant", numbers_text(visit->search, numbers, NULL));
        fix.doubt = "it may be the square root or the logarithm of the number of values that were summed";
        ask_to_keep(visit, fix, "it has nothing to do with the size");
    }
}

void check_arithmetic(Visit *visit)
{
    Search *search = visit->search;
    const Site *site = &visit->site;
    if (search->trials || !site->meaning->any_rank || site->meaning->multiply_adds)
        return;
    TensorNotes data = {0};
    for (int i = 0; i < site->node->input_count; i++) {
        TensorNotes notes = tensor_notes(search, site_operand(site, i));
        data =
            !data.reduction && !data.coordinates && (notes.from_inputs || notes.counts || notes.coordinates)
                ? notes
                : data;
    }
    if (!(data.from_inputs || data.counts || data.coordinates) ||
        (!data.reduction && !earlier_lengths(search).count))
        return;
    check_float_attributes(visit);
    for (int i = 0; i < site->node->input_count; i++) {
        Numbers numbers;
        if (!read_numbers(visit, i, &numbers) || is_count(&numbers))
            continue;
        if (!guess_numbers(visit, &numbers, data)) {
            check_root_of_count(visit, &numbers, data.reduction);
            continue;
        }
        Fix fix =
            fix_for(visit, a_size_in(visit, &numbers), "constant", numbers_text(search, &numbers, NULL));
        fix.slot = NUMBER_SLOT - i;
        /* The numbers of a box's two axes look alike, and need different answers. */
        Candidates candidates = {numbers.proven ? 1 : PATTERNS + 1,
                                 apply_pattern,
                                 &numbers,
                                 .same_shapes = true,
                                 .own_question = numbers.ambiguous,
                                 .unproven = !numbers.proven};
        if (!choose_repair(visit, fix, candidates))
            refuse_unwritable(visit, fix, (List){0});
    }
}
