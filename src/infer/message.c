/* The findings that end a rule. Each names the node, says what is wrong, and lists the operands. */
#include "infer/describe.h"
#include "infer/internal.h"

enum { MOST_OPERANDS = 6, MOST_VALUES = 8 };

static void list_operands(Text *text, Op *op)
{
    int listed = 0;
    for (int i = 0; i < input_count(op); i++) {
        if (!has_input(op, i))
            continue;
        if (listed++ == MOST_OPERANDS) {
            text_append(text, ", ...");
            return;
        }
        const Fact *fact = input_fact(op, i);
        text_format(text, "%s%s ", listed == 1 ? ". Operands: " : ", ", input_name(op, i));
        fact_print(text, fact);
        int before = text->count;
        text_append(text, " = ");
        if (fact->value_count > MOST_VALUES || !fact_print_values(text, fact))
            text_truncate(text, before);
    }
}

static void report(Op *op, Severity severity, FindingCode code, const char *reason, Size a, Size b)
{
    Engine *engine = op->engine;
    Text text = analysis_text(engine->analysis, engine->arena);
    text_format(&text, "%s %s", op_type(op), view_node_label(engine->view, op->id));
    if (engine->frame->caller)
        text_format(&text, " (called by %s)", view_node_label(engine->view, engine->frame->call));
    text_format(&text, ": %s", reason);
    list_operands(&text, op);
    Finding *finding = engine_report(engine, severity, code, op->id, NO_ID, "%s", text_string(&text));
    finding->from_values = op_depends_on_values(op);
    finding->sides[0] = a;
    finding->sides[1] = b;
}

/* A finding of this node that ends its rule. Either size's dim may be NULL. */
static _Noreturn void op_fail(Op *op, FindingCode code, const char *reason, Size a, Size b)
{
    report(op, SEVERITY_ERROR, code, reason, a, b);
    longjmp(op->end, 1);
}

static const char *compare_sizes(Op *op, const char *fallback, Size a, Size b)
{
    Text text = {.arena = op_arena(op)};
    bool bare = !size_has_place(a) || !size_has_place(b);
    text_format(&text, "%s%s", op->reason ? op->reason : fallback, bare ? ": " : ", but ");
    (bare ? describe_amount : describe_size)(&text, op->engine->analysis, op->engine->frame, a);
    text_append(&text, bare ? " against " : " and ");
    (bare ? describe_amount : describe_size)(&text, op->engine->analysis, op->engine->frame, b);
    return text_string(&text);
}

void op_fail_sizes(Op *op, const char *fallback, Size a, Size b)
{
    op_fail(op, FINDING_SHAPE_CONFLICT, compare_sizes(op, fallback, a, b), a, b);
}

void op_warn_sizes(Op *op, const char *fallback, Size a, Size b)
{
    const char *reason =
        arena_format(op_arena(op), "%s; ONNX Runtime runs it unchecked, and the results may be wrong",
                     compare_sizes(op, fallback, a, b));
    report(op, SEVERITY_WARNING, FINDING_IRREGULAR_GRAPH, reason, a, b);
}

#define FAIL_WITH_FORMAT(code)                  \
    Text text = {.arena = op_arena(op)};        \
    va_list arguments;                          \
    va_start(arguments, format);                \
    text_format_list(&text, format, arguments); \
    va_end(arguments);                          \
    op_fail(op, code, text_string(&text), (Size){0}, (Size){0})

void conflict(Op *op, const char *format, ...)
{
    FAIL_WITH_FORMAT(FINDING_SHAPE_CONFLICT);
}

void type_conflict(Op *op, const char *format, ...)
{
    FAIL_WITH_FORMAT(FINDING_TYPE_CONFLICT);
}

void malformed(Op *op, const char *format, ...)
{
    FAIL_WITH_FORMAT(FINDING_MALFORMED_GRAPH);
}
