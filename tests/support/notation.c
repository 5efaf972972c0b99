/* The notation's statements and calls. */
#include "tests/support/notation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/notation_parser.h"

enum { DEFAULT_IR = 10, DEFAULT_OPSET = 21, DEFAULT_ML_OPSET = 3 };

/* How often the stem has been asked for before. */
static int count_stem(Parser *parser, const char *stem)
{
    MapEntry *entry = map_entry(&parser->counts, stem, strlen(stem));
    entry->value = entry->value == MAP_ABSENT ? 0 : entry->value + 1;
    return entry->value;
}

static Word fresh_name(Parser *parser, const char *stem)
{
    return word_of(parser, arena_format(parser->arena, "%s%d", stem, count_stem(parser, stem)));
}

static Onnx__ValueInfoProto *make_record(Parser *parser, Word name, Onnx__TypeProto *type)
{
    Onnx__ValueInfoProto *record = MESSAGE(parser, value_info_proto);
    SET(record, name, name);
    record->type = type;
    return record;
}

static void add_constant(Parser *parser, Word name, Constant constant)
{
    if (parser->function) {
        Onnx__NodeProto *node = MESSAGE(parser, node_proto);
        SET(node, op_type, word_of(parser, "Constant"));
        APPEND(parser, node, output, name);
        APPEND(parser, node, attribute, constant_attribute(parser, constant));
        APPEND(parser, parser->graph, node, node);
    } else if (constant.dense) {
        SET(constant.dense, name, name);
        APPEND(parser, parser->graph, initializer, constant.dense);
    } else {
        SET(constant.sparse->values, name, name);
        APPEND(parser, parser->graph, sparse_initializer, constant.sparse);
    }
}

/* Whether a name follows, and after it one of these characters. */
static bool at_name_before(Parser *parser, const char *characters)
{
    const char *start = parser->at;
    if (!scan_at_name(parser))
        return false;
    scan_name(parser);
    bool found = scan_peek(parser) && strchr(characters, scan_peek(parser));
    parser->at = start;
    return found;
}

static Word scan_name_or_gap(Parser *parser)
{
    bool quoted = scan_peek(parser) == '"';
    Word name = scan_name(parser);
    return !quoted && strcmp(word_string(name), "_") == 0 ? word_of(parser, "") : name;
}

/* operator = [domain "."] name [":" overload] */
static Onnx__NodeProto *parse_operator(Parser *parser)
{
    Onnx__NodeProto *node = MESSAGE(parser, node_proto);
    Word name = scan_name(parser);
    const char *whole = word_string(name), *dot = strrchr(whole, '.');
    SET(node, op_type, dot ? word_of(parser, dot + 1) : name);
    if (dot) {
        SET(node, domain, word_of(parser, arena_substring(parser->arena, whole, dot - whole)));
        if (strcmp(word_string(node->domain), "ai.onnx") != 0)
            map_put(&parser->domains, word_string(node->domain), 0);
    }
    if (scan_accept(parser, ":"))
        SET(node, overload, scan_name(parser));
    return node;
}

static Onnx__NodeProto *parse_call(Parser *parser, const char *stem);

static Word parse_operand(Parser *parser)
{
    Word name;
    if (at_constant(parser)) {
        name = fresh_name(parser, "c");
        add_constant(parser, name, parse_constant(parser));
    } else if (at_type(parser)) {
        name = fresh_name(parser, "in");
        APPEND(parser, parser->model->graph, input, make_record(parser, name, parse_type(parser)));
    } else {
        name = at_name_before(parser, "(@:") ? parse_call(parser, "t")->output[0] : scan_name_or_gap(parser);
    }
    return name;
}

static void name_by_module(Parser *parser, Onnx__NodeProto *node)
{
    const char *stem = arena_format(parser->arena, "%s/%s", parser->module, word_string(node->op_type));
    int earlier = count_stem(parser, stem);
    SET(node, name, word_of(parser, earlier ? arena_format(parser->arena, "%s_%d", stem, earlier) : stem));
}

/* call = operator ["@" name] "(" operands and attributes ")" ["->" count]. With no stem, no outputs. */
static Onnx__NodeProto *parse_call(Parser *parser, const char *stem)
{
    Onnx__NodeProto *node = parse_operator(parser);
    if (scan_accept(parser, "@"))
        SET(node, name, scan_name(parser));
    for (int i = 0; scan_list(parser, "()", i); i++) {
        if (at_name_before(parser, "=")) {
            Word name = scan_name(parser);
            scan_expect(parser, "=");
            APPEND(parser, node, attribute, parse_attribute(parser, name));
        } else {
            APPEND(parser, node, input, parse_operand(parser));
        }
    }
    if (parser->module && !node->has_name)
        name_by_module(parser, node);
    if (parser->namespace) {
        Onnx__StringStringEntryProto *entry = MESSAGE(parser, string_string_entry_proto);
        SET(entry, key, word_of(parser, "namespace"));
        SET(entry, value, word_of(parser, parser->namespace));
        APPEND(parser, node, metadata_props, entry);
    }
    if (parser->module && stem)
        stem = arena_format(parser->arena, "%s_output_", word_string(node->name));
    for (int64_t count = !stem ? 0 : scan_accept(parser, "->") ? scan_integer(parser) : 1; count > 0; count--)
        APPEND(parser, node, output, fresh_name(parser, stem));
    APPEND(parser, parser->graph, node, node);
    return node;
}

/* assignment = name {"," name} "=" (tensor | call) */
static void parse_assignment(Parser *parser)
{
    Onnx__NodeProto names = ONNX__NODE_PROTO__INIT;
    do
        APPEND(parser, &names, output, scan_name_or_gap(parser));
    while (scan_accept(parser, ","));
    scan_expect(parser, "=");
    if (at_constant(parser) || at_type(parser)) {
        add_constant(parser, names.output[0], parse_constant(parser));
        return;
    }
    Onnx__NodeProto *node = parse_call(parser, NULL);
    node->output = names.output;
    node->n_output = names.n_output;
}

static void parse_records(Parser *parser, Onnx__ValueInfoProto ***records, size_t *count)
{
    do {
        Word name = scan_name(parser);
        *records = notation_grow(parser, *records, *count, sizeof **records);
        (*records)[(*count)++] = make_record(parser, name, at_type(parser) ? parse_type(parser) : NULL);
    } while (scan_accept(parser, ","));
}

static Onnx__OperatorSetIdProto *make_opset(Parser *parser, const char *domain, int64_t version)
{
    Onnx__OperatorSetIdProto *opset = MESSAGE(parser, operator_set_id_proto);
    SET(opset, domain, word_of(parser, domain));
    SET(opset, version, version);
    return opset;
}

static void parse_opsets(Parser *parser)
{
    do {
        Number number;
        const char *domain = "";
        if (!scan_number(parser, &number)) {
            domain = word_string(scan_name(parser));
            number.integer = scan_integer(parser);
        }
        if (parser->function)
            APPEND(parser, parser->function, opset_import, make_opset(parser, domain, number.integer));
        else
            APPEND(parser, parser->model, opset_import, make_opset(parser, domain, number.integer));
    } while (scan_accept(parser, ","));
}

static void parse_parameter(Parser *parser, Onnx__FunctionProto *function)
{
    Word name = scan_name(parser);
    if (!scan_accept(parser, "="))
        APPEND(parser, function, input, name);
    else if (strchr(",)", scan_peek(parser)))
        APPEND(parser, function, attribute, name);
    else
        APPEND(parser, function, attribute_proto, parse_attribute(parser, name));
}

/* function = operator "(" parameters ")" "->" "(" names ")" block */
static void parse_function(Parser *parser)
{
    const Onnx__NodeProto *head = parse_operator(parser);
    Onnx__FunctionProto *function = parser->function = MESSAGE(parser, function_proto);
    SET(function, name, head->op_type);
    SET(function, domain, head->domain);
    function->has_overload = head->has_overload;
    function->overload = head->overload;
    for (int i = 0; scan_list(parser, "()", i); i++)
        parse_parameter(parser, function);
    scan_expect(parser, "->");
    for (int i = 0; scan_list(parser, "()", i); i++)
        APPEND(parser, function, output, scan_name(parser));
    const Onnx__GraphProto *body = parse_block(parser, function->name);
    function->node = body->node;
    function->n_node = body->n_node;
    function->value_info = body->value_info;
    function->n_value_info = body->n_value_info;
    APPEND(parser, parser->model, functions, function);
    parser->function = NULL;
}

static bool parse_setting(Parser *parser)
{
    Onnx__ModelProto *model = parser->model;
    if (scan_keyword(parser, "ir")) {
        model->ir_version = scan_integer(parser);
    } else if (scan_keyword(parser, "opset")) {
        parse_opsets(parser);
    } else if (scan_keyword(parser, "producer")) {
        SET(model, producer_name, scan_name(parser));
        if (scan_at_name(parser))
            SET(model, producer_version, scan_name(parser));
    } else if (scan_keyword(parser, "metadata")) {
        Onnx__StringStringEntryProto *entry = MESSAGE(parser, string_string_entry_proto);
        SET(entry, key, scan_name(parser));
        SET(entry, value, scan_name(parser));
        APPEND(parser, model, metadata_props, entry);
    } else if (scan_keyword(parser, "graph")) {
        parser->graph->name = scan_name(parser);
    } else if (scan_keyword(parser, "namespace")) {
        parser->namespace = word_string(scan_name(parser));
    } else if (scan_keyword(parser, "module")) {
        parser->module = word_string(scan_name(parser));
    } else {
        return false;
    }
    return true;
}

static void parse_statement(Parser *parser)
{
    Onnx__GraphProto *graph = parser->graph;
    if (parse_setting(parser))
        return;
    if (scan_keyword(parser, "input"))
        parse_records(parser, &graph->input, &graph->n_input);
    else if (scan_keyword(parser, "output"))
        parse_records(parser, &graph->output, &graph->n_output);
    else if (scan_keyword(parser, "value"))
        parse_records(parser, &graph->value_info, &graph->n_value_info);
    else if (scan_keyword(parser, "function"))
        parse_function(parser);
    else if (at_name_before(parser, "=,"))
        parse_assignment(parser);
    else
        parse_call(parser, "out");
}

static void parse_statements(Parser *parser, char end)
{
    while (scan_peek(parser) != end) {
        if (scan_accept(parser, ";") || scan_accept(parser, "\n"))
            continue;
        parse_statement(parser);
        if (scan_peek(parser) != end && scan_peek(parser) != ';' && scan_peek(parser) != '\n')
            scan_fail(parser, "the end of the statement");
    }
    Onnx__GraphProto *graph = parser->graph;
    const Onnx__NodeProto *last = graph->n_node && !graph->n_output ? graph->node[graph->n_node - 1] : NULL;
    for (size_t i = 0; last && i < last->n_output; i++)
        if (last->output[i].len)
            APPEND(parser, graph, output, make_record(parser, last->output[i], NULL));
}

Onnx__GraphProto *parse_block(Parser *parser, Word name)
{
    Onnx__GraphProto *outer = parser->graph, *graph = parser->graph = MESSAGE(parser, graph_proto);
    int brackets = parser->brackets;
    SET(graph, name, name);
    scan_expect(parser, "{");
    parser->brackets = 0;
    parse_statements(parser, '}');
    scan_expect(parser, "}");
    parser->brackets = brackets;
    parser->graph = outer;
    return graph;
}

static bool imports(const Onnx__ModelProto *model, const char *domain)
{
    for (size_t i = 0; i < model->n_opset_import; i++) {
        const char *imported = word_string(model->opset_import[i]->domain);
        if (strcmp(strcmp(imported, "ai.onnx") ? imported : "", domain) == 0)
            return true;
    }
    return false;
}

static void complete_opsets(Parser *parser)
{
    Onnx__ModelProto *model = parser->model;
    for (int i = 0; i < parser->domains.entries.count; i++) {
        const char *domain = parser->domains.entries.items[i].key;
        int version = !domain[0] ? DEFAULT_OPSET : strcmp(domain, "ai.onnx.ml") == 0 ? DEFAULT_ML_OPSET : 1;
        if (!imports(model, domain))
            APPEND(parser, model, opset_import, make_opset(parser, domain, version));
    }
    size_t kept = 0;
    for (size_t i = 0; i < model->n_opset_import; i++)
        if (model->opset_import[i]->version)
            model->opset_import[kept++] = model->opset_import[i];
    model->n_opset_import = kept;
    for (size_t i = 0; i < model->n_functions; i++) {
        if (model->functions[i]->n_opset_import)
            continue;
        model->functions[i]->opset_import = model->opset_import;
        model->functions[i]->n_opset_import = kept;
    }
}

/* The tests' models reach every rule and repair, so `./dev fuzz` asks for them as its seeds. */
static void keep_as_seed(Arena *arena, Bytes bytes)
{
    const char *folder = getenv("ONNXED_SEEDS");
    if (!folder)
        return;
    FILE *file =
        fopen(arena_format(arena, "%s/%016jx", folder, (uintmax_t)hash_bytes(bytes.items, bytes.count)), "w");
    if (file) {
        fwrite(bytes.items, 1, bytes.count, file);
        fclose(file);
    }
}

Bytes notation_compile(Arena *arena, const char *text)
{
    Parser parser = {.arena = arena_child(arena), .text = text, .at = text};
    parser.counts.arena = parser.domains.arena = parser.arena;
    map_put(&parser.domains, "", 0);
    Onnx__ModelProto *model = parser.model = MESSAGE(&parser, model_proto);
    model->ir_version = DEFAULT_IR;
    model->graph = parser.graph = MESSAGE(&parser, graph_proto);
    SET(model->graph, name, word_of(&parser, "main"));
    parse_statements(&parser, '\0');
    complete_opsets(&parser);
    model->has_ir_version = model->ir_version != 0;

    Bytes bytes = {.count = onnx__model_proto__get_packed_size(model)};
    bytes.items = NEW_ARRAY(arena, uint8_t, bytes.count);
    onnx__model_proto__pack(model, bytes.items);
    keep_as_seed(parser.arena, bytes);
    arena_destroy(parser.arena);
    return bytes;
}
