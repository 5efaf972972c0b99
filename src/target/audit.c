/* Checking a model against a profile: what the checks share, and what was left unchecked. */
#include <inttypes.h>
#include <string.h>

#include "infer/folding.h"
#include "target/profile.h"

const Solution *audit_solution(Audit *audit)
{
    if (!audit->solution) {
        audit->solution = solve(audit->scratch, audit->analysis, audit->progress);
        audit->examples = examples_create(audit->scratch, audit->solution);
    }
    return audit->solution;
}

const bool *audit_folded(Audit *audit)
{
    if (!audit->is_folded)
        audit->is_folded = folded_on_loading(audit->scratch, audit->analysis);
    return audit->is_folded;
}

/* The line itself where it is short: it may stand in a finding for each of hundreds of inputs. */
static const char *usage_in_advice(Audit *audit)
{
    enum { LONGEST = 160 };

    if (!audit->usage) {
        const Solution *solution = audit_solution(audit);
        audit->usage =
            usage_from(audit->scratch, audit->target, audit->analysis, solution, audit->examples).line;
        if (!audit->usage || strlen(audit->usage) > LONGEST)
            audit->usage =
                arena_format(audit->scratch, "the line that info --target %s prints", audit->target->name);
    }
    return audit->usage;
}

static void append_advice(Audit *audit, Text *out, const char *advice)
{
    static const char MARK[] = "{usage}";
    const char *mark = strstr(advice, MARK);

    text_append(out, ": ");
    if (mark) {
        text_append_bytes(out, advice, mark - advice);
        text_append(out, usage_in_advice(audit));
        advice = mark + strlen(MARK);
    }
    text_append(out, advice);
}

Finding *audit_report(Audit *audit, const Demand *demand, const char *fact, const char *need)
{
    Analysis *analysis = audit->analysis;
    Text message = {.arena = analysis->arena};
    const char *verb = !demand->verified                    ? "may need"
                       : demand->severity == SEVERITY_ERROR ? "needs"
                                                            : "prefers";

    if (demand->kind == DEMAND_REFUSED_SHAPES)
        verb = demand->verified ? "refuses" : "may refuse";

    text_format(&message, "%s, and %s %s %s", fact, demand->who ? demand->who : audit->target->title, verb,
                need);
    if (demand->advice)
        append_advice(audit, &message, demand->advice);
    PUSH(analysis->arena, analysis->findings,
         (Finding){demand->severity, FINDING_TARGET, NO_ID, NO_ID, .message = text_string(&message)});
    return &analysis->findings.items[analysis->findings.count - 1];
}

Finding *audit_report_nodes(Audit *audit, const Demand *demand, NodeId first, int count, const char *trouble,
                            const char *need)
{
    Text fact = {.arena = audit->scratch};

    text_append(&fact, node_title(audit->scratch, audit->analysis->view, first));
    if (count > 1)
        text_format(&fact, " (and %d more)", count - 1);
    text_format(&fact, " %s", trouble);
    Finding *finding = audit_report(audit, demand, text_string(&fact), need);
    finding->node = first;
    return finding;
}

bool audit_counts_node(const Audit *audit, NodeId id)
{
    const View *view = audit->analysis->view;
    const Node *node = view_node(view, id);

    return !node->removed && node->function == NO_ID &&
           audit->analysis->first_frames[view_scope(view, node->scope)->root];
}

const Demand *target_demand(const Target *target, DemandKind kind)
{
    for (int i = 0; i < target->demands.count; i++)
        if (target->demands.items[i].kind == kind)
            return &target->demands.items[i];
    return NULL;
}

static bool is_listed(Numbers numbers, int64_t number)
{
    for (int i = 0; i < numbers.count; i++)
        if (numbers.items[i] == number)
            return true;
    return false;
}

bool demand_allows_rank(const Demand *demand, int rank)
{
    if (rank == UNKNOWN_RANK)
        return true;
    if (demand->kind == DEMAND_RANKS)
        return is_listed(demand->numbers, rank);
    return demand->kind != DEMAND_MAX_RANK || rank <= demand->limit;
}

bool demand_allows_size(const Demand *demand, int64_t size)
{
    if (demand->kind == DEMAND_MIN_SIZE)
        return size >= demand->limit;
    return demand->kind != DEMAND_MAX_SIZE || size <= demand->limit;
}

bool demand_allows_type(const Demand *demand, ElementType element)
{
    if (element == ELEMENT_UNKNOWN || (demand->kind != DEMAND_TYPES && demand->kind != DEMAND_REFUSED_TYPES))
        return true;
    return is_listed(demand->numbers, element) == (demand->kind == DEMAND_TYPES);
}

bool demand_allows_fact(const Demand *demand, const Fact *fact)
{
    for (int axis = 0; axis < fact->shape.rank; axis++) {
        const Dim *dim = fact->shape.sizes[axis].dim;
        if (dim_is_constant(dim) && !demand_allows_size(demand, dim->constant))
            return false;
    }
    return demand_allows_rank(demand, fact->shape.rank) && demand_allows_type(demand, fact->element);
}

bool demand_allows_operator(const Demand *demand, Arena *arena, const Node *node)
{
    if (demand->kind == DEMAND_DOMAINS)
        return map_get(&demand->names, node->domain) != MAP_ABSENT;
    if (demand->kind != DEMAND_OPERATORS && demand->kind != DEMAND_REFUSED_OPERATORS)
        return true;
    const char *name =
        node->domain[0] ? arena_format(arena, "%s.%s", node->domain, node->op_type) : node->op_type;
    return (map_get(&demand->names, name) != MAP_ABSENT) == (demand->kind == DEMAND_OPERATORS);
}

static const char *listing(Arena *arena, const char *start, const Demand *demand)
{
    Text text = {.arena = arena};

    text_append(&text, start);
    for (int i = 0; i < demand->numbers.count; i++) {
        text_append(&text, !i ? "" : i == demand->numbers.count - 1 ? " or " : ", ");
        if (demand->kind == DEMAND_RANKS)
            text_append_integer(&text, demand->numbers.items[i]);
        else
            text_append(&text, element_name((ElementType)demand->numbers.items[i]));
    }
    return text_string(&text);
}

const char *demand_need(Arena *arena, const Demand *demand)
{
    switch (demand->kind) {
    case DEMAND_DECLARED:
        return "a shape for each input";
    case DEMAND_FIXED:
        return "every dim fixed";
    case DEMAND_FIXED_BUT_FIRST:
        return "every dim but the batch fixed";
    case DEMAND_DISTINCT:
        return "a name for each dynamic dim";
    case DEMAND_IDENTIFIERS:
        return "dim names of letters, digits and underscores";
    case DEMAND_RANKS:
        return listing(arena, "a rank of ", demand);
    case DEMAND_MAX_RANK:
        return arena_format(arena, "a rank of at most %" PRId64, demand->limit);
    case DEMAND_MIN_SIZE:
        return arena_format(arena, "dims of at least %" PRId64, demand->limit);
    case DEMAND_MAX_SIZE:
        return arena_format(arena, "dims of at most %" PRId64, demand->limit);
    case DEMAND_TYPES:
        return listing(arena, "the type ", demand);
    case DEMAND_CONSTANT_TYPES:
        return listing(arena, "constants of ", demand);
    case DEMAND_BRANCHES:
        return "one rank for both";
    case DEMAND_FUNCTIONS:
        return "a model without local functions";
    case DEMAND_MEASURED:
        return "fixed sizes there";
    case DEMAND_REFUSED_TYPES:
        return listing(arena, "a type other than ", demand);
    default:
        return "that shape";
    }
}

void target_check(const Target *target, Analysis *analysis, const Progress *progress)
{
    Audit audit = {target, analysis, progress, arena_child(analysis->arena)};

    audit.inputs = view_inputs(analysis->view, audit.scratch);
    audit_inputs(&audit);
    audit_tensors(&audit);
    audit_operators(&audit);
    audit_nodes(&audit);
    audit_fallbacks(&audit);
    arena_destroy(audit.scratch);
}

static bool has_demand(const Target *target, DemandKind first, DemandKind last, bool of_tensors)
{
    for (int i = 0; i < target->demands.count; i++) {
        const Demand *demand = &target->demands.items[i];
        if (demand->kind >= first && demand->kind <= last && (demand->of_tensors || !of_tensors))
            return true;
    }
    for (int i = 0; i < target->fallbacks.count; i++)
        if (target->fallbacks.items[i].kind >= first && target->fallbacks.items[i].kind <= last)
            return true;
    /* The kernels decide both operators and types. */
    return first >= DEMAND_OPERATORS && target_demand(target, DEMAND_KERNELS);
}

static bool has_operator_limits(const Target *target)
{
    for (int i = 0; i < target->fallbacks.count; i++)
        if (target->fallbacks.items[i].kind == DEMAND_OPERATOR_LIMITS)
            return true;
    return target_demand(target, DEMAND_OPERATOR_LIMITS) != NULL;
}

const char *target_unchecked(Arena *arena, const Target *target)
{
    static const struct {
        const char *subject;
        DemandKind first, last;
        bool of_tensors;
    } SUBJECTS[] = {
        {"input shapes", DEMAND_DECLARED, DEMAND_REFUSED_SHAPES},
        {"shapes inside the graph", DEMAND_DECLARED, DEMAND_REFUSED_SHAPES, true},
        {"the IR version", DEMAND_IR_VERSION, DEMAND_IR_VERSION},
        {"opsets", DEMAND_OPSET, DEMAND_OPSET},
        {"element types", DEMAND_TYPES, DEMAND_REFUSED_TYPES},
        {"which operators it implements", DEMAND_OPERATORS, DEMAND_OPERATORS},
    };
    Text text = {.arena = arena};

    text_format(&text, "Not checked for %s: ", target->title);
    for (int i = 0; i < COUNT_OF(SUBJECTS); i++)
        if (!has_demand(target, SUBJECTS[i].first, SUBJECTS[i].last, SUBJECTS[i].of_tensors))
            text_format(&text, "%s, ", SUBJECTS[i].subject);
    if (has_operator_limits(target)) {
        text_append(&text, "limits on operators beyond those in its profile.");
        return text_string(&text);
    }
    if (has_demand(target, DEMAND_TYPES, DEMAND_REFUSED_TYPES, false) &&
        !target_demand(target, DEMAND_KERNELS))
        text_append(&text, "the types of each operator, ");
    text_append(&text, "its limits on attributes.");
    return text_string(&text);
}
