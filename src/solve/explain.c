#include "solve/explain.h"

#include "infer/describe.h"
#include "solve/demands.h"
#include "solve/solve.h"

enum { MOST_OPERANDS = 8, MOST_VALUES = 8, MOST_FINDINGS = 4 };

typedef struct {
    Arena *arena;
    const Analysis *analysis;
    const Progress *progress;
    Explanation explanation;
} Explainer;

static void say(Explainer *explainer, Saying kind, const char *text, NodeId node, TensorId tensor)
{
    PUSH(explainer->arena, explainer->explanation.sentences, (Sentence){kind, text, node, tensor});
}

/* "target i64[2] = [1, 400]" */
static const char *tensor_text(const Explainer *explainer, TensorId tensor)
{
    const Fact *fact = analysis_fact(explainer->analysis, NULL, tensor);
    Text text = analysis_text(explainer->analysis, explainer->arena);

    text_format(&text, "%s ", view_tensor(explainer->analysis->view, tensor)->name);
    fact_print(&text, fact);
    int before = text.count;
    text_append(&text, " = ");
    if (fact->value_count > MOST_VALUES || !fact_print_values(&text, fact))
        text_truncate(&text, before);
    return text_string(&text);
}

/* Returns how many there are at the node or tensor. */
static int add_findings(Explainer *explainer, Accused accused)
{
    const Findings *findings = &explainer->analysis->findings;
    int count = 0;

    for (int i = 0; i < findings->count && count < MOST_FINDINGS; i++) {
        const Finding *finding = &findings->items[i];
        if (accused.node != NO_ID ? finding->node != accused.node : finding->tensor != accused.tensor)
            continue;
        say(explainer, SAYS_FINDING, finding->message, finding->node, finding->tensor);
        if (!count)
            explainer->explanation.steps = why_finding(explainer->arena, explainer->analysis, finding);
        count++;
    }
    return count;
}

/* A runtime takes the nodes in an order of its own, so it may stop at another consequence of one cause. */
static bool add_first_conflict(Explainer *explainer)
{
    const Findings *findings = &explainer->analysis->findings;

    for (int i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        if (!finding_is_conflict(finding) || finding->node == NO_ID)
            continue;
        say(explainer, SAYS_NOTE,
            "Nothing is wrong at this node itself, but the sizes conflict elsewhere:", NO_ID, NO_ID);
        add_findings(explainer, (Accused){finding->node, NO_ID});
        return true;
    }
    return false;
}

/* With the axes whose size comes from the inputs. */
static void add_operand(Explainer *explainer, TensorId tensor)
{
    const Analysis *analysis = explainer->analysis;
    Shape shape = analysis_fact(analysis, NULL, tensor)->shape;

    say(explainer, SAYS_OPERAND, tensor_text(explainer, tensor), NO_ID, tensor);
    for (int position = 0; position < shape.rank; position++) {
        Size size = shape.sizes[analysis_shown_axis(analysis, shape.rank, position)];
        const Origin *source = NULL;
        if (!size_sources(explainer->arena, size, &source, 1) || source->kind != ORIGIN_INPUT ||
            source->tensor == tensor)
            continue;
        Text text = analysis_text(analysis, explainer->arena);
        describe_size(&text, analysis, NULL, size);
        say(explainer, SAYS_AXIS, text_string(&text), NO_ID, source->tensor);
    }
}

static bool has_open_input(Arena *arena, const Analysis *analysis)
{
    Ids inputs = view_inputs(analysis->view, arena);

    for (int i = 0; i < inputs.count; i++)
        if (shape_fixed_count(analysis_fact(analysis, NULL, inputs.items[i])->shape) < 0)
            return true;
    return false;
}

static void explain_node(Explainer *explainer, Accused accused)
{
    const Analysis *analysis = explainer->analysis;
    const Node *node = view_node(analysis->view, accused.node);
    bool is_open = has_open_input(explainer->arena, analysis);
    bool has_cause = add_findings(explainer, accused) || add_first_conflict(explainer);

    if (explainer->explanation.steps.count)
        return;
    Notes demands =
        is_open ? node_demands(explainer->arena, analysis, accused.node, explainer->progress) : (Notes){0};
    for (int i = 0; i < demands.count; i++)
        say(explainer, SAYS_DEMAND, demands.items[i], accused.node, NO_ID);
    for (int i = 0; i < node->input_count && i < MOST_OPERANDS; i++)
        if (node->inputs[i] != NO_ID)
            add_operand(explainer, node->inputs[i]);
    if (!has_cause)
        say(explainer, SAYS_NOTE,
            is_open
                ? "Give the inputs the sizes that were fed, with --input or :input, to see the numbers here"
                : "No sizes conflict here: look at the values that were fed, or at what the runtime supports",
            NO_ID, NO_ID);
}

/* A runtime holds a caller to the declaration, which may be stricter than the graph. */
static void explain_input(Explainer *explainer, TensorId tensor)
{
    const Solution *solution =
        solve_freed(explainer->arena, explainer->analysis, tensor, -1, explainer->progress);
    const SolvedInput *input = solution_input(solution, tensor);

    for (int i = 0; input && i < input->conditions.count; i++) {
        const Condition *condition = &solution->conditions.items[input->conditions.items[i]];
        const char *at = condition->node == NO_ID
                             ? "the graph"
                             : node_title(explainer->arena, explainer->analysis->view, condition->node);
        say(explainer, SAYS_DEMAND, arena_format(explainer->arena, "%s, for %s", condition->text, at),
            condition->node, NO_ID);
    }
    if (input)
        say(explainer, SAYS_NOTE, "What is fed must fit this declaration; --input or :input changes it",
            NO_ID, NO_ID);
}

Explanation explain(Arena *arena, const Analysis *analysis, Accused accused, const Progress *progress)
{
    Explainer explainer = {arena, analysis, progress, {accused}};
    const View *view = analysis->view;

    say(&explainer, SAYS_SUBJECT,
        accused.node != NO_ID ? node_title(arena, view, accused.node)
                              : tensor_text(&explainer, accused.tensor),
        accused.node, accused.tensor);
    if (accused.doubt)
        say(&explainer, SAYS_NOTE, accused.doubt, NO_ID, NO_ID);
    if (accused.node != NO_ID) {
        explain_node(&explainer, accused);
    } else {
        add_findings(&explainer, accused);
        explain_input(&explainer, accused.tensor);
    }
    return explainer.explanation;
}
