/* What a list of edits has done to a model, each thing as before and after. */
#include "report/changes.h"

#include "document/endpoint_changes.h"
#include "edit/inputs.h"
#include "report/findings.h"
#include "report/info.h"

static const char *edit_text(Text text, const Edit *edit)
{
    edit_print(&text, edit);
    return text_string(&text);
}

static void add_change(Columns *table, const char *subject, const char *before, const char *after)
{
    columns_add(table, STYLE_PLAIN, subject);
    columns_add(table, STYLE_FAINT, before);
    columns_add(table, STYLE_FAINT, "->");
    columns_add(table, STYLE_PLAIN, after);
}

static void print_section(Columns *table, const char *heading)
{
    if (table->cells.count)
        report_line(table->report, STYLE_HEADING, "%s", heading);
    columns_print(table);
}

/* Shows what saving writes. */
static void report_endpoints(Report *report, const State *state, ValueInfoRole role)
{
    Columns table = {.report = report, .columns = 4, .indent = 2};
    EndpointChanges changes = endpoint_changes(report->arena, state, role);
    for (int i = 0; i < changes.count; i++) {
        const EndpointChange *change = &changes.items[i];
        add_change(&table, change->subject, change->before, change->after);
    }
    print_section(&table, role == INFO_INPUT ? "Inputs" : "Outputs");
}

/* Each name that an edit took off an axis, to the input that had it. */
static Map replaced_names(Arena *arena, const View *view, Ids inputs)
{
    Map names = {.arena = arena};
    for (int i = 0; i < inputs.count; i++) {
        const Type *old = type_tensor(view_original_type(view, inputs.items[i]));
        const Type *now = type_tensor(view_tensor(view, inputs.items[i])->declared);
        for (int axis = 0; old && now && old->rank == now->rank && axis < old->rank; axis++)
            if (declared_dim_meaning(old->dims[axis]).kind == DECLARED_NAMED &&
                now->dims[axis].kind == DECLARED_FIXED)
                map_put(&names, old->dims[axis].name, inputs.items[i]);
    }
    return names;
}

/* A name says that sizes are equal, so fixing it in only some of its places is most often an oversight. */
static void report_names_left(Report *report, const View *view)
{
    Ids inputs = view_inputs(view, report->arena);
    Map replaced = replaced_names(report->arena, view, inputs);
    for (int i = 0; i < inputs.count; i++) {
        const Tensor *input = view_tensor(view, inputs.items[i]);
        const Type *type = type_tensor(input->declared);
        for (int axis = 0; type && axis < type->rank; axis++) {
            DeclaredDim dim = type->dims[axis];
            TensorId other = dim.kind == DECLARED_NAMED ? map_get(&replaced, dim.name) : MAP_ABSENT;
            if (other == MAP_ABSENT)
                continue;
            report_line(report, STYLE_FAINT,
                        "  (%s is fixed in %s but still stands in %s; --dim fixes a name everywhere)",
                        dim.name, view_tensor(view, other)->name, input->name);
            map_put(&replaced, dim.name, MAP_ABSENT);
        }
    }
}

static bool repaired_in_vain(const State *state, const Edit *edits, int count)
{
    for (int i = 0; i < state->repairs.count; i++)
        if (state->repairs.items[i].applied)
            return false;
    for (int i = 0; i < count; i++)
        if (edits[i].kind == EDIT_REPAIR)
            return true;
    return false;
}

void report_changes(Report *report, const State *state, const Edit *edits, int count)
{
    if (!state->edited)
        return;
    if (count)
        report_line(report, STYLE_HEADING, "Edits");
    for (int i = 0; i < count; i++)
        report_line(report, STYLE_PLAIN, "  %s",
                    edit_text(analysis_text(state->analysis, report->arena), &edits[i]));
    for (int i = 0; i < state->notes.count; i++)
        report_line(report, STYLE_FAINT, "  (%s)", state->notes.items[i]);
    report_names_left(report, state->view);
    if (repaired_in_vain(state, edits, count))
        report_line(report, STYLE_FAINT, "  (no repair applies)");
    report_endpoints(report, state, INFO_INPUT);
    if (!state_blocking_errors(state))
        report_endpoints(report, state, INFO_OUTPUT);
    Columns table = {.report = report, .columns = 4, .indent = 2};
    for (int i = 0; i < state->repairs.count; i++) {
        const Repair *repair = &state->repairs.items[i];
        if (repair->applied)
            add_change(&table, repair->subject, repair->before, repair->after);
    }
    print_section(&table, "Repairs");
}

void json_changes(Json *json, const State *state, const Edit *edits, int count)
{
    json_array(json, "edits");
    for (int i = 0; i < count; i++)
        json_string(json, NULL, edit_text((Text){.arena = json->report->arena}, &edits[i]));
    json_close(json);
    json_strings(json, "notes", state->notes.items, state->notes.count);
    json_interface(json, state);
    json_repairs(json, state);
}
