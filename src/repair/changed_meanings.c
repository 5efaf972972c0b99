#include "repair/changed_meanings.h"

#include <string.h>

#include "infer/meaning.h"

/* Before opset 13 it worked on all axes from `axis` on, by default from 1; since then on that axis alone. */
static bool softmax_differs(const Site *site)
{
    Shape shape = operand_shape(site, 0);
    if (site_int(site, "axis", 1) == -1)
        return false;
    int old = axis_position(site_int(site, "axis", 1), shape.rank),
        now = axis_position(site_int(site, "axis", -1), shape.rank);
    for (int axis = old; old >= 0 && axis < shape.rank; axis++)
        if (axis != now && !dim_is(shape.sizes[axis].dim, 1))
            return true;
    return old < 0;
}

/* Opset 16 shifts the regions by half a pixel, unless it is told not to. */
static bool roi_align_differs(const Site *site)
{
    return !site_attribute(site, "coordinate_transformation_mode");
}

/* The default axis was 1, and from opset 20 on is the last before the real and imaginary parts. */
static bool dft_differs(const Site *site)
{
    return !site_attribute(site, "axis") && site_operand(site, 2) == NO_ID &&
           operand_shape(site, 0).rank != 3;
}

static const struct {
    const char *op_type;
    int opset;
    bool (*differs)(const Site *site);
} CHANGES[] = {
    {"DFT", 20, dft_differs},
    {"Hardmax", 13, softmax_differs},
    {"LogSoftmax", 13, softmax_differs},
    {"RoiAlign", 16, roi_align_differs},
    {"Softmax", 13, softmax_differs},
};

/* The opset at which the node's meaning changed, if it may have been written for the other side; else 0. */
static int doubtful_opset(const Analysis *analysis, NodeId id, OtherOpsets written_for)
{
    const Node *node = view_node(analysis->view, id);
    for (int i = 0; !node->removed && i < COUNT_OF(CHANGES); i++) {
        if (!node_is(node, CHANGES[i].op_type))
            continue;
        Site site = site_at(analysis, NULL, id);
        if ((site.opset >= CHANGES[i].opset ? written_for.earlier : written_for.later) &&
            CHANGES[i].differs(&site))
            return CHANGES[i].opset;
    }
    return 0;
}

static bool is_answered(const RepairRequest *request)
{
    for (int i = 0; i < request->choices.count; i++) {
        RepairChoice choice = request->choices.items[i];
        if (!choice.key || strcmp(choice.key, OPSET_KEY) != 0)
            continue;
        if (choice.reading != 1 && choice.reading != ANSWER_KEEP)
            guard_fail("the question '%s' has one answer; write %s=keep", OPSET_KEY, OPSET_KEY);
        return true;
    }
    return false;
}

void ask_about_changed_meanings(Repaired *result, const RepairRequest *request, OtherOpsets written_for)
{
    static const char *const readings[] = {"as it is: it is meant as the model's opset defines it"};
    Analysis *analysis = result->analysis;
    const View *view = analysis->view;
    Repair question = {OPSET_KEY, NO_ID, NO_ID, .after = "as it is", .reading_count = 1, readings};
    int changed_at = 0;
    for (NodeId id = 0; (written_for.earlier || written_for.later) && id < view->nodes.count; id++) {
        int opset = doubtful_opset(analysis, id, written_for);
        question.alike += opset && changed_at;
        question.node = opset && !changed_at ? id : question.node;
        changed_at = changed_at ? changed_at : opset;
    }
    if (!changed_at)
        return;
    const Node *node = view_node(view, question.node);
    const char *title =
        arena_format(view->arena, "%s %s", node->op_type, view_node_label(view, question.node));
    question.subject = arena_format(view->arena, "%s: meaning", title);
    question.before =
        arena_format(view->arena, "that of opset %d", site_at(analysis, NULL, question.node).opset);
    question.applied = is_answered(request);
    PUSH(view->arena, result->repairs, question);
    if (!question.applied)
        PUSH(analysis->arena, analysis->findings,
             (Finding){SEVERITY_ERROR, FINDING_MALFORMED_GRAPH, question.node, NO_ID,
                       .message = arena_format(analysis->arena,
                                               "%s: its meaning changed at opset %d, and other nodes of this "
                                               "model were written for another opset than the model states",
                                               title, changed_at)});
}
