/* Every tensor's type and shape, scope by scope: inputs, initializers, then what the nodes make. */
#include "report/shapes.h"

#include "infer/describe.h"

enum { VALUES_SHOWN = 8 };

typedef VECTOR(TensorId) Tensors;

static Tensors tensors_of(Arena *arena, const View *view, const Scope *scope, bool *listed)
{
    Tensors candidates = {0};
    for (int i = 0; i < scope->inputs.count; i++)
        PUSH(arena, candidates, scope->inputs.items[i].tensor);
    for (int i = 0; i < scope->initializers.count; i++)
        PUSH(arena, candidates, scope->initializers.items[i]);
    for (int i = 0; i < scope->order.count; i++) {
        const Node *node = view_node(view, scope->order.items[i]);
        for (int k = 0; k < node->output_count && !node->removed; k++)
            PUSH(arena, candidates, node->outputs[k]);
    }
    int count = 0;
    for (int i = 0; i < candidates.count; i++) {
        TensorId id = candidates.items[i];
        if (id == NO_ID || listed[id] || view_tensor(view, id)->removed)
            continue;
        listed[id] = true;
        candidates.items[count++] = id;
    }
    candidates.count = count;
    return candidates;
}

static const char *basis_name(const Fact *fact)
{
    return fact->basis == BASIS_ASSERTED ? "asserted" : fact->basis == BASIS_RECORDED ? "recorded" : NULL;
}

void columns_add_fact(Columns *table, const Analysis *analysis, const Fact *fact)
{
    Text text = analysis_text(analysis, table->report->arena);
    bool is_tensor = fact->kind == TYPE_TENSOR || fact->kind == TYPE_UNKNOWN;
    if (is_tensor)
        shape_print(&text, fact->shape);
    else
        fact_print(&text, fact);
    const char *element = element_name(fact->element) ? element_name(fact->element) : "?";
    columns_add(table, STYLE_PLAIN, is_tensor ? element : "");
    columns_add(table, fact_is_known(fact) ? STYLE_PLAIN : STYLE_WARNING, text_string(&text));
}

static const char *source_of(const View *view, const Tensor *tensor)
{
    if (tensor->producer != NO_ID)
        return view_node(view, tensor->producer)->op_type;
    return tensor->data ? "initializer" : "input";
}

static void add_row(Columns *table, const Analysis *analysis, TensorId id)
{
    const Tensor *tensor = view_tensor(analysis->view, id);
    const Fact *fact = analysis_fact(analysis, NULL, id);
    columns_add(table, STYLE_PLAIN, tensor->name);
    columns_add(table, STYLE_FAINT, source_of(analysis->view, tensor));
    columns_add_fact(table, analysis, fact);
    Text remark = {.arena = table->report->arena};
    if (basis_name(fact)) {
        text_append(&remark, basis_name(fact));
    } else if (fact->integers && !fact->data && fact->value_count <= VALUES_SHOWN) {
        text_append(&remark, "= ");
        if (!fact_print_values(&remark, fact))
            text_truncate(&remark, 0);
    }
    columns_add(table, STYLE_FAINT, text_string(&remark));
}

void report_shapes(Report *report, const Analysis *analysis)
{
    const View *view = analysis->view;
    bool *listed = NEW_ARRAY(report->arena, bool, view->tensors.count);
    Columns table = {.report = report, .columns = 5};
    for (ScopeId id = 0; id < view->scopes.count; id++) {
        const Scope *scope = view_scope(view, id);
        if (scope->removed)
            continue;
        if (id != MAIN_SCOPE) {
            report_end_line(report);
            report_line(report, STYLE_HEADING, "%s%s", scope_path(report->arena, view, id),
                        scope->kind != SCOPE_FUNCTION ? ""
                        : analysis->first_frames[id]  ? " (its first call)"
                                                      : " (never called)");
            table.indent = 2;
        }
        Tensors tensors = tensors_of(report->arena, view, scope, listed);
        for (int i = 0; i < tensors.count; i++)
            add_row(&table, analysis, tensors.items[i]);
        columns_print(&table);
    }
}

void json_shapes(Json *json, const Analysis *analysis)
{
    const View *view = analysis->view;
    Arena *arena = json->report->arena;
    bool *listed = NEW_ARRAY(arena, bool, view->tensors.count);
    json_array(json, "tensors");
    for (ScopeId id = 0; id < view->scopes.count; id++) {
        if (view_scope(view, id)->removed)
            continue;
        const char *path = scope_path(arena, view, id);
        Tensors tensors = tensors_of(arena, view, view_scope(view, id), listed);
        for (int i = 0; i < tensors.count; i++) {
            const Fact *fact = analysis_fact(analysis, NULL, tensors.items[i]);
            json_object(json, NULL);
            json_string(json, "name", view_tensor(view, tensors.items[i])->name);
            json_string(json, "graph", path);
            json_fact(json, fact);
            if (basis_name(fact))
                json_string(json, "basis", basis_name(fact));
            json_close(json);
        }
    }
    json_close(json);
}
