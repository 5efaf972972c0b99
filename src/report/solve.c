/* What the graph requires of its inputs, and where a size comes from, as text and as JSON. */
#include "report/solve.h"

#include "edit/edit.h"
#include "report/findings.h"

enum { MOST_ACCEPTED = 12 };

static Type solved_type(Arena *arena, const View *view, const SolvedInput *input)
{
    const Type *declared = view_tensor(view, input->tensor)->declared;
    DeclaredDim *dims = NEW_ARRAY(arena, DeclaredDim, input->rank > 0 ? input->rank : 0);

    if (declared && declared->kind != TYPE_TENSOR && declared->kind != TYPE_UNKNOWN)
        return *declared;
    for (int axis = 0; axis < input->rank; axis++)
        dims[axis] = input->axes[axis].dim;
    return (Type){TYPE_TENSOR, declared ? declared->element : ELEMENT_UNKNOWN, input->rank, dims};
}

static void report_input(Report *report, const Analysis *analysis, const Solution *solution,
                         const SolvedInput *input)
{
    Type type = solved_type(report->arena, analysis->view, input);
    Columns table = {.report = report, .columns = 2, .indent = 4};
    Text text = analysis_text(analysis, report->arena);

    type_print(&text, &type);
    report_text(report, STYLE_HEADING, view_tensor(analysis->view, input->tensor)->name);
    report_line(report, STYLE_PLAIN, "  %s%s", text_string(&text),
                type.kind == TYPE_TENSOR && type.rank == UNKNOWN_RANK ? ", of no one rank" : "");
    for (int i = 0; i < input->conditions.count; i++) {
        const Condition *condition = &solution->conditions.items[input->conditions.items[i]];
        columns_add(&table, STYLE_PLAIN, condition->text);
        columns_add(&table, STYLE_FAINT,
                    condition->node == NO_ID ? ""
                                             : node_title(report->arena, analysis->view, condition->node));
    }
    columns_print(&table);
}

static void report_acceptance(Report *report, const Analysis *analysis, const Solution *solution)
{
    Text options = {.arena = report->arena};
    int count = 0;

    for (int i = 0; i < solution->input_count; i++) {
        TensorId input = solution->inputs[i].tensor;
        Edit edit = {EDIT_INPUT, view_tensor(analysis->view, input)->name,
                     .type = solution_accept(report->arena, solution, input)};
        Text command = analysis_text(analysis, report->arena);
        if (!edit.type || ++count > MOST_ACCEPTED)
            continue;
        edit_print(&command, &edit);
        text_format(&options, " %s", command_as_option(report->arena, text_string(&command)));
    }
    if (count && count <= MOST_ACCEPTED) {
        report_end_line(report);
        report_line(report, STYLE_GOOD, "To accept this:%s", text_string(&options));
    }
}

void report_solution(Report *report, const Analysis *analysis, const Solution *solution)
{
    for (int i = 0; i < solution->input_count; i++)
        report_input(report, analysis, solution, &solution->inputs[i]);
    if (!solution->input_count)
        report_line(report, STYLE_PLAIN, "The model has no inputs.");
    if (solution->cut_short)
        report_line(report, STYLE_WARNING,
                    "Not every undeclared input was tried: declare some, and ask again.");
    if (!solution->contradiction) {
        report_acceptance(report, analysis, solution);
        return;
    }
    report_end_line(report);
    report_text(report, STYLE_ERROR, "No sizes work");
    report_line(report, STYLE_PLAIN, " with these declarations: %s", solution->contradiction);
    report_line(report, STYLE_PLAIN,
                "To ask what a fixed dim should be, make it unknown: --input 'NAME[AXIS]=?'");
}

static void json_solved_shape(Json *json, const SolvedInput *input)
{
    if (input->rank == UNKNOWN_RANK) {
        json_string(json, "shape", NULL);
        return;
    }
    json_array(json, "shape");
    for (int axis = 0; axis < input->rank; axis++) {
        DeclaredDim dim = input->axes[axis].dim;
        if (dim.kind == DECLARED_FIXED)
            json_integer(json, NULL, dim.size);
        else
            json_string(json, NULL, dim.kind == DECLARED_NAMED ? dim.name : NULL);
    }
    json_close(json);
}

static void json_node(Json *json, const char *key, const View *view, NodeId node)
{
    json_string(json, key, node == NO_ID ? NULL : view_node_label(view, node));
}

void json_solution(Json *json, const Analysis *analysis, const Solution *solution)
{
    json_array(json, "inputs");
    for (int i = 0; i < solution->input_count; i++) {
        const SolvedInput *input = &solution->inputs[i];
        json_object(json, NULL);
        json_string(json, "name", view_tensor(analysis->view, input->tensor)->name);
        json_solved_shape(json, input);
        json_array(json, "conditions");
        for (int k = 0; k < input->conditions.count; k++)
            json_string(json, NULL, solution->conditions.items[input->conditions.items[k]].text);
        json_close(json);
        json_array(json, "demanded_by");
        for (int k = 0; k < input->conditions.count; k++)
            json_node(json, NULL, analysis->view,
                      solution->conditions.items[input->conditions.items[k]].node);
        json_close(json);
        json_close(json);
    }
    json_close(json);
    json_string(json, "contradiction", solution->contradiction);
    json_boolean(json, "complete", !solution->cut_short);
}

void report_why(Report *report, WhyRows rows)
{
    for (int i = 0; i < rows.count; i++) {
        const WhyRow *row = &rows.items[i];
        if (row->kind == WHY_ASKED) {
            report_line(report, STYLE_HEADING, "%s is %s", row->source, row->value);
            continue;
        }
        report_format(report, STYLE_HEADING, "%*s%s", 2 * row->depth, "", row->value);
        report_format(report, STYLE_PLAIN, "  %s", row->source);
        if (row->hops)
            report_format(report, STYLE_FAINT, "  (then unchanged through %d node%s)", row->hops,
                          row->hops == 1 ? "" : "s");
        report_end_line(report);
    }
}

void json_why(Json *json, const View *view, WhyRows rows)
{
    static const char *const KINDS[] = {
        [WHY_ASKED] = "asked",     [WHY_STEP] = "step",         [WHY_INPUT] = "input",
        [WHY_WEIGHT] = "weight",   [WHY_CONSTANT] = "constant", [WHY_VALUE_INFO] = "record",
        [WHY_DATA] = "data",       [WHY_OPERATOR] = "operator", [WHY_REPEATED] = "repeated",
        [WHY_OMITTED] = "omitted",
    };

    json_array(json, "steps");
    for (int i = 0; i < rows.count; i++) {
        const WhyRow *row = &rows.items[i];
        json_object(json, NULL);
        json_integer(json, "depth", row->depth);
        json_string(json, "kind", KINDS[row->kind]);
        if (row->dim)
            json_dim(json, "dim", row->dim);
        json_node(json, "node", view, row->node);
        json_string(json, "tensor", row->tensor == NO_ID ? NULL : view_tensor(view, row->tensor)->name);
        if (row->index >= 0)
            json_integer(json, "index", row->index);
        json_integer(json, "hops", row->hops);
        json_string(json, "text", row->source);
        json_close(json);
    }
    json_close(json);
}
