/* The notation's attribute values. */
#include <string.h>

#include "tests/support/notation_parser.h"

static AttributeKind parse_kind(Parser *parser)
{
    static const char *const names[] = {
        "",        "float",   "int",    "string",        "tensor",         "graph", "floats", "ints",
        "strings", "tensors", "graphs", "sparse_tensor", "sparse_tensors", "type",  "types",
    };
    const char *name = word_string(scan_name(parser));
    for (int i = 1; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    scan_fail(parser, "the kind of an attribute");
}

static void set_constant(Onnx__AttributeProto *attribute, Constant constant)
{
    attribute->t = constant.dense;
    attribute->sparse_tensor = constant.sparse;
    attribute->type = constant.dense ? ATTRIBUTE_TENSOR : ATTRIBUTE_SPARSE_TENSOR;
}

static bool parse_lone_element(Parser *parser, ElementType *element)
{
    const char *start = parser->at;
    if (parse_element(parser, element) && scan_peek(parser) != '[' && scan_peek(parser) != '{')
        return true;
    parser->at = start;
    return false;
}

static void parse_single(Parser *parser, Onnx__AttributeProto *attribute)
{
    Number number;
    ElementType element;
    if (scan_number(parser, &number)) {
        attribute->type = number.is_real ? ATTRIBUTE_FLOAT : ATTRIBUTE_INT;
        attribute->f = number.real;
        attribute->i = number.integer;
    } else if (parse_lone_element(parser, &element)) {
        attribute->type = ATTRIBUTE_INT;
        attribute->i = element;
    } else if (scan_peek(parser) == '{') {
        attribute->type = ATTRIBUTE_GRAPH;
        attribute->g = parse_block(parser, attribute->name);
    } else if (scan_keyword(parser, "type")) {
        attribute->type = ATTRIBUTE_TYPE;
        attribute->tp = parse_type(parser);
    } else if (at_constant(parser) || at_type(parser)) {
        set_constant(attribute, parse_constant(parser));
    } else {
        attribute->type = ATTRIBUTE_STRING;
        SET(attribute, s, scan_name(parser));
    }
    attribute->has_f = attribute->type == ATTRIBUTE_FLOAT;
    attribute->has_i = attribute->type == ATTRIBUTE_INT;
}

/* Numbers go to both lists, until it is known which one stays. */
static void append_item(Parser *parser, Onnx__AttributeProto *list, const Onnx__AttributeProto *item)
{
    if (item->has_f || item->has_i) {
        APPEND(parser, list, floats, item->f);
        APPEND(parser, list, ints, item->i);
        list->type = item->has_f ? ATTRIBUTE_FLOATS : list->type;
    } else if (item->has_s) {
        APPEND(parser, list, strings, item->s);
        list->type = ATTRIBUTE_STRINGS;
    } else if (item->t) {
        APPEND(parser, list, tensors, item->t);
        list->type = ATTRIBUTE_TENSORS;
    } else if (item->sparse_tensor) {
        APPEND(parser, list, sparse_tensors, item->sparse_tensor);
        list->type = ATTRIBUTE_SPARSE_TENSORS;
    } else if (item->g) {
        APPEND(parser, list, graphs, item->g);
        list->type = ATTRIBUTE_GRAPHS;
    } else {
        APPEND(parser, list, type_protos, item->tp);
        list->type = ATTRIBUTE_TYPES;
    }
}

static void parse_list(Parser *parser, Onnx__AttributeProto *attribute)
{
    attribute->type = ATTRIBUTE_INTS;
    for (int i = 0; scan_list(parser, "[]", i); i++) {
        Onnx__AttributeProto item = ONNX__ATTRIBUTE_PROTO__INIT;
        item.name = attribute->name;
        parse_single(parser, &item);
        append_item(parser, attribute, &item);
    }
    if (attribute->type == ATTRIBUTE_FLOATS)
        attribute->n_ints = 0;
    else
        attribute->n_floats = 0;
}

Onnx__AttributeProto *parse_attribute(Parser *parser, Word name)
{
    Onnx__AttributeProto *attribute = MESSAGE(parser, attribute_proto);
    SET(attribute, name, name);
    if (scan_accept(parser, "@")) {
        SET(attribute, ref_attr_name, scan_name(parser));
        attribute->type = scan_accept(parser, ":") ? parse_kind(parser) : ATTRIBUTE_UNKNOWN;
    } else if (scan_peek(parser) == '[') {
        parse_list(parser, attribute);
    } else {
        parse_single(parser, attribute);
    }
    attribute->has_type = attribute->type && parser->model->ir_version != 1;
    return attribute;
}

Onnx__AttributeProto *constant_attribute(Parser *parser, Constant constant)
{
    Onnx__AttributeProto *attribute = MESSAGE(parser, attribute_proto);
    SET(attribute, name, word_of(parser, constant.dense ? "value" : "sparse_value"));
    set_constant(attribute, constant);
    attribute->has_type = true;
    return attribute;
}
