/* Sequences and optionals. */
#include "ops/containers.h"
#include "ops/elements.h"
#include "ops/families.h"
#include "ops/scalar.h"

const Contents *input_sequence(Op *op, int index)
{
    const Fact *fact = input_fact(op, index);
    if (fact->kind != TYPE_SEQUENCE && fact->kind != TYPE_UNKNOWN)
        type_conflict(op, "%s must be a sequence", input_name(op, index));
    return fact->contents ? fact->contents : new_sequence(op, &UNKNOWN_FACT, unknown_size(op))->contents;
}

const Fact *new_container(Op *op, TypeKind kind, Contents contents)
{
    Fact *fact = new_fact(op, ELEMENT_UNKNOWN, UNKNOWN_SHAPE);
    fact->kind = kind;
    fact->contents = COPY_ARRAY(op_arena(op), Contents, &contents, 1);
    return fact;
}

const Fact *new_sequence(Op *op, const Fact *item, Size length)
{
    return new_container(op, TYPE_SEQUENCE, (Contents){.item = item, .length = length});
}

const Fact *sequence_of(Op *op, ElementType element, const Fact *const *items, int count)
{
    const Fact *item = count ? items[0] : new_fact(op, element, UNKNOWN_SHAPE);
    for (int i = 1; i < count; i++)
        item = join_facts(op, item, items[i]);
    return new_container(op, TYPE_SEQUENCE,
                         (Contents){.item = item,
                                    .length = number(op, count),
                                    .items = count <= LIMIT_KNOWN_VALUES ? items : NULL});
}

const Fact *any_item(Op *op, const Contents *sequence)
{
    const Fact *item = sequence->item;
    if (item->contents || item->kind == TYPE_UNKNOWN)
        return item;
    Size *sizes = has_rank(item->shape) ? new_sizes(op, item->shape.rank) : NULL;
    for (int i = 0; i < item->shape.rank; i++)
        sizes[i] = item->shape.sizes[i].dim->hidden ? unknown_size(op) : item->shape.sizes[i];
    return new_fact(op, item->element, (Shape){item->shape.rank, sizes});
}

/* -> no items */
static void sequence_empty(Op *op)
{
    int64_t element = attribute_int(op, "dtype", ELEMENT_FLOAT32);
    set_output_fact(op, 0,
                    sequence_of(op, element > 0 && element < ELEMENT_COUNT ? element : ELEMENT_UNKNOWN,
                                NEW(op_arena(op), const Fact *), 0));
}

/* a, b, ... -> (a, b, ...) */
static void sequence_construct(Op *op)
{
    const Fact **items = NEW_ARRAY(op_arena(op), const Fact *, input_count(op));
    for (int i = 0; i < input_count(op); i++)
        items[i] = input_with_values(op, i);
    set_output_fact(op, 0, sequence_of(op, input_type(op, 0), items, input_count(op)));
}

/* Requires -length <= position < length + spare. Gives it from 0, or -1 if the items are not told apart. */
static int item_position(Op *op, const Contents *sequence, Size position, int spare)
{
    if (!position.dim->hidden) {
        because(op, "the sequence must be long enough for the position");
        if (surely_less(op, position, number(op, 0)))
            require_at_most(op, negated(op, position), sequence->length);
        else
            (spare ? require_at_most : require_less)(op, position, sequence->length);
    }
    if (!sequence->items || !is_number(position) || size_is(position, INT64_MIN))
        return -1;
    return number_of(position) + (number_of(position) < 0 ? number_of(sequence->length) : 0);
}

/* The items with `removed` taken out at a position, and `added`, unless NULL, put in. */
static const Fact *spliced(Op *op, const Contents *sequence, int position, int removed, const Fact *added)
{
    int before = number_of(sequence->length), count = 0;
    const Fact **items = NEW_ARRAY(op_arena(op), const Fact *, before + 1);
    for (int i = 0; i <= before; i++) {
        if (i == position && added)
            items[count++] = added;
        if (i < before && !(i == position && removed))
            items[count++] = sequence->items[i];
    }
    return sequence_of(op, sequence->item->element, items, count);
}

/* (a, ...), x, position -> (a, ..., x, ...); with no position, at the end */
static void sequence_insert(Op *op)
{
    const Contents *sequence = input_sequence(op, 0);
    const Fact *added = input_with_values(op, 1);
    ElementType held = sequence->item->element;
    if (element_name(held) && element_name(added->element) && held != added->element)
        type_conflict(op, "a sequence of %s cannot take %s", element_name(held),
                      element_name(added->element));
    int position = item_position(op, sequence, has_input(op, 2) ? input_scalar(op, 2) : sequence->length, 1);
    const Fact *item = size_is(sequence->length, 0) ? added : join_facts(op, sequence->item, added);
    set_output_fact(op, 0,
                    position >= 0 ? spliced(op, sequence, position, 0, added)
                                  : new_sequence(op, item, plus_number(op, sequence->length, 1)));
}

/* (..., x, ...), position -> (..., ...); with no position, the last */
static void sequence_erase(Op *op)
{
    const Contents *sequence = input_sequence(op, 0);
    int position = item_position(op, sequence, has_input(op, 1) ? input_scalar(op, 1) : number(op, -1), 0);
    set_output_fact(op, 0,
                    position >= 0 ? spliced(op, sequence, position, 1, NULL)
                                  : new_sequence(op, sequence->item, plus_number(op, sequence->length, -1)));
}

/* (..., x, ...), position -> x */
static void sequence_at(Op *op)
{
    const Contents *sequence = input_sequence(op, 0);
    set_output_type(op, 0, sequence->item->element);
    Size index = input_scalar(op, 1);
    int position = item_position(op, sequence, index, 0);
    const Cut *cut = sequence->cut;
    if (position >= 0) {
        set_output_fact(op, 0, sequence->items[position]);
    } else if (cut && is_number(index)) {
        Size before = times(op, cut->part, number_of(index) < 0 ? plus(op, sequence->length, index) : index);
        Size left = minus(op, cut->whole.sizes[cut->axis], before);
        set_output(op, 0, with_axis(op, cut->whole, cut->axis, minimum(op, cut->part, left)));
    } else {
        set_output_fact(op, 0, any_item(op, sequence));
    }
}

/* (...) -> [], holding the number of items */
static void sequence_length(Op *op)
{
    set_output(op, 0, SCALAR);
    set_output_values(op, 0, (Values){1, &input_sequence(op, 0)->length});
}

/* One item for each of these sizes on the axis. */
static const Fact *listed_pieces(Op *op, int at, Values parts, bool keeps_axis)
{
    Shape x = input(op, 0);
    const Fact **items = NEW_ARRAY(op_arena(op), const Fact *, parts.count);
    Values known = x.rank == 1 && has_values(op, 0) ? input_values(op, 0) : (Values){-1, NULL};
    int offset = 0;
    for (int i = 0; i < parts.count; i++) {
        Size part = parts.items[i];
        because(op, "a part cannot be negative");
        require_at_most(op, number(op, 0), part);
        Fact *item = new_fact(op, input_type(op, 0),
                              keeps_axis ? with_axis(op, x, at, part) : without_axis(op, x, at));
        if (is_number(part) && number_of(part) <= known.count - offset) {
            item->integers = known.items + offset;
            item->value_count = number_of(part);
            offset += item->value_count;
        } else {
            known.count = -1;
        }
        items[i] = item;
    }
    return sequence_of(op, input_type(op, 0), items, parts.count);
}

/* Pieces of one size, but for a shorter last. */
static const Fact *even_pieces(Op *op, int at, Size part, bool keeps_axis)
{
    Shape x = input(op, 0);
    because(op, "a part must be at least 1");
    require_at_most(op, number(op, 1), part);
    Size whole = x.sizes[at], length = size_is(part, 1) ? whole : ceil_divide(op, whole, part);
    if (is_number(length) && number_of(length) >= 0 && number_of(length) <= LIMIT_KNOWN_VALUES) {
        Size *parts = NEW_ARRAY(op_arena(op), Size, number_of(length));
        for (int i = 0; i < number_of(length); i++)
            parts[i] = i + 1 < number_of(length) ? part : minus(op, whole, times_number(op, part, i));
        return listed_pieces(op, at, (Values){number_of(length), parts}, keeps_axis);
    }
    bool even = size_is(modulo(op, whole, part), 0);
    Shape piece = keeps_axis ? with_axis(op, x, at, even ? part : unknown_size(op)) : without_axis(op, x, at);
    Contents contents = {.item = new_fact(op, input_type(op, 0), piece), .length = length};
    if (!even)
        contents.cut = COPY_ARRAY(op_arena(op), Cut, (&(Cut){x, at, part}), 1);
    return new_container(op, TYPE_SEQUENCE, contents);
}

/* [..., d, ...], parts -> ([..., p0, ...], [..., p1, ...], ...); one number is the size of each part */
static void split_to_sequence(Op *op)
{
    Shape x = input(op, 0), listing = input_of_rank_between(op, 1, 0, 1);
    set_output_fact(op, 0,
                    new_sequence(op, new_fact(op, input_type(op, 0), UNKNOWN_SHAPE), unknown_size(op)));
    if (!has_rank(x))
        return;
    int at = axis_index(op, attribute_int(op, "axis", 0), x.rank);
    bool keeps_axis = attribute_int(op, "keepdims", 1);
    Values parts = input_values(op, 1);
    if (!has_input(op, 1)) {
        set_output_fact(op, 0, even_pieces(op, at, number(op, 1), keeps_axis));
    } else if (listing.rank == 0) {
        /* Against the standard, the kernel obeys keepdims here too. */
        Size part = input_scalar(op, 1);
        if (!keeps_axis) {
            because(op, "without keepdims each part must be 1");
            require_at_most(op, minimum(op, part, x.sizes[at]), number(op, 1));
        }
        set_output_fact(op, 0, even_pieces(op, at, keeps_axis ? part : number(op, 1), keeps_axis));
    } else if (parts.count >= 0) {
        because(op, "the parts must add up to the axis");
        require_equal(op, x.sizes[at], sum_of(op, parts));
        set_output_fact(op, 0, listed_pieces(op, at, parts, true));
    } else {
        set_output_fact(op, 0,
                        new_sequence(op,
                                     new_fact(op, input_type(op, 0), with_axis(op, x, at, unknown_size(op))),
                                     axis(op, listing, 0)));
    }
}

/* After set_output: lists of sizes, joined end to end. */
static void join_item_values(Op *op, const Contents *sequence, Shape shape)
{
    NewElements y;
    if (!new_elements(op, sequence->item->element, shape, &y))
        return;
    int count = 0;
    for (int i = 0; i < number_of(sequence->length); i++) {
        const Fact *item = sequence->items[i];
        if (!(y.integers ? item->integers != NULL : item->reals != NULL) ||
            count + item->value_count > y.layout.count)
            return;
        for (int j = 0; j < item->value_count; j++)
            copy_element(&y, count++, &(Elements){.integers = item->integers, .reals = item->reals}, j);
    }
    if (count == y.layout.count)
        set_output_elements(op, 0, &y);
}

static Shape join_items(Op *op, const Contents *sequence, int64_t at, bool stacks)
{
    Shape y = UNKNOWN_SHAPE;
    Size total = number(op, 0);
    for (int i = 0; i < number_of(sequence->length); i++) {
        Shape item = stacks ? insert_axis(op, sequence->items[i]->shape, at, number(op, 1))
                            : sequence->items[i]->shape;
        total = plus(op, total, axis(op, item, at));
        because(op, "the items must agree on every axis but the joined one");
        y = require_same_shape(op, y, with_axis(op, item, at, number(op, 1)));
    }
    return with_axis(op, y, at, stacks ? sequence->length : total);
}

/* ([..., a, ...], [..., b, ...], ...) -> [..., a + b + ..., ...]; with new_axis, [..., length, ...] */
static void concat_from_sequence(Op *op)
{
    const Contents *sequence = input_sequence(op, 0);
    set_output_type(op, 0, sequence->item->element);
    int64_t at = required_int(op, "axis");
    bool stacks = attribute_flag(op, "new_axis");
    because(op, "there must be an item to join");
    require_at_most(op, number(op, 1), sequence->length);
    if (sequence->items) {
        Shape y = join_items(op, sequence, at, stacks);
        set_output(op, 0, y);
        if (at == 0 || y.rank == 1)
            join_item_values(op, sequence, y);
        return;
    }
    Shape item = any_item(op, sequence)->shape;
    const Cut *cut = sequence->cut;
    if (stacks)
        set_output(op, 0, insert_axis(op, item, at, sequence->length));
    else if (cut && axis_index(op, at, cut->whole.rank) == cut->axis)
        set_output(op, 0, cut->whole);
    else
        set_output(op, 0, with_axis(op, item, at, times(op, axis(op, item, at), sequence->length)));
}

/* x -> optional x; with no operand, an empty one of the attribute's type */
static void optional(Op *op)
{
    Contents contents = {.item = input_fact(op, 0), .length = number(op, 1), .presence = PRESENCE_FULL};
    if (!has_input(op, 0)) {
        const Attribute *type = required_attribute(op, "type");
        if (type->kind != ATTRIBUTE_TYPE || type->count < 1)
            malformed(op, "its attribute type holds no type");
        contents.item = fact_of_type(op, type->types);
        contents.presence = PRESENCE_EMPTY;
    }
    set_output_fact(op, 0, new_container(op, TYPE_OPTIONAL, contents));
}

/* optional x -> x; anything else is its own element */
static void optional_get_element(Op *op)
{
    const Fact *x = input_fact(op, 0);
    if (x->kind == TYPE_OPTIONAL && x->contents->presence == PRESENCE_EMPTY)
        conflict(op, "%s is empty", input_name(op, 0));
    set_output_fact(op, 0, x->kind == TYPE_OPTIONAL ? x->contents->item : x);
}

/* optional x -> [], holding whether there is one */
static void optional_has_element(Op *op)
{
    const Fact *x = input_fact(op, 0);
    Presence presence = !has_input(op, 0)          ? PRESENCE_EMPTY
                        : x->kind == TYPE_OPTIONAL ? x->contents->presence
                        : x->kind == TYPE_UNKNOWN  ? PRESENCE_UNKNOWN
                                                   : PRESENCE_FULL;
    set_output(op, 0, SCALAR);
    if (presence != PRESENCE_UNKNOWN)
        set_output_values(op, 0, (Values){1, (Size[]){number(op, presence == PRESENCE_FULL)}});
}

static const Meaning PACKING = {"data:s*..."};
static const Meaning PICKING = {"data:s* indices"};
static const Meaning INSERTION = {"data:s* data:s* indices"};
static const Meaning CUTTING = {"data:s* sizes"};

static const Rule RULES[] = {
    {"ConcatFromSequence", 11, "* > _", concat_from_sequence, &PACKING},
    {"Optional", 15, "*? > *", optional, &PACKING},
    {"OptionalGetElement", 15, "* > *", optional_get_element, &PACKING},
    {"OptionalHasElement", 15, "*? > bool", optional_has_element, &PACKING},
    {"SequenceAt", 11, "* index > _", sequence_at, &PICKING},
    {"SequenceConstruct", 11, "T... > *", sequence_construct, &PACKING},
    {"SequenceEmpty", 11, "> *", sequence_empty, &PACKING},
    {"SequenceErase", 11, "* index? > *", sequence_erase, &PICKING},
    {"SequenceInsert", 11, "* _ index? > *", sequence_insert, &INSERTION},
    {"SequenceLength", 11, "* > i64", sequence_length, &PACKING},
    {"SplitToSequence", 11, "_ index? > *", split_to_sequence, &CUTTING},
};

RULE_FAMILY(SEQUENCE_RULES, "", "Sequences and optionals", RULES);
