/* Questions: the repairs that wait for the user to say what a node meant. */
#ifndef ONNXED_REPORT_QUESTIONS_H
#define ONNXED_REPORT_QUESTIONS_H

#include "document/document.h"
#include "report/report.h"

/* What is left to someone for whom no reading is right. */
#define NO_READING_FITS "If no answer is right, export the model again with the sizes that you need."

static inline bool is_open_question(const Repair *repair)
{
    return repair->reading_count && !repair->applied;
}

int count_open_questions(const State *state);
/* The repairs that --repair would make. */
int count_certain_repairs(const State *state);
/* "3 more nodes that are alike" */
const char *alike_nodes(Arena *arena, const Repair *question);
/* For completion, all that may follow --choose or :repair: "KEY", "KEY=1", "KEY=keep". */
Notes repair_arguments(Arena *arena, const State *state);

/* Each open question, with the option that gives each answer. */
void report_questions(Report *report, const State *state);
/* After a refusal, the command that saves the part before it; if there is such a part. */
void report_cut(Report *report, const Document *document);

#endif
