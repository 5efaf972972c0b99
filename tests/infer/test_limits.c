/* Inference on both sides of its limits. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/limits.h"
#include "file/load.h"
#include "infer/engine.h"
#include "tests/support/model.h"

typedef struct {
    Text text; /* The model to come. */
    Model *model;
    const Analysis *analysis;
    int64_t visits;
} Trial;

static int set_up(void **state)
{
    Arena *arena = arena_create();
    if (!arena)
        return -1;
    *state = COPY_ARRAY(arena, Trial, &(Trial){{.arena = arena}}, 1);
    return 0;
}

static int tear_down(void **state)
{
    Trial *trial = *state;
    if (trial->model)
        model_close(trial->model);
    arena_destroy(trial->text.arena);
    return 0;
}

static void count_visit(void *context, Engine *engine, NodeId node)
{
    ((Trial *)context)->visits++;
    engine_run_node(engine, node);
}

/* Infers the text so far with this ending, and gives the first output. */
static const Fact *finish(Trial *trial, const char *ending)
{
    if (trial->model)
        model_close(trial->model);
    text_append(&trial->text, ending);
    Model *model = trial->model = model_from_text(text_string(&trial->text));
    text_truncate(&trial->text, 0);
    trial->visits = 0;
    trial->analysis = infer(model->arena, view_create(model->arena, model),
                            &(InferOptions){.visit = count_visit, .context = trial});
    return analysis_fact(trial->analysis, NULL, model->scopes.items[MAIN_SCOPE].outputs.items[0].tensor);
}

static void assert_clean(const Trial *trial)
{
    const Findings *findings = &trial->analysis->findings;
    assert_string_equal(findings->count ? findings->items[0].message : "", "");
}

static void assert_found(const Trial *trial, const char *words)
{
    const Findings *findings = &trial->analysis->findings;
    assert_int_equal(findings->count, 1);
    assert_int_equal(findings->items[0].severity, SEVERITY_ERROR);
    assert_non_null(strstr(findings->items[0].message, words));
}

static const Fact *of_rank(Trial *trial, int rank)
{
    return finish(trial, arena_format(trial->text.arena, "Reshape(f32[1], i64[%d]{1})", rank));
}

static void rank(void **state)
{
    assert_int_equal(of_rank(*state, LIMIT_RANK)->shape.rank, LIMIT_RANK);
    assert_clean(*state);
    of_rank(*state, LIMIT_RANK + 1);
    assert_found(*state, "the limit is");
    of_rank(*state, LIMIT_KNOWN_VALUES + 1);
    assert_found(*state, "the limit is");
}

static bool sum_is_known(Trial *trial, int terms)
{
    text_append(&trial->text, "Concat(");
    for (int i = 0; i < terms; i++)
        text_format(&trial->text, "f32[n%d], ", i);
    const Fact *sum = finish(trial, "axis=0)");
    assert_clean(trial);
    return fact_is_known(sum);
}

static void terms(void **state)
{
    assert_true(sum_is_known(*state, LIMIT_DIM_TERMS));
    assert_false(sum_is_known(*state, LIMIT_DIM_TERMS + 1));
}

/* Each step makes n into min(n, m) + max(n, k), which is twice as long. */
static const Dim *doubled(Trial *trial, int steps)
{
    text_append(&trial->text, "s0 = Shape(f32[n])\n");
    for (int i = 0; i < steps; i++)
        text_format(&trial->text, "s%d = Add(Min(s%d, Shape(f32[m%d])), Max(s%d, Shape(f32[k%d])))\n", i + 1,
                    i, i, i, i);
    const Fact *fact = finish(trial, arena_format(trial->text.arena, "ConstantOfShape(s%d)", steps));
    assert_clean(trial);
    return fact->shape.sizes[0].dim;
}

static void expression_size(void **state)
{
    const Dim *longest = doubled(*state, 7);
    assert_false(longest->hidden);
    assert_in_range(longest->weight, LIMIT_DIM_WEIGHT / 2, LIMIT_DIM_WEIGHT);
    assert_true(doubled(*state, 8)->hidden);
    assert_true(doubled(*state, 200)->hidden);
}

static bool values_are_followed(Trial *trial, int count)
{
    const Fact *fact = finish(
        trial, arena_format(trial->text.arena, "ConstantOfShape(Gather(Range(0, %d, 1), [7]))", count));
    return size_is(fact->shape.sizes[0], 7);
}

static void known_values(void **state)
{
    assert_true(values_are_followed(*state, LIMIT_KNOWN_VALUES));
    assert_false(values_are_followed(*state, LIMIT_KNOWN_VALUES + 1));
}

/* So many functions, each of which calls the next once or twice. */
static const Fact *call_chain(Trial *trial, int depth, bool twice)
{
    text_append(&trial->text, "function f.F0(a) -> (b) { b = Relu(a) }\n");
    for (int i = 1; i < depth; i++) {
        const char *operand = twice ? arena_format(trial->text.arena, "f.F%d(a)", i - 1) : "a";
        text_format(&trial->text, "function f.F%d(a) -> (b) { b = f.F%d(%s) }\n", i, i - 1, operand);
    }
    return finish(trial, arena_format(trial->text.arena, "f.F%d(f32[])", depth - 1));
}

static void call_depth(void **state)
{
    assert_true(fact_is_known(call_chain(*state, LIMIT_CALL_DEPTH, false)));
    assert_clean(*state);
    call_chain(*state, LIMIT_CALL_DEPTH + 1, false);
    assert_found(*state, "deep");
}

/* Depth d costs 2.5 * 2^d nodes and calls. */
static void function_expansion(void **state)
{
    Trial *trial = *state;
    assert_true(fact_is_known(call_chain(trial, 19, true)));
    assert_clean(trial);
    for (int depth = 20; depth <= 60; depth += 40) {
        call_chain(trial, depth, true);
        assert_found(trial, "expand");
        assert_int_equal(trial->visits, 1);
    }
}

static void expansion_is_refused_before_inferring(void **state)
{
    Trial *trial = *state;
    /* Each function calls all twelve, so there are 12! paths that repeat none. */
    for (int i = 0; i < 12; i++) {
        text_format(&trial->text, "function f.F%d(a) -> (b) { b = Sum(a", i);
        for (int k = 0; k < 12; k++)
            text_format(&trial->text, ", f.F%d(a)", k);
        text_append(&trial->text, ") }\n");
    }
    finish(trial, "f.F0(f32[])");
    assert_found(trial, "expand");
    assert_int_equal(trial->visits, 1);

    /* The doubling is in subgraphs, which a caller hands over. */
    text_append(&trial->text, "function f.F0(a) -> (b) { b = Not(a) }\n");
    for (int i = 1; i < 30; i++)
        text_format(
            &trial->text,
            "function f.F%d(a) -> (b) { b = f.Twice:%d(a, g={f.F%d(a)}) }\n"
            "function f.Twice:%d(a, g=) -> (b) { b = If(a, then_branch=@g:graph, else_branch=@g:graph) }\n",
            i, i, i - 1, i);
    finish(trial, "f.F29(bool[])");
    assert_found(trial, "expand");
    assert_int_equal(trial->visits, 1);
}

static void recursion_and_cycles(void **state)
{
    finish(*state, "function f.F(a) -> (b) { b = f.F(a) }; f.F(f32[2])");
    assert_found(*state, "calls itself");
    finish(*state,
           "function f.F(a) -> (b) { b = f.G(a) }; function f.G(a) -> (b) { b = f.F(a) }; f.F(f32[2])");
    assert_found(*state, "calls itself");
    finish(*state, "a = Add(a, f32[2])");
    assert_found(*state, "cycle");
    finish(*state, "a = If(bool[], then_branch={Relu(a)}, else_branch={Relu(a)})");
    assert_found(*state, "cycle");
}

/* Loops in loops, in each of which the carried tensor grows. */
static int64_t nested_visits(Trial *trial, int depth, const char *limit)
{
    text_append(&trial->text, "input n i64[], v0 f32[2,3]\n");
    for (int i = 1; i <= depth; i++)
        text_format(&trial->text, "w%d = Loop(%s, _, v0, body={input i%d i64[], go%d bool[], v%d\n", i, limit,
                    i, i, i);
    text_format(&trial->text, "w%d = Relu(v0)\n", depth + 1);
    for (int i = depth; i >= 1; i--)
        text_format(&trial->text, "u%d = Concat(v%d, v%d, w%d, axis=0); output go%d, u%d})\n", i, i, i, i + 1,
                    i, i);
    const Fact *fact = finish(trial, "");
    assert_clean(trial);
    assert_true(size_is(fact->shape.sizes[1], 3));
    return trial->visits;
}

static void nested_loops(void **state)
{
    enum { DEPTH = LIMIT_NESTING - 1 };
    assert_in_range(nested_visits(*state, DEPTH, "n"), DEPTH, 2 * DEPTH * DEPTH);
    assert_in_range(nested_visits(*state, DEPTH, "3"), DEPTH, LIMIT_EXPANSION);
}

static void overflow(void **state)
{
    assert_true(
        size_is(finish(*state, "Tile(f32[4611686018427387903], [2])")->shape.sizes[0], INT64_MAX - 1));
    assert_clean(*state);
    static const char *const BEYOND[] = {
        "Tile(f32[4611686018427387904], [2])",
        "Concat(f32[9223372036854775807], f32[1], axis=0)",
        "Expand(f32[1], [4294967296,4294967296])",
        "Pad(f32[2], [9223372036854775807,0])",
        "Range(-9223372036854775807, 9223372036854775807, 1)",
        "Reshape(f32[4], [4294967296,4294967296])",
    };
    for (int i = 0; i < COUNT_OF(BEYOND); i++) {
        finish(*state, BEYOND[i]);
        assert_found(*state, "overflows");
    }
}

#define TRIAL(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL(rank),
        TRIAL(terms),
        TRIAL(expression_size),
        TRIAL(known_values),
        TRIAL(call_depth),
        TRIAL(function_expansion),
        TRIAL(expansion_is_refused_before_inferring),
        TRIAL(recursion_and_cycles),
        TRIAL(nested_loops),
        TRIAL(overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
