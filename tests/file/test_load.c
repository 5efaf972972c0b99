/* What the loader makes of sound, irregular and broken graphs. */
#include "base/limits.h"
#include "file/fields.h"
#include "tests/file/files.h"

static const char *flaws_of(Arena *arena, const Model *model)
{
    static const char *const kinds[] = {"undefined", "cycle", "redefined", "repeated",
                                        "unsorted",  "stray", "bad",       "opsetless"};
    Text text = {.arena = arena};
    for (int i = 0; i < model->flaws.count; i++) {
        const Flaw *flaw = &model->flaws.items[i];
        text_format(&text, "%s%s %s%s", i ? ", " : "", kinds[flaw->kind], flaw->name,
                    flaw->differs ? "!" : "");
    }
    return text_string(&text);
}

/* The first output of each node of the main graph. */
static const char *order_of(Arena *arena, const Model *model)
{
    Text text = {.arena = arena};
    Ids order = model->scopes.items[MAIN_SCOPE].order;
    for (int i = 0; i < order.count; i++)
        text_append(&text, model->tensors.items[model->nodes.items[order.items[i]].outputs[0]].name);
    return text_string(&text);
}

static void flaws_and_order(void **state)
{
    static const struct {
        const char *model, *flaws, *order;
    } cases[] = {
        {"input x; a = Relu(x); b = Relu(a)", "", "ab"},
        {"input x; c = Add(b, a); b = Relu(a); a = Relu(x); d = Relu(x)", "unsorted b", "abcd"},
        {"input x; b = If(x, then_branch={ r = Relu(a) }); a = Relu(x)", "unsorted a", "ab"},
        {"input x; b = If(x, g={ r = If(x, g={ output a }) }); a = Relu(x)", "unsorted a", "ab"},
        {"input x; a = Add(x, b); b = Relu(a); c = Relu(b); d = Relu(x)", "cycle b", "dabc"},
        {"a = Relu(a); b = Relu(c); c = Relu(b)", "cycle a, cycle c", "abc"},
        {"input x; a = If(x, g={ r = Relu(a) })", "cycle a", "a"},
        {"a = Add(u, u); b = Relu(u); output b, v", "undefined u, undefined v", "ab"},
        {"input x; a = If(x, g={ r = Relu(x) }, h={ s = Relu(r) })", "undefined r", "a"},
        {"input x; x = Relu(x); a = Relu(x)", "redefined x", "xa"},
        {"input x; a = Neg(x); b = If(x, g={ a = Abs(x) }, h={ b = Abs(x); a = [1] })", "redefined a", "ab"},
        {"input x, x; a = Relu(x)", "redefined x", "a"},
        {"k = Constant(value=i64{1}); a = Neg(k); k = Constant(value=typed i64{1})", "repeated k", "kka"},
        {"k = [1]; a = Neg(k); k = Constant(value=i64{2})", "repeated k!", "ka"},
        {"input x; a = Relu(x); value a f32, gone f32", "stray gone", "a"},
        {"w = f32[3]{1,2}; v = typed i64[3]{1,2}; a = Constant(value=f32[-1])", "bad w, bad v, bad value",
         "a"},
        {"w = i8[4294967296,4294967296]{}; v = i8[4294967296,4294967296,0]{}; a = Neg(v)", "bad w", "a"},
        {"input x; a = local.F(x); function local.F(p) -> (q) { q = Add(p, x) }", "undefined x", "a"},
    };
    Files *files = *state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Model *model = model_from_text(cases[i].model);
        assert_string_equal(flaws_of(files->arena, model), cases[i].flaws);
        assert_string_equal(order_of(files->arena, model), cases[i].order);
        model_close(model);
    }
}

static void every_use_gets_the_last_repeated_constant(void **state)
{
    const View *view =
        files_view(*state, "m", "k = Constant(value=i64{1}); a = Neg(k); k = Constant(value=i64{2})");
    assert_int_equal(view_tensor(view, view_node(view, 1)->inputs[0])->producer, 2);
}

static void names_resolve_through_scopes(void **state)
{
    const View *view =
        files_view(*state, "m",
                   "input x f32[N], w f32[2]; w = f32[2]\n"
                   "y = Loop(_, x, body={ input x i64[]; t = Add(x, w); output t, w f32[9] },\n"
                   "         other={ t = Neg(x) })");
    const Node *loop = view_node(view, 0);
    const Scope *body = view_scope(view, loop->attributes[0].graphs[0]),
                *other = view_scope(view, loop->attributes[1].graphs[0]);
    const Node *add = view_node(view, body->nodes.items[0]), *neg = view_node(view, other->nodes.items[0]);
    const Tensor *weight = view_tensor(view, add->inputs[1]);
    assert_int_equal(loop->inputs[0], NO_ID);
    assert_int_equal(add->inputs[0], body->inputs.items[0].tensor);
    assert_int_equal(neg->inputs[0], loop->inputs[1]);
    assert_int_not_equal(add->outputs[0], neg->outputs[0]);
    assert_true(weight->is_input && weight->is_output && weight->data && weight->scope == MAIN_SCOPE);
    assert_int_equal(weight->declared->dims[0].size, 2);
    assert_string_equal(other->attribute, "other");
    assert_int_equal(other->owner, 0);
    assert_int_equal(view_scope(view, MAIN_SCOPE)->slot_count, view->tensors.count);
}

static void functions_are_found_by_domain_name_and_overload(void **state)
{
    const View *view =
        files_view(*state, "m",
                   "input x; a = local.F:two(x); b = local.F(x); c = other.F(x); d = ai.onnx.Relu(x)\n"
                   "function local.F(p, k=7) -> (q) { opset 13; q = Softmax(p, axis=@k:int) }\n"
                   "function local.F:two(p) -> (q) { q = local.F(p) }");
    assert_int_equal(view_node(view, 0)->function, 2);
    assert_int_equal(view_node(view, 1)->function, 1);
    assert_int_equal(view_node(view, 2)->function, NO_ID);
    assert_true(node_is(view_node(view, 3), "Relu"));
    assert_ptr_equal(view_node(view, 0)->op_type, view_node(view, 2)->op_type);
    const Scope *function = view_scope(view, 1);
    assert_int_equal(opsets_version(function->opsets, ""), 13);
    assert_int_equal(function->defaults[0].ints[0], 7);
    assert_int_equal(function->slot_count, 2);
    assert_string_equal(view_node(view, function->nodes.items[0])->attributes[0].reference, "k");
}

static void attributes_of_every_kind_also_in_ir_1(void **state)
{
    for (int ir = 1; ir <= 2; ir++) {
        Files *files = *state;
        const char *text = arena_format(
            files->arena,
            "ir %d; opset 0; Op(a=0.5, b=3, c=\"x\\x00y\", d=f32{1}, e={}, f=[1,2.5], g=[4,5], h=[u,v],"
            " i=[f32{1}], j=[{}], k=sparse(1) f32[3]{2}, l=[sparse(0) f32[1]{1}], m=type seq<f32[2]>,"
            " n=[type i64])",
            ir);
        const View *view = files_view(files, ir == 1 ? "old" : "new", text);
        const Attribute *attributes = view_node(view, 0)->attributes;
        for (AttributeKind kind = ATTRIBUTE_FLOAT; kind <= ATTRIBUTE_TYPES; kind++)
            assert_int_equal(attributes[kind - 1].kind, kind);
        assert_true(attributes[0].floats[0] == 0.5 && attributes[5].floats[1] == 2.5);
        assert_true(attributes[1].ints[0] == 3 && attributes[6].ints[1] == 5);
        assert_string_equal(attributes[2].strings[0], "x\xc0\x80y");
        assert_int_equal(attributes[10].tensors[0].count, 3);
        assert_int_equal(attributes[12].types[0].inner->dims[0].size, 2);
        assert_int_equal(opsets_version(view_scope(view, MAIN_SCOPE)->opsets, ""), 1);
    }
}

static void more_distinct_attributes_than_are_cached(void **state)
{
    enum { NODES = 3000 };
    Files *files = *state;
    Text text = {.arena = files->arena};
    for (int i = 0; i < NODES; i++)
        text_format(&text, "v%d = Op(own=%d, common=7);", i, i);
    const View *view = files_view(files, "m", text_string(&text));
    for (int i = 0; i < NODES; i++) {
        assert_int_equal(node_attribute(view_node(view, i), "own")->ints[0], i);
        assert_int_equal(node_attribute(view_node(view, i), "common")->ints[0], 7);
    }
}

static void types_are_kept_as_written(void **state)
{
    Files *files = *state;
    const View *view = files_view(files, "m",
                                  "input a f32[N,-1,?,0], b f32, c i64[], d map<str,seq<f16[2]>>, e "
                                  "optional<bool[1]>, f sparse<u8[3]>, g");
    Text text = {.arena = files->arena};
    for (TensorId id = 0; id < view->tensors.count; id++) {
        type_print(&text, view_tensor(view, id)->declared);
        text_append(&text, "; ");
    }
    assert_string_equal(
        text_string(&text),
        "f32[N, -1, ?, 0]; f32; i64[]; map<str, seq<f16[2]>>; optional<bool[1]>; sparse u8[3]; ?; ");
}

static void names_may_hold_any_byte(void **state)
{
    const View *view =
        files_view(*state, "m", "input \"a\\x00\", \"a\\xc0\\x80\", a; Sum(a, \"a\\xc0\\x80\", \"a\\x00\")");
    assert_int_equal(view->model->flaws.count, 0);
    assert_memory_equal(view_node(view, 0)->inputs, ((TensorId[]){2, 1, 0}), 3 * sizeof(TensorId));
}

static void a_field_of_the_wrong_wire_type_is_passed_over(void **state)
{
    Files *files = *state;
    Bytes bytes = bytes_join(files->arena, model_text_bytes(files->arena, "ir 7; Relu(f32[1])"),
                             LITERAL(files->arena, "\x0a\x02\x08\x01"));
    assert_int_equal(files_view_bytes(files, "m", bytes)->model->ir_version, 7);
}

static void node_properties_are_read_on_demand(void **state)
{
    Files *files = *state;
    Arena *arena = files->arena;
    Bytes entry = bytes_field(arena, IN_NODE_PROPERTY, LITERAL(arena, "\x0a\x05scope\x12\x03top"));
    Bytes graph = bytes_field(arena, IN_MODEL_GRAPH, bytes_field(arena, IN_GRAPH_NODE, entry));
    const View *view = files_view_bytes(files, "m", graph);
    assert_string_equal(model_node_property(view->model, view_node(view, 0), "scope", arena), "top");
    assert_null(model_node_property(view->model, view_node(view, 0), "other", arena));
}

static const char *repeated(Arena *arena, const char *part, int count)
{
    Text text = {.arena = arena};
    for (int i = 0; i < count; i++)
        text_append(&text, part);
    return text_string(&text);
}

static void limits_hold_on_both_sides(void **state)
{
    static const struct {
        const char *before, *opening, *middle, *closing, *after;
        int limit;
        const char *refusal;
    } cases[] = {
        {"input x; ", "If(x, g={ ", "Relu(x)", " })", "", LIMIT_NESTING, "subgraphs are nested more than"},
        {"input x ", "seq<", "f32", ">", "", LIMIT_NESTING, "types are nested more than"},
        {"input x f32[1", ",1", "", "", "]", LIMIT_RANK - 1, "a shape has 65 axes"},
        {"w = f32[1", ",1", "", "", "]", LIMIT_RANK - 1, "a constant has 65 axes"},
    };
    Files *files = *state;
    Arena *arena = files->arena;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        for (int count = cases[i].limit; count <= cases[i].limit + 1; count++) {
            const char *text =
                arena_format(arena, "%s%s%s%s%s", cases[i].before, repeated(arena, cases[i].opening, count),
                             cases[i].middle, repeated(arena, cases[i].closing, count), cases[i].after);
            if (count == cases[i].limit)
                model_close(model_from_text(text));
            else
                assert_contains(files_refusal(files, model_text_bytes(arena, text)), cases[i].refusal);
        }
    }
}

static void a_long_chain_in_reverse_is_sorted_without_recursion(void **state)
{
    enum { LENGTH = 50000 };
    Files *files = *state;
    Text text = {.arena = files->arena};
    for (int i = LENGTH; i > 0; i--)
        text_format(&text, "v%d = Neg(v%d);", i, i - 1);
    text_append(&text, "input v0");
    Ids order = view_scope(files_view(files, "m", text_string(&text)), MAIN_SCOPE)->order;
    for (int i = 0; i < LENGTH; i++)
        assert_int_equal(order.items[i], LENGTH - 1 - i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILES_TEST(flaws_and_order),
        FILES_TEST(every_use_gets_the_last_repeated_constant),
        FILES_TEST(names_resolve_through_scopes),
        FILES_TEST(functions_are_found_by_domain_name_and_overload),
        FILES_TEST(attributes_of_every_kind_also_in_ir_1),
        FILES_TEST(more_distinct_attributes_than_are_cached),
        FILES_TEST(types_are_kept_as_written),
        FILES_TEST(names_may_hold_any_byte),
        FILES_TEST(a_field_of_the_wrong_wire_type_is_passed_over),
        FILES_TEST(node_properties_are_read_on_demand),
        FILES_TEST(limits_hold_on_both_sides),
        FILES_TEST(a_long_chain_in_reverse_is_sorted_without_recursion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
