#include "infer/fact.h"

const Fact UNKNOWN_FACT = {.shape = {UNKNOWN_RANK, NULL}};

bool fact_is_known(const Fact *fact)
{
    if (fact->contents)
        return fact->kind == TYPE_MAP || fact_is_known(fact->contents->item);
    for (int i = 0; i < fact->shape.rank; i++)
        if (fact->shape.sizes[i].dim->hidden)
            return false;
    return has_rank(fact->shape);
}

static bool same_dims(const Size *a, const Size *b, int count)
{
    for (int i = 0; a && b && i < count; i++)
        if (a[i].dim != b[i].dim)
            return false;
    return count <= 0 || !a == !b;
}

bool facts_have_same_sizes(const Fact *a, const Fact *b)
{
    return a->shape.rank == b->shape.rank && a->value_count == b->value_count &&
           same_dims(a->shape.sizes, b->shape.sizes, a->shape.rank) &&
           same_dims(a->integers, b->integers, a->value_count);
}

bool facts_look_alike(const Fact *a, const Fact *b)
{
    if (a->kind != b->kind || a->element != b->element || a->shape.rank != b->shape.rank)
        return false;
    for (int axis = 0; axis < a->shape.rank; axis++) {
        const Dim *first = a->shape.sizes[axis].dim, *second = b->shape.sizes[axis].dim;
        if (!dim_equal(first, second) && !(first->hidden && second->hidden))
            return false;
    }
    return !a->contents || !b->contents || facts_look_alike(a->contents->item, b->contents->item);
}

int64_t shape_fixed_count(Shape shape)
{
    int64_t count = has_rank(shape) ? 1 : -1;
    for (int i = 0; i < shape.rank; i++) {
        const Dim *dim = shape.sizes[i].dim;
        if (!dim_is_constant(dim) || dim->constant < 0 ||
            __builtin_mul_overflow(count, dim->constant, &count))
            return -1;
    }
    return count;
}

void shape_print(Text *out, Shape shape)
{
    text_append(out, has_rank(shape) ? "[" : "?");
    for (int i = 0; i < shape.rank; i++) {
        text_append(out, i ? ", " : "");
        dim_print(out, shape.sizes[text_shown_axis(out, shape.rank, i)].dim);
    }
    text_append(out, has_rank(shape) ? "]" : "");
}

void fact_print(Text *out, const Fact *fact)
{
    const char *element = element_short_name(fact->element) ? element_short_name(fact->element) : "?";
    if (!fact->contents) {
        text_append(out, fact->kind == TYPE_SPARSE ? "sparse " : "");
        text_append(out, fact->kind == TYPE_OPAQUE ? "opaque" : element);
        if (has_rank(fact->shape))
            shape_print(out, fact->shape);
        return;
    }
    if (fact->kind == TYPE_MAP)
        text_format(out, "map<%s, ", element);
    else
        text_append(out, fact->kind == TYPE_SEQUENCE ? "seq<" : "optional<");
    fact_print(out, fact->contents->item);
    text_append(out, ">");
}

static void real_print(Text *out, Real real)
{
    if (real.kind == REAL_NUMBER) {
        text_format(out, "%g", real.number);
        return;
    }
    if (real.kind == REAL_UNKNOWN || real.numerator.dim->hidden) {
        text_append(out, "?");
        return;
    }
    bool bracketed = real.denominator != 1 && real.numerator.dim->kind == DIM_SUM;
    text_append(out, bracketed ? "(" : "");
    dim_print(out, real.numerator.dim);
    text_append(out, bracketed ? ")" : "");
    if (real.denominator != 1) {
        text_append(out, "/");
        text_append_integer(out, real.denominator);
    }
}

bool fact_print_values(Text *out, const Fact *fact)
{
    bool any = (fact->integers || fact->reals) && !fact->value_count;
    for (int i = 0; i < fact->value_count; i++)
        any |= fact->integers ? !fact->integers[i].dim->hidden
                              : fact->reals && fact->reals[i].kind != REAL_UNKNOWN;
    if (!any)
        return false;
    text_append(out, fact->shape.rank ? "[" : "");
    for (int i = 0; i < fact->value_count; i++) {
        text_append(out, i ? ", " : "");
        if (fact->integers)
            dim_print(out, fact->integers[i].dim);
        else if (fact->reals)
            real_print(out, fact->reals[i]);
    }
    text_append(out, fact->shape.rank ? "]" : "");
    return true;
}
