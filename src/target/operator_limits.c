/* Nodes against the limits that a profile puts on their operands, outputs and attributes. */
#include "target/operator_limits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "file/data.h"
#include "infer/rule.h"

/* Enough for the zero points of any layer's channels. A larger constant is not read. */
enum { MOST_VALUES_READ = 1 << 16 };

static const Breach NO_BREACH = {NO_LIMIT};

/* ---- Values ---- */

/* Floats are compared as an attribute holds them, so that 0.1 in a profile matches. */
static bool spells_number(const char *text, double number, bool is_float32)
{
    char *end = NULL;
    double spelt = is_float32 ? strtof(text, &end) : strtod(text, &end);

    return end != text && !*end && spelt == number;
}

static bool allows_number(const PartTests *tests, double number, bool is_float32)
{
    bool is_listed = !tests->values.count;
    double least = tests->range.low, most = tests->range.high;

    for (int i = 0; i < tests->values.count; i++)
        is_listed |= spells_number(tests->values.items[i], number, is_float32);
    return is_listed && (!tests->has_range || (number >= least && number <= most));
}

static bool allows_word(const PartTests *tests, const char *word)
{
    for (int i = 0; i < tests->values.count; i++)
        if (strcmp(tests->values.items[i], word) == 0)
            return true;
    return !tests->values.count;
}

/* "nearest or linear there", "at most 3840 there" */
static const char *wanted_values(Arena *arena, const PartTests *tests)
{
    Text text = {.arena = arena};

    for (int i = 0; i < tests->values.count; i++)
        text_format(&text, "%s%s",
                    !i                             ? ""
                    : i == tests->values.count - 1 ? " or "
                                                   : ", ",
                    tests->values.items[i]);
    if (tests->range.low != INT64_MIN)
        text_format(&text, "%sat least %" PRId64, text.count ? " and " : "", tests->range.low);
    if (tests->range.high != INT64_MAX)
        text_format(&text, "%sat most %" PRId64, text.count ? " and " : "", tests->range.high);
    text_append(&text, " there");
    return text_string(&text);
}

/* Its `has` is only what follows the part's title. */
static Breach test_count(Arena *arena, const PartTests *tests, int64_t count)
{
    if (!tests->most_values || count <= tests->most_values)
        return NO_BREACH;
    return (Breach){.has = arena_format(arena, " with %" PRId64 " values", count),
                    arena_format(arena, "at most %" PRId64 " there", tests->most_values)};
}

/* ---- Attributes ---- */

/* The first of its values that the tests refuse, as text; or NULL. */
static const char *refused_item(Arena *arena, const PartTests *tests, const Attribute *attribute)
{
    for (int i = 0; i < attribute->count; i++) {
        if (attribute->strings && !allows_word(tests, attribute->strings[i]))
            return attribute->strings[i];
        if (attribute->ints && !allows_number(tests, attribute->ints[i], false))
            return arena_format(arena, "%" PRId64, attribute->ints[i]);
        if (attribute->floats && !allows_number(tests, attribute->floats[i], true))
            return arena_format(arena, "%g", attribute->floats[i]);
    }
    return NULL;
}

static Breach check_attribute(Arena *arena, const OperatorLimit *limit, const Site *site)
{
    const char *name = limit->part.name;
    const Attribute *attribute = site_attribute(site, name);

    if (!attribute)
        return NO_BREACH;
    if (limit->tests->absent)
        return (Breach){.has = arena_format(arena, "the attribute %s", name), "a node without it"};
    Breach too_many = test_count(arena, limit->tests, attribute->count);
    if (too_many.has)
        return (Breach){.has = arena_format(arena, "the attribute %s%s", name, too_many.has),
                        too_many.wanted};
    const char *item = refused_item(arena, limit->tests, attribute);
    if (!item)
        return NO_BREACH;
    return (Breach){.has = attribute->count > 1 ? arena_format(arena, "%s among its %s", item, name)
                                                : arena_format(arena, "%s = %s", name, item),
                    wanted_values(arena, limit->tests)};
}

/* ---- Operands and outputs ---- */

typedef struct {
    TensorId tensor;  /* NO_ID if the node, or its version of the operator, has none such. */
    const char *name; /* The schema's; or NULL. */
    int index;
} Slot;

static Slot find_slot(const Site *site, Part part)
{
    const Node *node = site->node;
    const Schema *schema = binding_of(site->analysis->bindings, site->analysis->view, node)->schema;
    bool is_output = part.kind == PART_OUTPUT;

    for (int i = 0; i < (is_output ? node->output_count : node->input_count); i++) {
        const Formal *formal = schema ? formal_at(is_output ? &schema->outputs : &schema->inputs, i) : NULL;
        if (part.name ? formal && strcmp(formal->name, part.name) == 0 : part.index == i)
            return (Slot){(is_output ? node->outputs : node->inputs)[i],
                          formal && !formal->repeats ? formal->name : NULL, i};
    }
    return (Slot){NO_ID};
}

static bool has_known_values(const Fact *fact)
{
    for (int i = 0; fact->integers && i < fact->value_count; i++)
        if (!dim_is_constant(fact->integers[i].dim))
            return false;
    return fact->integers || fact->data;
}

/*
 * A provider that falls back is given what ONNX Runtime has folded. Any other consumer may work out as much
 * as inference does, such as the 8 in the shape [N, 8].
 */
static bool may_be_constant(Audit *audit, const Demand *demand, const Site *site, TensorId tensor)
{
    const View *view = site->analysis->view;
    const Fact *fact = analysis_fact(site->analysis, NULL, tensor);
    /* The folding does not follow a caller's constants into a function. */
    bool is_in_function = view_scope(view, site->node->scope)->root != MAIN_SCOPE;

    return audit_folded(audit)[tensor] || is_in_function || fact == &UNKNOWN_FACT || fact->after_error ||
           (!demand->falls_back && has_known_values(fact));
}

static bool has_dynamic_dim(Shape shape)
{
    for (int axis = 0; axis < shape.rank; axis++)
        if (!dim_is_constant(shape.sizes[axis].dim))
            return true;
    return false;
}

/* Whether a known element is refused; if so, `refused` is the first. */
static bool find_refused_element(Audit *audit, const PartTests *tests, const Fact *fact, double *refused)
{
    if (!tests->values.count && !tests->has_range)
        return false;
    for (int i = 0; fact->integers && i < fact->value_count; i++) {
        const Dim *dim = fact->integers[i].dim;
        *refused = dim_is_constant(dim) ? dim->constant : 0;
        if (dim_is_constant(dim) && !allows_number(tests, *refused, false))
            return true;
    }
    if (fact->integers || !fact->data || fact->data->count <= 0 || fact->data->count > MOST_VALUES_READ)
        return false;
    Arena *scratch = arena_child(audit->scratch);
    const double *elements = data_reals(scratch, audit->analysis->view->model, fact->data);
    bool found = false;
    for (int64_t i = 0; elements && !found && i < fact->data->count; i++) {
        *refused = elements[i];
        found = !allows_number(tests, *refused, false);
    }
    arena_destroy(scratch);
    return found;
}

/* "the operand W", or "operand 2" where it has no name of its own. */
static const char *slot_title(Arena *arena, PartKind kind, Slot slot)
{
    const char *word = kind == PART_OUTPUT ? "output" : "operand";

    return slot.name ? arena_format(arena, "the %s %s", word, slot.name)
                     : arena_format(arena, "%s %d", word, slot.index);
}

/* Its `has` is only what follows the tensor's title. */
static Breach test_tensor(Audit *audit, const Demand *demand, const PartTests *tests, const Site *site,
                          TensorId tensor)
{
    Arena *arena = audit->scratch;
    const Fact *fact = analysis_fact(site->analysis, NULL, tensor);
    double refused = 0;

    if (tests->absent)
        return (Breach){.has = "", "a node without it"};
    if (tests->types.numbers.count && element_name(fact->element) &&
        !demand_allows_type(&tests->types, fact->element))
        return (Breach){.has = arena_format(arena, " of type %s", element_name(fact->element)),
                        demand_need(arena, &tests->types)};
    if (tests->ranks.numbers.count && !demand_allows_rank(&tests->ranks, fact->shape.rank))
        return (Breach){.has = arena_format(arena, " of rank %d", fact->shape.rank),
                        demand_need(arena, &tests->ranks)};
    if (tests->fixed && !fact->after_error && has_dynamic_dim(fact->shape))
        return (Breach){.has = " with a dynamic dim", "fixed sizes there"};
    if (tests->constant && !may_be_constant(audit, demand, site, tensor))
        return (Breach){.has = " known only at run time", "a constant there"};
    if (find_refused_element(audit, tests, fact, &refused))
        return (Breach){.has = arena_format(arena, " with the value %.15g", refused),
                        wanted_values(arena, tests)};
    return test_count(arena, tests, shape_fixed_count(fact->shape));
}

static Breach check_tensor(Audit *audit, const Demand *demand, const OperatorLimit *limit, const Site *site)
{
    Slot slot = find_slot(site, limit->part);
    Breach breach =
        slot.tensor == NO_ID ? NO_BREACH : test_tensor(audit, demand, limit->tests, site, slot.tensor);

    if (breach.has)
        breach.has = arena_format(audit->scratch, "%s%s", slot_title(audit->scratch, limit->part.kind, slot),
                                  breach.has);
    return breach;
}

/* ---- Nodes ---- */

static bool works_on_constants_and_sizes(Audit *audit, const Site *site)
{
    TensorId result = site_result(site, 0);

    return result != NO_ID &&
           (audit_folded(audit)[result] || analysis_fact(site->analysis, NULL, result)->integers);
}

Breach find_breach(Audit *audit, const Demand *demand, const Site *site)
{
    const Node *node = site->node;

    for (int i = 0; i < demand->limits.count; i++) {
        const OperatorLimit *limit = &demand->limits.items[i];
        if (strcmp(limit->op_type, node->op_type) != 0 || strcmp(limit->domain, node->domain) != 0)
            continue;
        Breach breach = limit->part.kind == PART_ATTRIBUTE ? check_attribute(audit->scratch, limit, site)
                                                           : check_tensor(audit, demand, limit, site);
        if (breach.has && !(limit->tests->unless_folded && works_on_constants_and_sizes(audit, site)))
            return (Breach){i, breach.has, breach.wanted};
    }
    return NO_BREACH;
}

void audit_operator_limits(Audit *audit, const Demand *demand)
{
    typedef struct {
        Breach breach;
        NodeId node;
    } First;
    VECTOR(First) firsts = {0};
    int *counts = NEW_ARRAY(audit->scratch, int, demand->limits.count);

    for (NodeId id = 0; id < audit->analysis->view->nodes.count; id++) {
        if (!audit_counts_node(audit, id))
            continue;
        Site site = site_at(audit->analysis, NULL, id);
        Breach breach = find_breach(audit, demand, &site);
        if (breach.limit != NO_LIMIT && !counts[breach.limit]++)
            PUSH(audit->scratch, firsts, (First){breach, id});
    }
    for (int i = 0; i < firsts.count; i++) {
        Breach breach = firsts.items[i].breach;
        audit_report_nodes(audit, demand, firsts.items[i].node, counts[breach.limit],
                           arena_format(audit->scratch, "has %s", breach.has), breach.wanted);
    }
}
