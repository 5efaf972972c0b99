/* Einsum: its equation, and the sizes that the letters stand for. */
#include <limits.h>
#include <string.h>

#include "base/limits.h"
#include "ops/einsum.h"
#include "ops/families.h"
#include "ops/operands.h"

/* The letters of one operand or of the result. */
typedef struct {
    char letters[LIMIT_RANK];
    int count;
    int ellipsis; /* The letters before it, or -1 if there is none. */
} Subscripts;

typedef struct {
    Size sizes[CHAR_MAX + 1]; /* By letter. */
    int uses[CHAR_MAX + 1];
    Shape rest; /* What the ellipsis stands for. */
} Letters;

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static const char *without_spaces(Op *op, const char *equation)
{
    Text text = {.arena = op_arena(op)};
    for (; *equation; equation++)
        if (*equation != ' ')
            text_append_char(&text, *equation);
    return text_string(&text);
}

/* Reads up to the first character that is no part of a term. */
static Subscripts read_subscripts(Op *op, const char **cursor)
{
    Subscripts term = {.ellipsis = -1};
    for (;;) {
        if (is_letter(**cursor)) {
            if (term.count == LIMIT_RANK)
                malformed(op, "a term of the equation has more than %d letters", LIMIT_RANK);
            term.letters[term.count++] = *(*cursor)++;
        } else if (term.ellipsis < 0 && strncmp(*cursor, "...", 3) == 0) {
            term.ellipsis = term.count;
            *cursor += 3;
        } else {
            return term;
        }
    }
}

/* Within one operand a repeated letter is a diagonal; between operands a size of 1 broadcasts. */
static void bind_letter(Op *op, Letters *letters, int letter, Size size, const Size *earlier)
{
    if (earlier) {
        equal_because(op, *earlier, size, "the axes of a diagonal must be equal");
    } else if (letters->uses[letter]) {
        because(op, "axes with the same letter must be equal");
        letters->sizes[letter] = broadcast_sizes(op, letters->sizes[letter], size);
    } else {
        letters->sizes[letter] = size;
    }
    letters->uses[letter]++;
}

static void bind_operand(Op *op, Letters *letters, const Subscripts *term, int index)
{
    Shape shape = term->ellipsis < 0 ? input_of_rank(op, index, term->count)
                                     : input_of_rank_between(op, index, term->count, LIMIT_RANK);
    if (term->ellipsis >= 0) {
        int end = term->ellipsis + shape.rank - term->count;
        because(op, "the axes under the ellipsis must broadcast");
        letters->rest = broadcast(op, letters->rest, axes_between(op, shape, term->ellipsis, end));
        shape = has_rank(shape) ? join_shapes(op, axes_between(op, shape, 0, term->ellipsis),
                                              axes_between(op, shape, end, shape.rank))
                                : unknown_of_rank(op, term->count);
    }
    for (int i = 0; i < term->count; i++) {
        const char *first = memchr(term->letters, term->letters[i], i);
        bind_letter(op, letters, term->letters[i], shape.sizes[i],
                    first ? &shape.sizes[first - term->letters] : NULL);
    }
}

/* Without an arrow: the ellipsis, then each letter that is used once, in the order of their codes. */
static Subscripts implicit_result(const Letters *letters)
{
    Subscripts term = {.ellipsis = 0};
    for (int letter = 'A'; letter <= 'z'; letter++)
        if (letters->uses[letter] == 1)
            term.letters[term.count++] = letter;
    return term;
}

static Shape output_of_equation(Op *op, const Letters *letters, const Subscripts *term)
{
    Size *sizes = new_sizes(op, term->count);
    for (int i = 0; i < term->count; i++) {
        int letter = (unsigned char)term->letters[i];
        if (!letters->uses[letter] || memchr(term->letters, letter, i))
            malformed(op, "the result's letter '%c' is repeated, or is in no operand", letter);
        sizes[i] = letters->sizes[letter];
    }
    Shape named = {term->count, sizes};
    if (term->ellipsis < 0 && letters->rest.rank > 0)
        conflict(op, "the operands have axes under an ellipsis, so the result needs one too");
    if (term->ellipsis < 0)
        return named;
    return join_shapes(op, join_shapes(op, axes_between(op, named, 0, term->ellipsis), letters->rest),
                       axes_between(op, named, term->ellipsis, named.rank));
}

/* "ij,jk->ik": each letter is one size, and the result has those after the arrow. */
static void einsum(Op *op)
{
    required_attribute(op, "equation");
    const char *equation = attribute_string(op, "equation", ""), *cursor = without_spaces(op, equation);
    Letters letters = {.rest = SCALAR};
    for (int i = 0; i < input_count(op); i++) {
        if (i > 0 && *cursor++ != ',')
            malformed(op, "the equation '%s' has no term for each of the %d operands", equation,
                      input_count(op));
        Subscripts term = read_subscripts(op, &cursor);
        bind_operand(op, &letters, &term, i);
    }

    Subscripts result = implicit_result(&letters);
    if (strncmp(cursor, "->", 2) == 0) {
        cursor += 2;
        result = read_subscripts(op, &cursor);
    }
    if (*cursor)
        malformed(op, "the equation '%s' has more than its operands and its result need: '%s'", equation,
                  cursor);
    set_output(op, 0, output_of_equation(op, &letters, &result));
}

/* The label of an operand's axis; '.' under the ellipsis, and 0 if the equation has none for it. */
static char label_of(const char *equation, int operand, int axis, int rank)
{
    for (; operand > 0 && equation[strcspn(equation, ",-")] == ','; operand--)
        equation += strcspn(equation, ",-") + 1;
    int length = strcspn(equation, ",-"), letters = 0;
    for (int i = 0; i < length; i++)
        letters += equation[i] != '.' && equation[i] != ' ';
    for (int i = 0; !operand && i < length; i++) {
        int width = equation[i] == ' '            ? 0
                    : equation[i] != '.'          ? 1
                    : i && equation[i - 1] == '.' ? 0
                                                  : rank - letters;
        if (axis < width)
            return equation[i];
        axis -= width;
    }
    return 0;
}

char einsum_letter(const Site *site, int operand, int axis)
{
    return label_of(site_string(site, "equation", ""), operand, axis, operand_shape(site, operand).rank);
}

/* An axis is summed over unless the output has its label. Without "->", it has those that stand once. */
static AxisUse summed_axis(const Site *site, int operand, int axis, int rank)
{
    const char *equation = site_string(site, "equation", ""), *arrow = strstr(equation, "->");
    char label = label_of(equation, operand, axis, rank);
    if (!label)
        return AXIS_UNKNOWN;
    bool kept = arrow ? strchr(arrow, label) != NULL
                      : label == '.' || strchr(equation, label) == strrchr(equation, label);
    return kept ? AXIS_APART : AXIS_COMBINED;
}

/* Each element of the result sums over the labels that it lacks. */
static Quantity einsum_cost(Arena *arena, const Site *site)
{
    const char *equation = site_string(site, "equation", "");
    Quantity product = count_elements(arena, site, result_shape(site, 0));
    bool counted[UCHAR_MAX + 1] = {false};
    for (int i = 0; i < site->node->input_count; i++) {
        Shape shape = operand_shape(site, i);
        if (!has_rank(shape))
            return COST_NOT_KNOWN;
        for (int axis = 0; axis < shape.rank; axis++) {
            unsigned char label = label_of(equation, i, axis, shape.rank);
            if (summed_axis(site, i, axis, shape.rank) == AXIS_COMBINED && !counted[label])
                product = times_axes(arena, site, product, shape, axis, axis + 1);
            counted[label] = label != '.';
        }
    }
    return product;
}

static const Meaning CONTRACTION = {"data:f*...", summed_axis, einsum_cost};

static const Rule RULES[] = {
    {"Einsum", 12, "T... > T", einsum, &CONTRACTION},
};

RULE_FAMILY(EINSUM_RULES, "", "Matrix products", RULES);
