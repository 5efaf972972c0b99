/* What the graph requires of each input, with the nodes that demand it. */
#include "solve/solve.h"
#include "ui/panes/panes.h"
#include "ui/present.h"
#include "ui/progress.h"

static void add_demand(Editor *editor, Pane *pane, Ink style, const char *text, NodeId node)
{
    Line *line = pane_field(pane, AT_NODE(node), "", 2);
    line_add(line, style, text);
    if (node != NO_ID)
        line_format(line, INK_FAINT, "  for %s %s", place_role(editor, AT_NODE(node)),
                    place_name(editor, AT_NODE(node)));
}

static void add_input(Editor *editor, Pane *pane, const Solution *solution, const SolvedInput *input)
{
    Line *line = pane_line(pane, AT_TENSOR(input->tensor));
    line_format(line, INK_HEADING, "%s  ", place_name(editor, AT_TENSOR(input->tensor)));
    present_tensor(editor, line, input->tensor);
    const Type *deduced = solution_accept(pane->arena, solution, input->tensor);
    if (deduced) {
        Text text = editor_text(editor, pane->arena);
        declared_shape_print(&text, deduced->rank, deduced->dims);
        line_add(line, INK_FAINT, "  has to be ");
        line_add(line, INK_CHANGED, text_string(&text));
    }
    for (int i = 0; i < input->conditions.count; i++) {
        const Condition *condition = &solution->conditions.items[input->conditions.items[i]];
        add_demand(editor, pane, INK_PLAIN, condition->text, condition->node);
    }
    if (!input->conditions.count)
        add_demand(editor, pane, INK_FAINT, "no condition was found", NO_ID);
}

static void build(Editor *editor, Pane *pane)
{
    const Solution *solution = solve(pane->arena, editor->state->analysis, progress_shown(editor, "Solving"));
    if (solution->contradiction)
        add_demand(editor, pane, INK_ERROR, solution->contradiction, solution->contradicting_node);
    for (int i = 0; i < solution->input_count; i++)
        add_input(editor, pane, solution, &solution->inputs[i]);
    if (solution->cut_short)
        line_add(pane_line(pane, NOWHERE), INK_WARNING, "The search was cut short, so more may be required.");
}

const PaneKind SOLVE_PAGE = {"What the inputs must be", IN_PLACES, build};
