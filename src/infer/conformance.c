/*
 * A node against its schema (schema/schema.h): its attributes, its operands and their types. Whether the
 * operator exists at all is said once for all its nodes, in standard.c.
 */
#include <string.h>

#include "infer/internal.h"

/* Where the schema lacks an attribute, what the operator's other versions did with it. */
static const char *history_of(Op *op, const Schema *schema, const char *name)
{
    Arena *scratch = op_scratch(op);
    const Schema *after = schema;
    for (const Schema *old = schema_earlier(scratch, schema); old; old = schema_earlier(scratch, old)) {
        if (schema_attribute(old, name))
            return arena_format(scratch, "it %s at opset %d",
                                schema_input_named(after, name) >= 0 ? "became an operand" : "was dropped",
                                after->since);
        after = old;
    }
    for (const Schema *next = schema_later(scratch, schema); next; next = schema_later(scratch, next))
        if (schema_attribute(next, name))
            return arena_format(scratch, "it came with opset %d", next->since);
    return "no version of the operator has it";
}

/* For a fault that leaves the node's shapes as clear as they were, so that its rule still runs. */
static void report_and_go_on(Op *op, Severity severity, FindingCode code, const char *reason)
{
    engine_report(op->engine, severity, code, op->id, NO_ID, "%s %s: %s", op_type(op),
                  view_node_label(op->engine->view, op->id), reason);
}

void irregular(Op *op, const char *reason)
{
    report_and_go_on(op, SEVERITY_WARNING, FINDING_IRREGULAR_GRAPH, reason);
}

static void report_unknown_attribute(Op *op, const Schema *schema, const char *name)
{
    /* ONNX Runtime adds to its own operators from release to release, under the same opset. */
    if (!schema->standard) {
        report_and_go_on(op, SEVERITY_WARNING, FINDING_UNCHECKED,
                         arena_format(op_scratch(op),
                                      "the attribute %s is not known; only a newer ONNX Runtime may take it",
                                      name));
        return;
    }
    const char *reason = arena_format(op_scratch(op), "at opset %d it has no attribute %s: %s", op->opset,
                                      name, history_of(op, schema, name));
    if (schema_input_named(schema, name) >= 0)
        malformed(op, "%s", reason);
    report_and_go_on(op, SEVERITY_ERROR, FINDING_MALFORMED_GRAPH, reason);
}

static void check_value(Op *op, const FormalAttribute *formal, const Attribute *given)
{
    if (given->kind != formal->kind && given->kind != ATTRIBUTE_UNKNOWN)
        malformed(op, "the attribute %s must be %s, but is %s", formal->name,
                  attribute_kind_title(formal->kind), attribute_kind_title(given->kind));
    /* ONNX Runtime reads an empty word as the default. */
    const char *word = formal->words && given->strings && given->count == 1 ? given->strings[0] : "";
    if (*word && !attribute_allows_word(formal, word))
        malformed(op, "the attribute %s is \"%s\", but must be one of %s", formal->name, word, formal->words);
}

static void check_attributes(Op *op, const Schema *schema)
{
    for (int i = 0; i < op->node->attribute_count; i++) {
        const Attribute *own = &op->node->attributes[i];
        const Attribute *given = own->reference ? attribute(op, own->name) : own;
        const FormalAttribute *formal = schema_attribute(schema, own->name);
        if (given && formal)
            check_value(op, formal, given);
        else if (given && schema_refuses_attribute(schema, own->name))
            report_unknown_attribute(op, schema, own->name);
    }
}

static void check_operand_count(Op *op, const Schema *schema)
{
    int extra = schema->inputs.count;
    if (input_count(op) <= extra || formal_at(&schema->inputs, extra))
        return;
    const Schema *later = schema;
    while (later && !formal_at(&later->inputs, extra))
        later = schema_later(op_scratch(op), later);
    malformed(op, "it has %d operands, but takes at most %d at opset %d%s", input_count(op), extra, op->opset,
              later ? arena_format(op_scratch(op), ": %s is an operand only from opset %d on",
                                   formal_at(&later->inputs, extra)->name, later->since)
                    : "");
}

static void check_required(Op *op, const Schema *schema)
{
    for (int i = 0; i < schema->attributes.count; i++)
        if (schema->attributes.items[i].required)
            required_attribute(op, schema->attributes.items[i].name);
    for (int i = 0; i < schema->inputs.count; i++) {
        const Formal *formal = &schema->inputs.items[i];
        if (!formal->optional && !formal->repeats && !has_input(op, i))
            malformed(op, "operand %d is missing: at opset %d it needs %s", i, op->opset, formal->name);
    }
}

static inline bool fits(const Schema *schema, const Formal *formal, const Fact *fact)
{
    return !formal || types_allow(schema->types.items[formal->variable], fact->kind, fact->element);
}

static _Noreturn void report_type(Op *op, const Schema *schema, const Formal *formal, const char *name,
                                  const Fact *fact)
{
    const char *type = fact->kind == TYPE_TENSOR
                           ? element_name(fact->element)
                           : types_text(op_scratch(op), (Types){.containers = 1U << fact->kind});
    type_conflict(op, "%s is %s, but at opset %d it must be %s", name, type, op->opset,
                  types_text(op_scratch(op), schema->types.items[formal->variable]));
}

static bool all_operands_fit(const Op *op, const Schema *schema)
{
    for (int i = 0; i < input_count(op); i++)
        if (!fits(schema, formal_at(&schema->inputs, i), input_fact(op, i)))
            return false;
    return true;
}

static void check_input_types(Op *op, const Schema *schema)
{
    uint32_t bound = 0; /* The variables that have an operand so far, as bits. */
    int first[MOST_TYPE_VARIABLES];
    ElementType elements[MOST_TYPE_VARIABLES];
    for (int i = 0; i < op->node->input_count; i++) {
        const Formal *formal = formal_at(&schema->inputs, i);
        const Fact *fact = engine_operand(op->engine, op->node->inputs[i]);
        if (!fits(schema, formal, fact))
            report_type(op, schema, formal, input_name(op, i), fact);
        if (!formal || formal->mixed || fact->kind != TYPE_TENSOR || fact->element <= ELEMENT_UNKNOWN ||
            fact->element >= ELEMENT_COUNT)
            continue;
        if (!(bound >> formal->variable & 1U)) {
            bound |= 1U << formal->variable;
            first[formal->variable] = i;
            elements[formal->variable] = fact->element;
        } else if (elements[formal->variable] != fact->element) {
            require_equal_types(op, first[formal->variable], i);
        }
    }
}

bool conformance_check_inputs(Op *op, const Binding *binding)
{
    const Schema *schema = binding->schema;
    if (!schema)
        return true;
    if (!output_count(op) && schema->outputs.count && !schema->outputs.items[0].optional)
        malformed(op, "it has no output");
    if (binding->is_too_new)
        return all_operands_fit(op, schema);
    if (schema_exists_at(schema, op->opset)) {
        check_attributes(op, schema);
        if (schema->standard) {
            check_operand_count(op, schema);
            check_required(op, schema);
        }
    }
    check_input_types(op, schema);
    return true;
}

void conformance_check_outputs(Op *op, const Binding *binding)
{
    const Schema *schema = binding->schema;
    if (!schema || binding->is_too_new || !schema_exists_at(schema, op->opset))
        return;
    for (int i = 0; i < op->node->output_count; i++) {
        const Formal *formal = formal_at(&schema->outputs, i);
        if (op->node->outputs[i] == NO_ID)
            continue;
        if (!formal && schema->standard)
            malformed(op, "it has %d outputs, but makes at most %d at opset %d", output_count(op),
                      schema->outputs.count, op->opset);
        /* ONNX Runtime makes an initializer of a Constant, whatever its type; old exporters rely on that. */
        if (!fits(schema, formal, &op->outputs[i]) && !node_is(op->node, "Constant"))
            report_type(op, schema, formal, view_tensor(op->engine->view, op->node->outputs[i])->name,
                        &op->outputs[i]);
    }
}
