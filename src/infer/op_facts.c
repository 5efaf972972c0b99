/* Making and merging whole facts, for containers and control flow. */
#include "infer/internal.h"

Fact *new_fact(Op *op, ElementType element, Shape shape)
{
    Fact *fact = NEW(op_arena(op), Fact);
    *fact = (Fact){TYPE_TENSOR, element, shape};
    if (has_rank(shape))
        fact->shape.sizes = COPY_ARRAY(op_arena(op), Size, shape.sizes, shape.rank);
    return fact;
}

const Fact *fact_of_type(Op *op, const Type *type)
{
    if (!type || type->kind == TYPE_UNKNOWN)
        return &UNKNOWN_FACT;
    Fact *fact = new_fact(op, type->element, UNKNOWN_SHAPE);
    fact->kind = type->kind;
    if (type->kind == TYPE_SEQUENCE || type->kind == TYPE_MAP || type->kind == TYPE_OPTIONAL) {
        Contents contents = {fact_of_type(op, type->inner), unknown_size(op)};
        fact->contents = COPY_ARRAY(op_arena(op), Contents, &contents, 1);
    } else if (type->kind != TYPE_OPAQUE && type->rank != UNKNOWN_RANK) {
        Size *sizes = new_sizes(op, type->rank);
        for (int i = 0; i < type->rank; i++) {
            DeclaredDim dim = declared_dim_meaning(type->dims[i]);
            sizes[i] = dim.kind == DECLARED_FIXED ? number(op, dim.size) : unknown_size(op);
        }
        fact->shape = (Shape){type->rank, COPY_ARRAY(op_arena(op), Size, sizes, type->rank)};
    }
    return fact;
}

/* An unknown that this node's own merging made stands for any size. */
static bool covers(const Op *op, Size a, Size b)
{
    if (a.dim == b.dim)
        return true;
    return a.dim && a.dim->kind == DIM_SYMBOL && a.origin && a.origin->kind == ORIGIN_DATA &&
           a.origin->node == op->id && a.dim->bounds[ALWAYS].low == 0 &&
           a.dim->bounds[ALWAYS].high == INT64_MAX;
}

static Shape join_shape(Op *op, Shape a, Shape b, bool *changed)
{
    if (a.rank != b.rank || !has_rank(a)) {
        *changed |= has_rank(a);
        return UNKNOWN_SHAPE;
    }
    Size *sizes = new_sizes(op, a.rank);
    bool same = true;
    for (int i = 0; i < a.rank; i++) {
        bool covered = covers(op, a.sizes[i], b.sizes[i]);
        sizes[i] = covered ? a.sizes[i] : unknown_size(op);
        same &= covered;
    }
    *changed |= !same;
    return same ? a : (Shape){a.rank, COPY_ARRAY(op_arena(op), Size, sizes, a.rank)};
}

static bool same_sizes(const Size *a, const Size *b, int count)
{
    for (int i = 0; a && i < count; i++)
        if (!b || a[i].dim != b[i].dim)
            return false;
    return true;
}

static bool same_reals(const Real *a, const Real *b, int count)
{
    for (int i = 0; a && i < count; i++)
        if (!b || a[i].kind != b[i].kind || a[i].number != b[i].number ||
            (a[i].kind == REAL_RATIO &&
             (a[i].numerator.dim != b[i].numerator.dim || a[i].denominator != b[i].denominator)))
            return false;
    return true;
}

static bool same_elements(const Fact *a, const Fact *b)
{
    if (a->data && a->data == b->data)
        return true;
    if ((a->integers || a->reals) && a->value_count != b->value_count)
        return false;
    return !a->data && a->columns == b->columns && same_sizes(a->integers, b->integers, a->value_count) &&
           same_reals(a->reals, b->reals, a->value_count) && same_sizes(a->extremes, b->extremes, 2);
}

static bool holds_nothing(const Fact *fact)
{
    const Contents *contents = fact->contents;
    return fact->kind == TYPE_SEQUENCE ? size_is(contents->length, 0) : contents->presence == PRESENCE_EMPTY;
}

static const Contents *join_contents(Op *op, const Fact *a, const Fact *b, bool *changed)
{
    const Contents *p = a->contents, *q = b->contents;
    Contents joined = *p;
    if (!holds_nothing(b))
        joined.item = holds_nothing(a) ? q->item : join_facts(op, p->item, q->item);
    if (!covers(op, p->length, q->length))
        joined.length = unknown_size(op);
    if (p->items != q->items)
        joined.items = NULL;
    if (p->cut != q->cut)
        joined.cut = NULL;
    if (p->presence != q->presence)
        joined.presence = PRESENCE_UNKNOWN;
    *changed |= joined.item != p->item || joined.length.dim != p->length.dim || joined.items != p->items ||
                joined.presence != p->presence || joined.cut != p->cut;
    return COPY_ARRAY(op_arena(op), Contents, &joined, 1);
}

const Fact *join_facts(Op *op, const Fact *a, const Fact *b)
{
    if (a == b || a->kind == TYPE_UNKNOWN)
        return a;
    if (!a->contents != !b->contents || (a->contents && a->kind != b->kind))
        return &UNKNOWN_FACT;
    /* A valid graph gives both the same type, so one that is not known is the other's. */
    Fact joined = *a;
    joined.element = a->element ? a->element : b->element;
    bool changed = joined.element != a->element;
    joined.shape = join_shape(op, a->shape, b->shape, &changed);
    if (a->contents)
        joined.contents = join_contents(op, a, b, &changed);
    if (changed || !same_elements(a, b)) {
        changed |= a->data || a->integers || a->reals || a->extremes || a->columns;
        joined = (Fact){joined.kind, joined.element, joined.shape, .contents = joined.contents};
    }
    return changed ? COPY_ARRAY(op_arena(op), Fact, &joined, 1) : a;
}
