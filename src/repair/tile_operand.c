#include "repair/tile_operand.h"

#include <string.h>

#include "base/limits.h"
#include "file/data.h"
#include "repair/factor_order.h"
#include "repair/question.h"
#include "repair/repair.h"

/* The second reading of ask_if_numbered. */
enum { COUNTED = 2 };

static bool is_readable(const Fact *fact)
{
    const Data *data = fact->data;
    return data && data->count > 0 && data->count <= MOST_CONSTANT_ELEMENTS &&
           data->count == shape_fixed_count(fact->shape);
}

/* The first `period` positions of a constant that repeats them along the axis; or NULL. */
static const Data *first_period(Search *search, const Fact *fact, int axis, int64_t period)
{
    Arena *arena = search->view->arena;
    Shape shape = fact->shape;
    int bits = element_bits(fact->element);
    if (!is_readable(fact) || !bits || bits % 8 || period < 1 || number_of(shape.sizes[axis]) % period)
        return NULL;
    Arena *scratch = arena_child(search->scratch);
    const Data *whole = data_in_memory(scratch, search->view->model, fact->data);
    int64_t *dims = NEW_ARRAY(arena, int64_t, shape.rank), run = bits / 8 * period, outer = 1;
    for (int i = 0; i < shape.rank; i++) {
        dims[i] = i == axis ? period : number_of(shape.sizes[i]);
        run *= i > axis ? dims[i] : 1;
        outer *= i < axis ? dims[i] : 1;
    }
    int64_t repeats = number_of(shape.sizes[axis]) / period;
    bool periodic = whole;
    for (int64_t i = 0; periodic && i < outer * repeats; i++)
        periodic = memcmp(whole->bytes + i * run, whole->bytes + (i - i % repeats) * run, run) == 0;
    uint8_t *bytes = periodic ? NEW_ARRAY(arena, uint8_t, outer * run) : NULL;
    for (int64_t i = 0; periodic && i < outer; i++)
        memcpy(bytes + i * run, whole->bytes + i * repeats * run, run);
    arena_destroy(scratch);
    Data part = {DATA_IN_MEMORY,        fact->element, shape.rank, dims, fact->data->count / repeats,
                 .length = outer * run, .bytes = bytes};
    return periodic ? COPY_ARRAY(arena, Data, &part, 1) : NULL;
}

bool is_uniform_along(Search *search, const Fact *fact, int axis)
{
    return first_period(search, fact, axis, 1);
}

static double *read_as_reals(Arena *arena, const Search *search, const Fact *fact)
{
    bool integers = element_is_integer(fact->element);
    const int64_t *whole = integers ? data_integers(arena, search->view->model, fact->data) : NULL;
    const double *reals =
        element_is_float(fact->element) ? data_reals(arena, search->view->model, fact->data) : NULL;
    double *numbers = whole || reals ? NEW_ARRAY(arena, double, fact->data->count) : NULL;
    for (int64_t i = 0; numbers && i < fact->data->count; i++)
        numbers[i] = whole ? (double)whole[i] : reals[i];
    return numbers;
}

/* The k of a constant that is 0, k, 2k, ... along the axis and repeats along the others; else 0. */
static int64_t stride_along(Search *search, const Fact *fact, int axis)
{
    if (!is_readable(fact))
        return 0;
    int64_t length = number_of(fact->shape.sizes[axis]);
    int64_t run = shape_fixed_count((Shape){fact->shape.rank - axis - 1, fact->shape.sizes + axis + 1});
    Arena *scratch = arena_child(search->scratch);
    const double *numbers = read_as_reals(scratch, search, fact);
    int64_t stride = !numbers                                        ? 0
                     : length == 1                                   ? 1
                     : numbers[run] >= 1 && numbers[run] < INT32_MAX ? (int64_t)numbers[run]
                                                                     : 0;
    for (int64_t i = 0; stride && i < fact->data->count; i++) {
        int64_t position = i / run % length;
        stride = numbers[i] == (double)(position * stride) ? stride : 0;
    }
    arena_destroy(scratch);
    return stride;
}

/*
 * What the stride is now, or NULL if that is not known. One above 1 is the offset of each sample in a
 * flattened tensor: the length of the axis that the other operand's indices point into, or as before if only
 * the batch has changed.
 */
static const Dim *new_stride(const Visit *visit, int64_t stride, const Dim *length)
{
    Search *search = visit->search;
    const Dim *old = dim_constant(search->pool, stride);
    if (stride <= 1 || !dim_holds_batch(search->changes, length))
        return stride == 1 ? old : NULL;
    for (int i = 0; i < visit->site.node->input_count; i++) {
        const Reduction *reduction = tensor_notes(search, site_operand(&visit->site, i)).reduction;
        if (reduction && reduction->indexed.dim && dim_old(search->changes, reduction->indexed.dim) == old)
            return reduction->indexed.dim;
    }
    for (int i = 0; i < search->changes->list.count; i++)
        if (search->changes->list.items[i].symbol != length)
            return NULL;
    return old;
}

/* Whether the tensor's values, only moved about, come to number the samples that some node selects. */
static bool numbers_samples(Search *search, TensorId tensor, int *budget)
{
    Ids consumers = view_consumers(search->declared, tensor);
    for (int i = 0; i < consumers.count && --*budget >= 0; i++) {
        Site site = visit_of(search, consumers.items[i]).site;
        if (site_operand(&site, operand_with_role(site.meaning, ROLE_INDICES)) == tensor) {
            bool by_tuples = (node_is(site.node, "GatherND") || node_is(site.node, "ScatterND")) &&
                             !site_int(&site, "batch_dims", 0);
            Shape data = operand_shape(&site, 0);
            /* A canvas of one sample is going to be repeated. */
            if (node_is(site.node, "RoiAlign") ||
                (by_tuples && data.rank > 0 &&
                 (dim_holds_batch(search->changes, data.sizes[0].dim) ||
                  (node_is(site.node, "ScatterND") && size_is(data.sizes[0], 1)))))
                return true;
        } else if (site.meaning->result == RESULT_COPIED && site_operand(&site, 0) == tensor &&
                   numbers_samples(search, site_result(&site, 0), budget)) {
            return true;
        }
    }
    return false;
}

/* Whether it is the column of sample numbers that a Concat joins to positions or boxes. */
static bool is_sample_column(const Visit *visit, Wanted wanted)
{
    return node_is(visit->site.node, "Concat") && !wanted.operand && !wanted.axis &&
           dim_holds_batch(visit->search->changes, wanted.size.dim) &&
           numbers_samples(visit->search, site_result(&visit->site, 0), &(int){2 * MOST_NODES_BETWEEN});
}

static Fix axis_fix(const Visit *visit, Wanted wanted)
{
    Fix fix = operand_fix(visit, wanted.operand, wanted.size.dim);
    fix.demand = wanted.demand;
    fix.slot = wanted.operand * LIMIT_RANK + wanted.axis;
    return fix;
}

/* Puts the tensor in the place of the operand, and reports "<how> <its shape>". */
static void replace_operand(Visit *visit, Fix fix, Wanted wanted, TensorId tensor, const char *how)
{
    Search *search = visit->search;
    /* An LSTM's two states are often one tensor. */
    TensorId old = site_operand(&visit->site, wanted.operand);
    for (int i = 0; i < visit->site.node->input_count; i++)
        if (site_operand(&visit->site, i) == old)
            set_operand(visit, i, tensor);
    infer_node(visit);
    finish_repair(visit, fix,
                  arena_format(search->scratch, "%s %s", how,
                               shape_text(visit, operand_shape(&visit->site, wanted.operand))));
}

static bool count_along(Visit *visit, Wanted wanted, bool may_count)
{
    Search *search = visit->search;
    const Fact *fact = operand_fact(&visit->site, wanted.operand);

    const Dim *stride =
        may_count ? new_stride(visit, stride_along(search, fact, wanted.axis), wanted.size.dim) : NULL;
    if (!stride)
        return false;
    const Dim *repeats[LIMIT_RANK], *one = dim_constant(search->pool, 1);
    bool repeated = false;
    for (int i = 0; i < fact->shape.rank; i++) {
        repeats[i] = i == wanted.axis ? one : fact->shape.sizes[i].dim;
        repeated |= repeats[i] != one;
    }
    SizeBuilder helpers = helpers_of(visit);
    TensorId count = build_count(&helpers, helper_name(visit, wanted.operand, "counted"), wanted.size.dim,
                                 stride, wanted.axis, fact->shape.rank);
    if (count == NO_ID)
        return false;
    if (fact->element != ELEMENT_INT64)
        count =
            build_cast(helpers.builder, helper_name(visit, wanted.operand, "counted"), count, fact->element);
    if (repeated)
        count = build_tile(&helpers, helper_name(visit, wanted.operand, "repeated"), count, fact->shape.rank,
                           repeats);
    Text how = {.arena = search->scratch};
    text_append(&how, "0, ");
    dim_print(&how, dim_new(search->changes, stride));
    text_append(&how, ", ... in");
    replace_operand(visit, axis_fix(visit, wanted), wanted, count, text_string(&how));
    return true;
}

/* Whether numbers made from the tensor come to select from an input's data. */
static bool selects_data(Search *search, TensorId tensor, int *budget)
{
    Ids consumers = view_consumers(search->declared, tensor);
    for (int i = 0; i < consumers.count && --*budget >= 0; i++) {
        Site site = visit_of(search, consumers.items[i]).site;
        if (site_operand(&site, operand_with_role(site.meaning, ROLE_INDICES)) == tensor
                ? !view_constant(search->declared, site_operand(&site, 0))
                : selects_data(search, site_result(&site, 0), budget))
            return true;
    }
    return false;
}

/* A count along T that is wanted along N*T starts again for each sample, unless it points into them all. */
static bool restarts_for_each_sample(const Visit *visit, Wanted wanted)
{
    Search *search = visit->search;
    Factors factors = factors_of(search, wanted.size);
    bool has_batch = false, has_length = false;
    for (int i = 0; i < factors.count; i++) {
        bool is_batch = factors.items[i].dim && dim_holds_batch(search->changes, factors.items[i].dim);
        has_batch |= is_batch && dim_is(factors.items[i].old, 1);
        has_length |= factors.items[i].dim && !is_batch;
    }
    return has_batch && has_length &&
           !selects_data(search, site_operand(&visit->site, wanted.operand), &(int){2 * MOST_NODES_BETWEEN});
}

bool count_operand(Visit *visit, Wanted wanted)
{
    if (restarts_for_each_sample(visit, wanted))
        return false;

    /* Floats that count may be a coordinate grid of any offset or scale, unless they number the samples. */
    return count_along(visit, wanted,
                       element_is_integer(operand_fact(&visit->site, wanted.operand)->element) ||
                           is_sample_column(visit, wanted));
}

bool is_one_sample(Search *search, Shape shape, Size wanted)
{
    BatchPlace place;
    for (int i = 0; i < shape.rank; i++)
        if (dim_holds_batch(search->changes, shape.sizes[i].dim))
            return false;
    return batch_leads(search, wanted, &place) && dim_old(search->changes, wanted.dim) == place.inner &&
           dim_exact_quotient(search->pool, wanted.dim, place.inner);
}

/* The part of the operand that repeats, and its length on the axis. */
typedef struct {
    int64_t length;
    const Data *data; /* NULL if it is the whole operand. */
} Period;

static bool find_period(Search *search, const Fact *fact, Wanted wanted, Period *period)
{
    Size size = fact->shape.sizes[wanted.axis];
    if (size_is(size, 1) || (is_number(size) && is_one_sample(search, fact->shape, wanted.size))) {
        *period = (Period){number_of(size)};
        return true;
    }
    BatchPlace place;
    *period = (Period){1, first_period(search, fact, wanted.axis, 1)};
    if (!period->data && batch_leads(search, wanted.size, &place) && dim_is_constant(place.inner) &&
        dim_exact_quotient(search->pool, wanted.size.dim, place.inner))
        *period =
            (Period){place.inner->constant, first_period(search, fact, wanted.axis, place.inner->constant)};
    return period->data;
}

static bool repeat_operand(Visit *visit, Wanted wanted, bool broadcasts)
{
    Search *search = visit->search;
    const Fact *fact = operand_fact(&visit->site, wanted.operand);
    Period period;
    if (!find_period(search, fact, wanted, &period))
        return false;
    /* A mask of zeros may be the corner of a sliding window that is wider than the old length. */
    Fix fix = axis_fix(visit, wanted);
    if (period.data && !dim_holds_batch(search->changes, wanted.size.dim) &&
        (element_is_float(fact->element) || fact->element == ELEMENT_BOOL)) {
        const char *reading = "repeated: it is the same at every position, however many there are";
        fix.doubt = "it is the same all along that axis, but a mask or table may not go on so";
        if (ask(visit, &fix, (Notes){&reading, 1, 1}, "mask") == ANSWER_KEEP)
            return false;
    }
    SizeBuilder helpers = helpers_of(visit);
    TensorId tensor =
        period.data
            ? build_constant(helpers.builder, helper_name(visit, wanted.operand, "one_sample"), period.data)
            : site_operand(&visit->site, wanted.operand);
    if (broadcasts && period.length == 1) {
        replace_operand(visit, fix, wanted, tensor, "one copy,");
        return true;
    }
    const Dim *repeats[LIMIT_RANK];
    for (int i = 0; i < fact->shape.rank; i++)
        repeats[i] = i == wanted.axis ? dim_floor_divide(search->pool, wanted.size.dim,
                                                         dim_constant(search->pool, period.length))
                                      : dim_constant(search->pool, 1);
    tensor = build_tile(&helpers, helper_name(visit, wanted.operand, "repeated"), tensor, fact->shape.rank,
                        repeats);
    if (tensor == NO_ID)
        return false;
    label_axis(search, tensor, fact->shape.rank, wanted.axis,
               size_of_factors(visit, wanted.size.dim, factors_of(search, wanted.size)));
    replace_operand(visit, fix, wanted, tensor, "repeated to");
    return true;
}

/* A lone 0 before each row of an output may number the samples, as detectors do. Returns the answer so far.
 */
static int ask_if_numbered(Visit *visit, Wanted wanted)
{
    static const char *readings[] = {"repeated: every sample gets a 0",
                                     "counted: each sample gets its number, from 0"};
    Search *search = visit->search;
    const Fact *fact = operand_fact(&visit->site, wanted.operand);
    TensorId result = site_result(&visit->site, 0);
    if (!node_is(visit->site.node, "Concat") || wanted.operand || wanted.axis || result == NO_ID ||
        view_consumers(search->declared, result).count ||
        !dim_holds_batch(search->changes, wanted.size.dim) || fact->shape.rank < 2 ||
        axis_position(site_int(&visit->site, "axis", 0), fact->shape.rank) != fact->shape.rank - 1 ||
        !size_is(fact->shape.sizes[fact->shape.rank - 1], 1) || !stride_along(search, fact, 0))
        return 0;
    Fix fix = axis_fix(visit, wanted);
    fix.slot = DOUBT_SLOT;
    fix.part = "first column";
    fix.before = "0";
    int answer = ask(visit, &fix, (Notes){readings, COUNT_OF(readings), COUNT_OF(readings)}, "column");
    fix.after = answer == COUNTED ? "counted" : "0";
    report_fix(search, fix);
    return answer;
}

bool tile_operand(Visit *visit, Wanted wanted, bool broadcasts)
{
    /* A single 0 may be the start of a count or of a repetition. */
    bool single = size_is(operand_shape(&visit->site, wanted.operand).sizes[wanted.axis], 1);
    if (single && ask_if_numbered(visit, wanted) == COUNTED)
        return count_along(visit, wanted, true);
    return ((!single || is_sample_column(visit, wanted)) && count_operand(visit, wanted)) ||
           repeat_operand(visit, wanted, broadcasts);
}
