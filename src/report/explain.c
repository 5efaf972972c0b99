#include "report/explain.h"

#include "report/solve.h"

const char *saying_label(Saying kind)
{
    static const char *const labels[] = {
        [SAYS_SUBJECT] = "",          [SAYS_FINDING] = "  found  ", [SAYS_DEMAND] = "  needs  ",
        [SAYS_OPERAND] = "  reads  ", [SAYS_AXIS] = "           ",  [SAYS_NOTE] = "  "};
    return labels[kind];
}

void report_explanation(Report *report, const Explanation *explanation)
{
    for (int i = 0; i < explanation->sentences.count; i++) {
        const Sentence *sentence = &explanation->sentences.items[i];
        report_text(report, STYLE_FAINT, saying_label(sentence->kind));
        report_line(report,
                    sentence->kind == SAYS_SUBJECT ? STYLE_HEADING
                    : sentence->kind == SAYS_NOTE  ? STYLE_FAINT
                                                   : STYLE_PLAIN,
                    "%s", sentence->text);
    }
    report_why(report, explanation->steps);
}

static void json_sentences(Json *json, const char *key, const Explanation *explanation, Saying kind)
{
    json_array(json, key);
    for (int i = 0; i < explanation->sentences.count; i++)
        if (explanation->sentences.items[i].kind == kind)
            json_string(json, NULL, explanation->sentences.items[i].text);
    json_close(json);
}

void json_explanation(Json *json, const View *view, const Explanation *explanation)
{
    Accused accused = explanation->accused;
    json_string(json, "node", accused.node == NO_ID ? NULL : view_node_label(view, accused.node));
    json_string(json, "tensor", accused.tensor == NO_ID ? NULL : view_tensor(view, accused.tensor)->name);
    json_sentences(json, "findings", explanation, SAYS_FINDING);
    json_sentences(json, "needs", explanation, SAYS_DEMAND);
    json_sentences(json, "operands", explanation, SAYS_OPERAND);
    json_sentences(json, "notes", explanation, SAYS_NOTE);
    json_why(json, view, explanation->steps);
}
