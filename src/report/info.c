/* What a model is. Counts cover subgraphs and functions, each once however often it runs. */
#include "report/info.h"

#include <stdlib.h>
#include <string.h>

#include "report/findings.h"
#include "report/shapes.h"
#include "target/target.h"

enum { LINE_WIDTH = 78, LONGEST_VALUE = 48, METADATA_SHOWN = 5 };

typedef struct {
    const char *name;
    int count;
} OperatorCount;

typedef struct {
    int nodes, subgraphs, functions;
    int64_t parameters, parameter_bytes;
    VECTOR(OperatorCount) operators; /* The commonest first. */
    VECTOR(const char *) data_files;
    Map seen_files;
} Totals;

static int64_t capped_sum(int64_t a, int64_t b)
{
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

/* Constants of int64 or bool are shapes, indices and masks, which nobody trains. */
static void count_data(Arena *arena, Totals *totals, const Data *data)
{
    if (data->place == DATA_EXTERNAL && data->location &&
        map_get(&totals->seen_files, data->location) == MAP_ABSENT) {
        map_put(&totals->seen_files, data->location, 0);
        PUSH(arena, totals->data_files, data->location);
    }
    int bits = element_bits(data->element);
    if (data->count <= 0 || !bits || data->element == ELEMENT_INT64 || data->element == ELEMENT_BOOL)
        return;
    totals->parameters = capped_sum(totals->parameters, data->count);
    int64_t bytes = data->count > (INT64_MAX - 7) / bits ? INT64_MAX : (data->count * bits + 7) / 8;
    totals->parameter_bytes = capped_sum(totals->parameter_bytes, bytes);
}

static int compare_counts(const void *left, const void *right)
{
    const OperatorCount *a = left, *b = right;
    return a->count != b->count ? b->count - a->count : strcmp(a->name, b->name);
}

static void count_nodes(Arena *arena, const View *view, Totals *totals)
{
    Map places = {.arena = arena};
    for (NodeId id = 0; id < view->nodes.count; id++) {
        const Node *node = view_node(view, id);
        if (node->removed)
            continue;
        totals->nodes++;
        const char *name =
            *node->domain ? arena_format(arena, "%s::%s", node->domain, node->op_type) : node->op_type;
        RESERVE(arena, totals->operators, totals->operators.count + 1);
        MapEntry *entry = map_entry(&places, name, strlen(name));
        if (entry->value == MAP_ABSENT) {
            entry->value = totals->operators.count++;
            totals->operators.items[entry->value].name = name;
        }
        totals->operators.items[entry->value].count++;
        const Data *data = node->output_count == 1 && node->outputs[0] != NO_ID
                               ? view_constant(view, node->outputs[0])
                               : NULL;
        if (data && data->rank > 0)
            count_data(arena, totals, data);
    }
    if (totals->operators.count)
        qsort(totals->operators.items, totals->operators.count, sizeof(OperatorCount), compare_counts);
}

static Totals count_all(Arena *arena, const View *view)
{
    Totals totals = {.seen_files = {.arena = arena}};
    count_nodes(arena, view, &totals);
    for (TensorId id = 0; id < view->tensors.count; id++)
        if (view_tensor(view, id)->data && !view_tensor(view, id)->removed)
            count_data(arena, &totals, view_tensor(view, id)->data);
    for (ScopeId id = 0; id < view->scopes.count; id++) {
        const Scope *scope = view_scope(view, id);
        totals.subgraphs += !scope->removed && scope->kind == SCOPE_SUBGRAPH;
        totals.functions += !scope->removed && scope->kind == SCOPE_FUNCTION;
    }
    return totals;
}

static void append_bytes(Text *text, int64_t bytes)
{
    static const char *const units[] = {"kB", "MB", "GB", "TB", "PB", "EB"};
    if (bytes < 1000) {
        text_append_counted(text, bytes, "byte");
        return;
    }
    int unit = 0;
    double amount = (double)bytes / 1000;
    while (amount >= 999.95) {
        amount /= 1000;
        unit++;
    }
    text_format(text, "%.1f %s", amount, units[unit]);
}

/* Adds a row and empties the text, unless it is empty already. */
static void add_row(Columns *table, const char *label, Text *text)
{
    if (!text->count)
        return;
    columns_add(table, STYLE_FAINT, label);
    columns_add(table, STYLE_PLAIN, text_string(text));
    text_truncate(text, 0);
}

/* Some exporters put whole vocabularies and licences here. */
static void add_metadata(Columns *table, const Model *model, Text *text)
{
    for (int i = 0; i < model->metadata.count && i < METADATA_SHOWN; i++) {
        const char *value = model->metadata.items[i].value;
        int length = strcspn(value, "\r\n");
        length = length > LONGEST_VALUE ? LONGEST_VALUE : length;
        while (length && (value[length] & 0xC0) == 0x80)
            length--;
        text_format(text, "%s: %.*s%s", model->metadata.items[i].key, length, value,
                    value[length] ? "..." : "");
        add_row(table, i ? "" : "metadata", text);
    }
    if (model->metadata.count > METADATA_SHOWN)
        text_format(text, "... and %d more; --json has them whole", model->metadata.count - METADATA_SHOWN);
    add_row(table, "", text);
}

static void report_facts(Report *report, const View *view, const Totals *totals)
{
    const Model *model = view->model;
    Columns table = {.report = report, .columns = 2, .indent = 2};
    Text text = {.arena = report->arena};
    text_format(&text, "%s%s%s", model->producer, *model->producer && *model->producer_version ? " " : "",
                model->producer_version);
    add_row(&table, "producer", &text);
    text_format(&text, "IR %lld", (long long)model->ir_version);
    Opsets opsets = view_scope(view, MAIN_SCOPE)->opsets;
    for (int i = 0; i < opsets.count; i++)
        text_format(&text, ", %s %lld", domain_title(opsets.items[i].domain),
                    (long long)opsets.items[i].version);
    add_row(&table, "versions", &text);
    text_append_grouped(&text, totals->nodes);
    const char *parts[] = {"subgraph", "function"};
    int counts[] = {totals->subgraphs, totals->functions};
    for (int i = 0; i < COUNT_OF(parts); i++) {
        if (counts[i])
            text_format(&text, "%s%s", i && counts[0] ? " and " : ", with ",
                        counted(text.arena, counts[i], parts[i]));
    }
    add_row(&table, "nodes", &text);
    text_append_grouped(&text, totals->parameters);
    if (totals->parameters) {
        text_append(&text, " in ");
        append_bytes(&text, totals->parameter_bytes);
    }
    add_row(&table, "parameters", &text);
    if (totals->data_files.count)
        text_append(&text, totals->data_files.items[0]);
    if (totals->data_files.count > 1)
        text_format(&text, " and %d more", totals->data_files.count - 1);
    add_row(&table, "data files", &text);
    add_metadata(&table, model, &text);
    columns_print(&table);
}

void report_summary(Report *report, const View *view)
{
    Totals totals = count_all(report->arena, view);
    report_facts(report, view, &totals);
}

void info_count(Arena *arena, const View *view, int *nodes, int64_t *parameters)
{
    Totals totals = count_all(arena, view);
    *nodes = totals.nodes;
    *parameters = totals.parameters;
}

static Ids main_outputs(Arena *arena, const View *view)
{
    ValueInfos outputs = view_scope(view, MAIN_SCOPE)->outputs;
    TensorId *ids = NEW_ARRAY(arena, TensorId, outputs.count);
    for (int i = 0; i < outputs.count; i++)
        ids[i] = outputs.items[i].tensor;
    return (Ids){outputs.count, ids};
}

static void report_tensors(Report *report, const Analysis *analysis, const char *heading, Ids ids)
{
    report_line(report, STYLE_HEADING, "%s", heading);
    Columns table = {.report = report, .columns = 4, .indent = 2};
    for (int i = 0; i < ids.count; i++) {
        const Tensor *tensor = view_tensor(analysis->view, ids.items[i]);
        const Fact *fact = analysis_fact(analysis, NULL, ids.items[i]);
        columns_add(&table, STYLE_PLAIN, tensor->name);
        columns_add_fact(&table, analysis, fact);
        /* Where inference knows nothing, the declared type is shown. */
        Text declared = analysis_text(analysis, report->arena);
        const Type *type = tensor->declared;
        if (!has_rank(fact->shape) && !fact->contents && type &&
            (type->rank != UNKNOWN_RANK || type->element != fact->element)) {
            text_append(&declared, "declared as ");
            type_print(&declared, type);
        }
        columns_add(&table, STYLE_FAINT, text_string(&declared));
    }
    columns_print(&table);
    if (!ids.count)
        report_line(report, STYLE_FAINT, "  none");
}

static void report_operators(Report *report, const Totals *totals)
{
    if (!totals->operators.count)
        return;
    report_line(report, STYLE_HEADING, "Operators");
    int column = 0;
    for (int i = 0; i < totals->operators.count; i++) {
        OperatorCount entry = totals->operators.items[i];
        const char *item = arena_format(report->arena, "%d %s%s", entry.count, entry.name,
                                        i + 1 < totals->operators.count ? "," : "");
        if (column && column + strlen(item) > LINE_WIDTH) {
            report_end_line(report);
            column = 0;
        }
        report_format(report, STYLE_PLAIN, "%s%s", column ? " " : "  ", item);
        column += strlen(item) + (column ? 1 : 2);
    }
    report_end_line(report);
}

void report_info(Report *report, const State *state)
{
    const View *view = state->view;
    Totals totals = count_all(report->arena, view);
    report_line(report, STYLE_HEADING, "%s", view->model->path);
    report_facts(report, view, &totals);
    report_tensors(report, state->analysis, "Inputs", view_inputs(view, report->arena));
    report_tensors(report, state->analysis, "Outputs", main_outputs(report->arena, view));
    report_operators(report, &totals);
    if (state->analysis->findings.count) {
        report_line(report, STYLE_HEADING, "Findings");
        report_text(report, STYLE_PLAIN, "  ");
        report_finding_counts(report, state);
        report_line(report, STYLE_PLAIN, "; `onnxed check` lists them");
    }
}

static void json_tensors(Json *json, const char *key, const Analysis *analysis, Ids ids)
{
    json_array(json, key);
    for (int i = 0; i < ids.count; i++) {
        json_object(json, NULL);
        json_string(json, "name", view_tensor(analysis->view, ids.items[i])->name);
        json_fact(json, analysis_fact(analysis, NULL, ids.items[i]));
        json_close(json);
    }
    json_close(json);
}

void json_interface(Json *json, const State *state)
{
    json_tensors(json, "inputs", state->analysis, view_inputs(state->view, json->report->arena));
    json_tensors(json, "outputs", state->analysis, main_outputs(json->report->arena, state->view));
}

static void json_header(Json *json, const View *view)
{
    const Model *model = view->model;
    json_string(json, "producer", model->producer);
    json_string(json, "producer_version", model->producer_version);
    json_integer(json, "ir_version", model->ir_version);
    json_array(json, "opsets");
    Opsets opsets = view_scope(view, MAIN_SCOPE)->opsets;
    for (int i = 0; i < opsets.count; i++) {
        json_object(json, NULL);
        json_string(json, "domain", domain_title(opsets.items[i].domain));
        json_integer(json, "version", opsets.items[i].version);
        json_close(json);
    }
    json_close(json);
    json_array(json, "metadata");
    for (int i = 0; i < model->metadata.count; i++) {
        json_object(json, NULL);
        json_string(json, "key", model->metadata.items[i].key);
        json_string(json, "value", model->metadata.items[i].value);
        json_close(json);
    }
    json_close(json);
}

void json_info(Json *json, const State *state)
{
    Totals totals = count_all(json->report->arena, state->view);
    json_header(json, state->view);
    json_interface(json, state);
    json_object(json, "operators");
    for (int i = 0; i < totals.operators.count; i++)
        json_integer(json, totals.operators.items[i].name, totals.operators.items[i].count);
    json_close(json);
    json_integer(json, "nodes", totals.nodes);
    json_integer(json, "subgraphs", totals.subgraphs);
    json_integer(json, "functions", totals.functions);
    json_integer(json, "parameters", totals.parameters);
    json_integer(json, "parameter_bytes", totals.parameter_bytes);
    json_strings(json, "data_files", totals.data_files.items, totals.data_files.count);
    json_integer(json, "errors", findings_count(&state->analysis->findings, SEVERITY_ERROR));
    json_integer(json, "warnings", findings_count(&state->analysis->findings, SEVERITY_WARNING));
}
