#include "repair/arithmetic.h"

#include <math.h>

#include "repair/choose.h"
#include "repair/earlier_sizes.h"
#include "repair/number_formulas.h"
#include "repair/positions.h"
#include "repair/propagate.h"

/* The operand as the model has it, if a repair has only repeated it for each sample since; else as it is now.
 */
static TensorId own_operand(const Visit *visit, int operand)
{
    Search *search = visit->search;
    const Node *old = view_node(search->declared, visit->site.id);
    TensorId tensor = site_operand(&visit->site, operand);
    TensorNotes notes = tensor_notes(search, tensor);
    bool is_repeated = tensor >= search->declared->tensors.count && !notes.is_table && !notes.counts &&
                       operand < old->input_count && node_is(old, visit->site.node->op_type);
    return is_repeated ? old->inputs[operand] : tensor;
}

static bool read_numbers(const Visit *visit, int operand, Numbers *numbers)
{
    TensorId tensor = own_operand(visit, operand);
    int64_t count = shape_fixed_count(engine_fact(visit->search->engine, tensor)->shape);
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

/* 0, 1, ..., n - 1 ends in an old size less one, but it is a table, and is repaired where it meets the data.
 */
static bool is_count(const Numbers *numbers)
{
    bool counts = numbers->count >= LEAST_TELLING_SIZE;
    for (int i = 1; i < numbers->count; i++)
        counts &= numbers->values[i] == numbers->values[i - 1] + 1;
    return counts;
}

/* A camera's or an affine transform's is small and has zeros, unlike a weight. */
static bool is_written_matrix(const Numbers *numbers)
{
    int zeros = 0;
    for (int i = 0; i < numbers->count; i++)
        zeros += numbers->values[i] == 0;
    return zeros > 1 && numbers->count <= MOST_WRITTEN_NUMBERS;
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
        const Dim *top = formulas[i].top ? formulas[i].top : dim_constant(search->pool, 1),
                  *bottom = formulas[i].top ? formulas[i].bottom : top;
        double times = numbers->values[i] / old_value(search, top);
        whole = whole && !formulas[i].root && dim_is(bottom, 1) && times == round(times) &&
                fabs(times) < INT32_MAX;
        wholes[i] =
            whole ? dim_multiply(search->pool, top, dim_constant(search->pool, (int64_t)times)) : NULL;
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
    /* Only a single number is taken for a root. */
    ratio = formulas[0].root ? build_node(builder, "Sqrt", name, OPERANDS(ratio), NULL) : ratio;
    ratio = wide == element ? ratio : build_cast(builder, name, ratio, element);
    return build_node(builder, "Mul", helper_name(visit, numbers->operand, "resized"),
                      OPERANDS(site_operand(&visit->site, numbers->operand), ratio), NULL);
}

static void print_factor(Text *out, Search *search, const Dim *dim, bool alone, bool root)
{
    bool bracketed = root || (!alone && dim->kind != DIM_SYMBOL && dim->kind != DIM_CONSTANT);
    text_append(out, root ? "sqrt" : "");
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
        double factor =
            formula.top ? numbers->values[i] / formula_value(search, formula) : numbers->values[i];
        bool has_top = formula.top && !dim_is(formula.top, 1),
             has_bottom = formula.top && !dim_is(formula.bottom, 1);
        bool has_factor = !has_top || !is_close(numbers, factor, 1);
        if (has_factor)
            text_format(&text, "%g%s", factor, has_top ? "*" : "");
        if (has_top)
            print_factor(&text, search, formula.top, !has_factor && !has_bottom, formula.root);
        if (has_bottom) {
            text_append(&text, "/");
            print_factor(&text, search, formula.bottom, false, formula.root);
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

/* Whether the number is the logarithm of the old count, also to a base such as 512; or of twice that count,
 * as of two sets of equal size. */
static bool is_logarithm_of(Search *search, const Numbers *numbers, const Dim *count)
{
    /* With any number of bits in the base, every tiny number would be one. */
    enum { MOST_BASE_BITS = 16 };
    double old = old_value(search, count), value = fabs(numbers->values[0]);
    double bits = log2(old), base_bits = round(bits / value);
    return old >= LEAST_TELLING_SIZE && dim_is_resized(search->changes, count) &&
           (is_close(numbers, value, log(old)) || is_close(numbers, value, log(2 * old)) ||
            (bits != round(bits) && base_bits >= 1 && base_bits <= MOST_BASE_BITS &&
             is_close(numbers, value, bits / base_bits)));
}

/* No formula here stands for the logarithm of a count, as in log-mean-exp. */
static void check_logarithm(Visit *visit, const Numbers *numbers, const Reduction *reduction)
{
    Search *search = visit->search;
    const Dim *count = reduction && !reduction->indexed.dim ? reduction->count : NULL;
    if (numbers->count != 1)
        return;
    count = count && is_logarithm_of(search, numbers, count) ? count : NULL;
    /* Among all the sizes, 16 bits would find one by chance. */
    Dims sizes = element_bits(numbers->fact->element) > 16 ? earlier_lengths(search) : (Dims){0};
    for (int i = 0; !count && i < sizes.count; i++)
        count = is_logarithm_of(search, numbers, sizes.items[i]) ? sizes.items[i] : NULL;
    if (!count)
        return;
    Fix fix = fix_for(visit, count, "constant", numbers_text(search, numbers, NULL));
    fix.doubt = "it may be the logarithm of a number of positions";
    ask_to_keep(visit, fix, "it has nothing to do with the size");
}

/* A total, running or not, grows with the length, so a limit on it often does too: an expert's capacity, for
 * one. */
static void check_limit(Visit *visit, const Numbers *numbers, const Dim *totalled)
{
    Changes *changes = visit->search->changes;
    if (!totalled || visit->site.meaning->result != RESULT_COMPARED || !dim_is_resized(changes, totalled) ||
        !(numbers->values[numbers->count - 1] > GREATEST_COMMON_NUMBER))
        return;
    Fix fix = operand_fix(visit, numbers->operand, totalled);
    fix.doubt = "it limits a total along that axis, and may have been worked out from its length";
    ask_to_keep(visit, fix, "the limit is the same at every length");
}

/*
 * Arithmetic on constants makes tables, or numbers that are looked at where they meet the data. The exception
 * is a number that comes from weights, such as a flow's H*W*sum(log(scales)).
 */
static bool makes_unknown_number(const Visit *visit)
{
    const Fact *result = engine_fact(visit->search->engine, site_result(&visit->site, 0));
    return shape_fixed_count(result->shape) == 1 && element_is_float(result->element) &&
           (!result->reals || result->reals[0].kind != REAL_NUMBER);
}

/* Whether it resizes by factors, which are float sizes. */
static bool is_scaled(const Site *site)
{
    for (int i = 1; i < site->node->input_count; i++)
        if (operand_role(site->meaning, i) == ROLE_SIZES && element_is_float(operand_fact(site, i)->element))
            return true;
    return false;
}

/* Outside arithmetic, the numbers that a node joins to the data or writes into it count, and its factors. */
static bool holds_values(const Site *site, int operand)
{
    Role role = operand_role(site->meaning, operand);
    return site->meaning->any_rank || role == ROLE_DATA ||
           (role == ROLE_SIZES && element_is_float(operand_fact(site, operand)->element));
}

/* Whether the node has no length of its own to go by, and a number or its reciprocal could be a smaller one.
 */
static bool may_hold_other_length(const Visit *visit, const Numbers *numbers)
{
    Search *search = visit->search;
    Shape shape = result_shape(&visit->site, 0);
    for (int i = 0; i < shape.rank; i++)
        if (dim_varies(search->changes, shape.sizes[i].dim) &&
            !dim_holds_batch(search->changes, shape.sizes[i].dim))
            return false;
    double value = fmax(numbers->values[0], 1 / numbers->values[0]), longest = 0;
    Dims lengths = earlier_lengths(search);
    for (int i = 0; i < lengths.count; i++)
        longest = fmax(longest, old_value(search, lengths.items[i]));
    return value >= LEAST_TELLING_SIZE && value < longest && is_close(numbers, value, round(value));
}

void check_arithmetic(Visit *visit)
{
    Search *search = visit->search;
    const Site *site = &visit->site;
    if (search->trials)
        return;
    TensorNotes data = {0};
    const Dim *totalled = NULL;
    for (int i = 0; i < site->node->input_count; i++) {
        TensorNotes notes = tensor_notes(search, site_operand(site, i));
        totalled = totalled ? totalled : notes.totalled;
        data =
            !data.reduction && !data.coordinates && (notes.from_inputs || notes.counts || notes.coordinates)
                ? notes
                : data;
    }
    if (!totalled && data.reduction && data.reduction->is_total &&
        !dim_holds_batch(search->changes, data.reduction->count))
        totalled = data.reduction->count;
    if (!(data.from_inputs || data.counts || data.coordinates || makes_unknown_number(visit)) ||
        (!data.reduction && !earlier_lengths(search).count) ||
        (!site->meaning->any_rank && operand_role(site->meaning, 1) != ROLE_DATA && !is_scaled(site)))
        return;
    if (site->meaning->any_rank)
        check_float_attributes(visit);
    for (int i = 0; i < site->node->input_count; i++) {
        Numbers numbers;
        if (!holds_values(site, i) || !read_numbers(visit, i, &numbers) ||
            (site->meaning->multiply_adds && !is_written_matrix(&numbers)))
            continue;
        if (may_hold_other_length(visit, &numbers) || feeds_sampling_grid(visit))
            remember_other_branches(visit);
        if (is_count(&numbers) || !guess_numbers(visit, &numbers, data)) {
            check_limit(visit, &numbers, totalled);
            check_logarithm(visit, &numbers, data.reduction);
            continue;
        }
        Fix fix =
            fix_for(visit, a_size_in(visit, &numbers), "constant", numbers_text(search, &numbers, NULL));
        fix.slot = NUMBER_SLOT - i;
        if (own_operand(visit, i) != site_operand(site, i)) {
            fix.doubt = "only a new export can make it follow both that size and the batch";
            ask_to_keep(visit, fix, "it has nothing to do with the size");
            continue;
        }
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
