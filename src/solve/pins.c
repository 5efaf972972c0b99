/* Input dims that are declared free, yet can have only one value. */
#include <string.h>

#include "base/quote.h"
#include "infer/describe.h"
#include "solve/demands.h"
#include "solve/system.h"

const char *axis_label(Arena *arena, const Analysis *analysis, const Frame *frame, TensorId tensor, int axis)
{
    Text text = {.arena = arena};

    describe_place(&text, analysis, frame, tensor, axis);
    return text_string(&text);
}

const char *node_title(Arena *arena, const View *view, NodeId node)
{
    return arena_format(arena, "%s %s", view_node(view, node)->op_type, view_node_label(view, node));
}

const char *identifier_like(Arena *arena, const char *name)
{
    Text text = {.arena = arena};

    if (!name[0] || (name[0] >= '0' && name[0] <= '9'))
        text_append(&text, "d");
    for (const char *at = name; *at; at++) {
        char probe[] = {'_', *at, '\0'};
        if (name_is_identifier(probe))
            text_append_char(&text, *at);
        else if (!text.count || text.items[text.count - 1] != '_')
            text_append_char(&text, '_');
    }
    return text_string(&text);
}

/* That one name equals another gives neither of them a number. */
static bool only_equates_names(const Analysis *analysis)
{
    for (int i = 0; i < analysis->requirements.count; i++) {
        const Requirement *requirement = &analysis->requirements.items[i];
        const Dim *a = requirement->a.dim, *b = requirement->b.dim;
        if (requirement->kind != REQUIRE_EQUAL || a->kind != DIM_SYMBOL || b->kind != DIM_SYMBOL ||
            a->hidden || b->hidden)
            return false;
    }
    return true;
}

Pins solve_pins(Arena *arena, const Analysis *analysis)
{
    Pins pins = {0};

    if (only_equates_names(analysis))
        return pins;
    Arena *scratch = arena_child(arena);
    System *system = system_solve(scratch, analysis);
    for (int i = 0; i < system->input_variable_count; i++) {
        const Dim *value = system_resolve(system, system->variables.items[i].symbol);
        const Variable *variable = &system->variables.items[i];
        const Requirement *cause = system->variables.items[system_root(system, i)].fixed_by;
        if (dim_is_constant(value))
            PUSH(arena, pins,
                 (Pin){variable->symbol, value->constant, variable->input, variable->axis, cause});
    }
    pins.contradiction = system->contradiction;
    arena_destroy(scratch);
    return pins;
}

/* Whether the file itself has a number there. */
static bool was_fixed(const View *view, TensorId input, int axis)
{
    const Type *before = view_original_type(view, input);

    return before && before->rank == view_tensor(view, input)->declared->rank &&
           declared_dim_meaning(before->dims[axis]).kind == DECLARED_FIXED;
}

/* By dim id: whether an edit put that symbol where the file has a number. */
static const bool *freed_symbols(Arena *arena, const Analysis *analysis)
{
    bool *freed = NEW_ARRAY(arena, bool, dim_pool_count(analysis->pool));
    Ids inputs = view_inputs(analysis->view, arena);

    for (int i = 0; i < inputs.count; i++) {
        Shape shape = analysis_fact(analysis, NULL, inputs.items[i])->shape;
        for (int axis = 0; axis < shape.rank; axis++)
            freed[shape.sizes[axis].dim->id] |= was_fixed(analysis->view, inputs.items[i], axis);
    }
    return freed;
}

typedef struct {
    Arena *arena;
    const Analysis *analysis;
    const char **places; /* By dim id, for the inputs' hidden symbols. */
} SymbolLabels;

static SymbolLabels label_symbols(Arena *arena, const Analysis *analysis)
{
    SymbolLabels labels = {arena, analysis, NEW_ARRAY(arena, const char *, dim_pool_count(analysis->pool))};
    Ids inputs = view_inputs(analysis->view, arena);

    for (int i = 0; i < inputs.count; i++) {
        Shape shape = analysis_fact(analysis, NULL, inputs.items[i])->shape;
        for (int axis = 0; axis < shape.rank; axis++)
            if (shape.sizes[axis].dim->hidden)
                labels.places[shape.sizes[axis].dim->id] =
                    axis_label(arena, analysis, NULL, inputs.items[i], axis);
    }
    return labels;
}

static const char *spell_symbol(void *context, const Dim *symbol)
{
    const SymbolLabels *labels = context;
    const char *name = symbol->name ? symbol->name : labels->places[symbol->id];

    return name ? name : "?";
}

/* "Reshape flat needs 256*N to equal 256" */
static void print_demand(Text *out, SymbolLabels *labels, const Requirement *requirement)
{
    static const char *const VERBS[] = {
        [REQUIRE_EQUAL] = "equal",
        [REQUIRE_AT_MOST] = "be at most",
        [REQUIRE_MULTIPLE] = "be a multiple of",
        [REQUIRE_BROADCAST] = "broadcast with",
        [REQUIRE_BROADCAST_TO] = "broadcast to",
    };
    const Dim *a = requirement->a.dim, *b = requirement->b.dim;
    bool swap = dim_is_constant(a) && requirement->kind != REQUIRE_MULTIPLE &&
                requirement->kind != REQUIRE_BROADCAST_TO;

    text_format(out, "%s needs ", node_title(labels->arena, labels->analysis->view, requirement->node));
    dim_print_with(out, swap ? b : a, spell_symbol, labels);
    text_format(out, " to %s ",
                swap && requirement->kind == REQUIRE_AT_MOST ? "be at least" : VERBS[requirement->kind]);
    dim_print_with(out, swap ? a : b, spell_symbol, labels);
}

static Finding finding_at(const Analysis *analysis, const Requirement *requirement, const Text *message)
{
    return (Finding){
        .node = requirement->node,
        .tensor = NO_ID,
        .frame = requirement->frame == analysis->main ? NULL : requirement->frame,
        .message = text_string(message),
        .sides = {requirement->a, requirement->b},
    };
}

static Finding pin_finding(SymbolLabels *labels, Pin pin, bool freed)
{
    const Analysis *analysis = labels->analysis;
    const char *place = axis_label(analysis->arena, analysis, NULL, pin.input, pin.axis);
    Text message = {.arena = analysis->arena}, remedy = {.arena = analysis->arena};

    if (pin.symbol->name) {
        text_format(&message, "%s, in %s,", pin.symbol->name, place);
        text_format(&remedy, "dim %s=", quoted_name(analysis->arena, pin.symbol->name));
    } else {
        text_append(&message, place);
        const char *name = view_tensor(analysis->view, pin.input)->name, *axis = place + strlen(name);
        text_format(&remedy, "input %s%s=", quoted_name(analysis->arena, name), axis);
    }
    text_append_integer(&remedy, pin.value);
    text_append(&message, " can only be ");
    text_append_integer(&message, pin.value);
    text_append(&message, ": ");
    print_demand(&message, labels, pin.requirement);

    Finding finding = finding_at(analysis, pin.requirement, &message);
    finding.severity = freed ? SEVERITY_ERROR : SEVERITY_WARNING;
    finding.code = FINDING_PINNED_DIM;
    finding.tensor = pin.input;
    finding.remedy = text_string(&remedy);
    return finding;
}

static Finding contradiction_finding(SymbolLabels *labels, const Requirement *requirement)
{
    Text message = {.arena = labels->analysis->arena};

    text_append(&message, "no input sizes can work: ");
    print_demand(&message, labels, requirement);
    text_append(&message, ", which other nodes rule out");

    Finding finding = finding_at(labels->analysis, requirement, &message);
    finding.severity = SEVERITY_ERROR;
    finding.code = FINDING_SHAPE_CONFLICT;
    return finding;
}

void solve_report_pins(Analysis *analysis)
{
    Arena *scratch = arena_child(analysis->arena);
    Pins pins = solve_pins(scratch, analysis);

    word_conflicts_by_inputs(analysis);
    if (pins.count || pins.contradiction) {
        SymbolLabels labels = label_symbols(scratch, analysis);
        const bool *freed = freed_symbols(scratch, analysis);
        for (int i = 0; i < pins.count; i++) {
            Finding finding = pin_finding(&labels, pins.items[i], freed[pins.items[i].symbol->id]);
            PUSH(analysis->arena, analysis->findings, finding);
        }
        if (pins.contradiction) {
            Finding finding = contradiction_finding(&labels, pins.contradiction);
            PUSH(analysis->arena, analysis->findings, finding);
        }
    }
    arena_destroy(scratch);
}
