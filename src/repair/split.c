/* A Split whose parts add up to the old size. */
#include "repair/choose.h"
#include "repair/earlier_sizes.h"
#include "repair/positions.h"
#include "repair/repairs.h"

/* The candidates, in order. From FIRST_GROWS on, that part takes what the others leave. Last come the same
 * shares. */
enum { EARLIER_SIZES, EQUAL_PARTS, FIRST_GROWS };

typedef struct {
    const Dim *whole;
    List parts;
} Splitting;

/* Each part is a size that was seen before, and together they make the axis. */
static bool find_earlier_sizes(const Visit *visit, const Splitting *splitting, const Dim **parts)
{
    const Dim *rest = splitting->whole;
    for (int i = 0; i < splitting->parts.count; i++) {
        Matches matches =
            match_earlier_sizes(visit->search, splitting->parts.entries[i], splitting->whole, -1, 0);
        parts[i] = matches.count ? matches.dims[0] : splitting->parts.entries[i];
        rest = dim_subtract(visit->search->pool, rest, parts[i]);
    }
    return dim_is(rest, 0) && can_write_list(visit, splitting->parts, parts);
}

/* Whether the axis is made of that many equal parts, as 2*N is. */
static bool divides_evenly(const Visit *visit, const Splitting *splitting)
{
    return dim_exact_quotient(visit->search->pool, splitting->whole,
                              dim_constant(visit->search->pool, splitting->parts.count));
}

static bool has_equal_parts(const Visit *visit, const Splitting *splitting)
{
    for (int i = 0; i < splitting->parts.count; i++)
        if (splitting->parts.entries[i] != splitting->parts.entries[0])
            return false;
    /* Parts of size 1 are an unrolled loop, which has no more turns for a longer axis. */
    return !dim_is(splitting->parts.entries[0], 1) || divides_evenly(visit, splitting);
}

static const char *split_equally(Visit *visit, List parts)
{
    if (parts.attribute)
        drop_attribute(visit, parts.attribute);
    else
        keep_operands(visit, 1);
    if (visit->site.opset >= OPSET_NUM_OUTPUTS)
        set_integer(visit, "num_outputs", parts.count);
    return arena_format(visit->search->scratch, "%d equal parts", parts.count);
}

static const char *grow_part(Visit *visit, const Splitting *splitting, int growing)
{
    const Dim *changed[MOST_SPLIT_PARTS] = {0};
    if (dim_is(splitting->parts.entries[growing], 1))
        return NULL;
    changed[growing] = splitting->whole;
    for (int i = 0; i < splitting->parts.count; i++)
        if (i != growing)
            changed[growing] =
                dim_subtract(visit->search->pool, changed[growing], splitting->parts.entries[i]);
    return write_list(visit, splitting->parts, changed);
}

/* For two parts of which the first was a simple share, such as 3/4; else NULL. */
static const char *keep_shares(Visit *visit, const Splitting *splitting)
{
    const Dim *first = splitting->parts.entries[0];
    first = splitting->parts.count == 2 && dim_is_constant(first) && first->constant > GREATEST_COMMON_NUMBER
                ? simple_share(visit->search, splitting->whole, first->constant, MOST_PARTS)
                : NULL;
    return first ? write_list(
                       visit, splitting->parts,
                       (const Dim *[]){first, dim_subtract(visit->search->pool, splitting->whole, first)})
                 : NULL;
}

static bool apply_parts(Visit *visit, const void *context, int index, Candidate *candidate)
{
    const Splitting *splitting = context;
    const Dim *parts[MOST_SPLIT_PARTS];
    if (index == FIRST_GROWS + splitting->parts.count) {
        *candidate = (Candidate){keep_shares(visit, splitting), .words = "the same shares of the axis"};
        return candidate->text;
    }
    candidate->sure = index < FIRST_GROWS;
    candidate->words = index == EARLIER_SIZES ? "each part is as long as what it was joined from"
                       : index == EQUAL_PARTS
                           ? "the parts grow alike"
                           : arena_format(visit->search->scratch, "part %d takes what the others leave",
                                          index - FIRST_GROWS + 1);
    if (index == EARLIER_SIZES && find_earlier_sizes(visit, splitting, parts))
        candidate->text = write_list(visit, splitting->parts, parts);
    else if (index == EQUAL_PARTS && has_equal_parts(visit, splitting))
        candidate->text = split_equally(visit, splitting->parts);
    else if (index >= FIRST_GROWS)
        candidate->text = grow_part(visit, splitting, index - FIRST_GROWS);
    return candidate->text;
}

static const char FIXED_PART_SIZE[] =
    "if it is the size of the parts that is fixed, and not their number, only a new export can add more";

static const char UNROLLED[] = "it has one output for each element, so only a new export can change the size";
static const char NO_EQUAL_PARTS[] =
    "the new size does not make as many equal parts, and only a new export can change their number";

/* From opset 18 the last part may be smaller, but not empty. */
static bool cannot_divide(const Visit *visit, const Dim *whole, int count)
{
    const Dim *now = dim_new(visit->search->changes, whole);
    if (!dim_is_constant(now) || now->constant % count == 0)
        return false;
    return visit->site.opset < OPSET_NUM_OUTPUTS ||
           (now->constant / count + 1) * (count - 1) >= now->constant;
}

/* An exporter drops a list of equal parts, whether the source gave their number or their size. */
static void ask_about_equal_parts(Visit *visit, const Dim *whole)
{
    Search *search = visit->search;
    int count = visit->site.node->output_count;
    if (count < 2 || !dim_is_constant(dim_old(search->changes, whole)) ||
        dim_exact_quotient(search->pool, whole, dim_constant(search->pool, count)))
        return;
    Fix fix = fix_for(visit, whole, "number of parts", arena_format(search->scratch, "%d", count));
    fix.doubt = FIXED_PART_SIZE;
    if (dim_is(dim_old(search->changes, whole), count))
        refuse(search, fix, UNROLLED);
    else if (cannot_divide(visit, whole, count))
        refuse(search, fix, NO_EQUAL_PARTS);
    else
        ask_to_keep(visit, fix, "the parts grow alike");
}

bool repair_split(Visit *visit)
{
    Search *search = visit->search;
    Shape from = operand_shape(&visit->site, 0);
    List parts = read_list(visit, "split", 1);
    int axis = axis_position(site_int(&visit->site, "axis", 0), from.rank);
    if (axis < 0 || !dim_varies(search->changes, from.sizes[axis].dim))
        return false;
    if (!parts.attribute && site_operand(&visit->site, 1) == NO_ID)
        ask_about_equal_parts(visit, from.sizes[axis].dim);
    if (parts.count != visit->site.node->output_count || parts.count < 1 || parts.count > MOST_SPLIT_PARTS)
        return false;
    Splitting splitting = {from.sizes[axis].dim, parts};
    const Dim *sum = dim_constant(search->pool, 0), *earlier[MOST_SPLIT_PARTS];
    for (int i = 0; i < parts.count; i++)
        sum = dim_add(search->pool, sum, parts.entries[i]);
    if (sum != dim_old(search->changes, splitting.whole))
        return false;
    bool joined = find_earlier_sizes(visit, &splitting, earlier), equal = has_equal_parts(visit, &splitting);
    /* chunk(3) and split(4) of 12 look alike, and the second would need more nodes after it for a longer
     * axis. */
    bool unproven = !joined && equal && parts.count > 1 && !divides_evenly(visit, &splitting);
    Fix fix = list_fix(visit, splitting.whole, "list of parts", parts);
    if (unproven)
        fix.doubt = FIXED_PART_SIZE;
    if (unproven && cannot_divide(visit, splitting.whole, parts.count)) {
        refuse(search, fix, NO_EQUAL_PARTS);
        return true;
    }
    if (choose_repair(visit, fix,
                      (Candidates){FIRST_GROWS + (joined || equal ? 0 : parts.count + 1), apply_parts,
                                   &splitting, unproven}))
        return true;
    if (dim_is(parts.entries[0], 1))
        refuse(search, fix, UNROLLED);
    else
        refuse_unwritable(visit, fix, parts);
    return true;
}
