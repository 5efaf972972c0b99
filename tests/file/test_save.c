/* Whatever a patch can say is saved just as if the model had been written that way. */
#include "file/fields.h"
#include "rewrite/builder.h"
#include "tests/file/files.h"

static const Type *fixed_type(Arena *arena, int64_t size)
{
    DeclaredDim dim = {DECLARED_FIXED, size};
    Type type = {TYPE_TENSOR, ELEMENT_FLOAT32, 1, COPY_ARRAY(arena, DeclaredDim, &dim, 1)};
    return COPY_ARRAY(arena, Type, &type, 1);
}

static const Type *as_declared(void *view, ScopeId scope, ValueInfoRole role, const ValueInfo *record)
{
    (void)scope;
    (void)role;
    return record->tensor == NO_ID ? NULL : view_tensor(view, record->tensor)->declared;
}

static void records_are_rewritten_added_and_dropped(void **state)
{
    Files *files = *state;
    View *view =
        files_view(files, "m",
                   "input x f32[N]; a = Neg(x); b = Neg(a); y = If(b, g={ r = Neg(b); output r f32[1] })\n"
                   "output y f32[1]; value a f32[1], gone f32");
    const char *const changed[] = {"x", "b", "r"};
    for (int i = 0; i < COUNT_OF(changed); i++)
        patch_declare(view, tensor_named(view, changed[i]), fixed_type(files->arena, 300));
    patch_declare(view, tensor_named(view, "a"), NULL);
    patch_declare(view, tensor_named(view, "y"), NULL);
    assert_saves_as(
        files, view, &(SaveOptions){as_declared, view},
        "input x f32[300]; a = Neg(x); b = Neg(a); y = If(b, g={ r = Neg(b); output r f32[300] })\n"
        "output y; value b f32[300]");
}

static void every_kind_of_type_is_written(void **state)
{
    const char *text =
        "input a seq<f32[N,?]>, b map<i64,f32>, c optional<seq<u8[]>>, d sparse<f32[2]>, e ?[1]";
    Files *files = *state;
    View *view = files_view(files, "m", "input a f32[1], b, c seq<f32>, d f32[7], e f32[1,2]");
    const View *wanted = files_view(files, "wanted", text);
    for (TensorId id = 0; id < view->tensors.count; id++)
        patch_declare(view, id, view_tensor(wanted, id)->declared);
    assert_saves_as(files, view, &(SaveOptions){as_declared, view}, text);
}

static void nodes_and_constants_come_and_go(void **state)
{
    Files *files = *state;
    View *view =
        files_view(files, "m", "input x; old = [1]; a = Neg(x); y = Reshape(a, old); output y; value a f32");
    TensorId shape = patch_add_tensor(view, MAIN_SCOPE, "shape"), x = tensor_named(view, "x");
    TensorId operands[] = {
        x, build_constant((Builder){view, 1}, "more",
                          data_of_integers(files->arena, 1, &(int64_t){2}, (int64_t[]){-1, 4}))};
    Attribute axis = {"axis", .kind = ATTRIBUTE_INT, .count = 1, .ints = (int64_t[]){0}};
    patch_add_node(view, 1,
                   (Node){"join", "Concat", .input_count = 2, .output_count = 1, .attribute_count = 1,
                          .inputs = operands, .outputs = &shape, .attributes = &axis});
    patch_set_input(view, 1, 0, x);
    patch_set_input(view, 1, 1, shape);
    patch_sweep(view);
    assert_saves_as(files, view, NULL,
                    "input x; more = [-1,4]; shape = Concat@join(x, more, axis=0); y = Reshape(x, shape)");
}

static void new_attributes_of_every_kind_are_packed(void **state)
{
    const char *text = "Op(keep=1, a=0.5, b=-3, c=\"x\\x00y\", d=i64{1}, f=[1,2.5], g=[4,5], h=[u,v], m=type "
                       "seq<f32[2]>, r=@k:ints)";
    Files *files = *state;
    View *view = files_view(files, "m", "Op(keep=1, drop=2, a=7)");
    const Node *wanted = view_node(files_view(files, "wanted", text), 0);
    patch_remove_attribute(view, 0, "drop");
    for (int i = 1; i < wanted->attribute_count; i++) {
        Attribute attribute = wanted->attributes[i];
        attribute.span = (Span){0};
        attribute.tensors =
            attribute.tensors ? data_of_integers(files->arena, 1, &(int64_t){1}, (int64_t[]){1}) : NULL;
        patch_set_attribute(view, 0, attribute);
    }
    assert_saves_as(files, view, NULL, text);
}

static void a_renamed_tensor_is_renamed_everywhere(void **state)
{
    const char *pattern = "input X f32[1]; W = typed f32{1}; S = sparse(0) f32[2]{1}; A = Sum(X, W, S)\n"
                          "y = If(A, g={ r = local.F(A); output r, X }); output y, A; value W f32[1]\n"
                          "function local.F(P) -> (Q) { Q = Neg(P) }";
    const char *renamed = "input x f32[1]; w = typed f32{1}; s = sparse(0) f32[2]{1}; a = Sum(x, w, s)\n"
                          "y = If(a, g={ r = local.F(a); output r, x }); output y, a; value w f32[1]\n"
                          "function local.F(p) -> (q) { q = Neg(p) }";
    Files *files = *state;
    View *view = files_view(files, "m", pattern);
    for (const char *name = "XWSAPQ"; *name; name++)
        patch_rename_tensor(view, tensor_named(view, (char[]){*name, 0}), (char[]){*name - 'A' + 'a', 0});
    assert_saves_as(files, view, NULL, renamed);
}

static void replaced_data_is_rewritten_and_listed_up_to_ir_3(void **state)
{
    Files *files = *state;
    const Data *data = data_of_integers(files->arena, 1, &(int64_t){2}, (int64_t[]){5, 6});
    for (int ir = 3; ir <= 4; ir++) {
        View *view = files_view(
            files, ir == 3 ? "old" : "new",
            arena_format(files->arena, "ir %d; a = typed f32{1}; b = external(w.bin) f32[1]; Sum(a, b)", ir));
        patch_tensor(view, 0)->data = patch_tensor(view, 1)->data = data;
        patch_set_input(view, 0, 2, build_constant((Builder){view, 0}, "c", data));
        patch_settle(view);
        assert_saves_as(files, view, NULL,
                        arena_format(files->arena, "ir %d; a = [5,6]; b = [5,6]; c = [5,6]; Sum(a, b, c); %s",
                                     ir, ir == 3 ? "input c i64[2]" : ""));
    }
}

static void nodes_move_out_of_a_subgraph(void **state)
{
    Files *files = *state;
    View *view =
        files_view(files, "m", "input x; y = If(x, g={ k = [1]; r = Add(x, k); value r f32 }); z = Neg(y)");
    patch_move_tensor(view, tensor_named(view, "k"), MAIN_SCOPE);
    patch_move_node(view, 1, 0);
    patch_set_input(view, 2, 0, tensor_named(view, "r"));
    patch_remove_node(view, 0);
    patch_settle(view);
    assert_saves_as(files, view, NULL, "input x; k = [1]; r = Add(x, k); z = Neg(r)");
}

/* A node and an input, each level with a field that the schema lacks, and the input with denotations. */
static Bytes model_from_the_future(Arena *arena, char name, char size)
{
    Bytes unknown = LITERAL(arena, "\xfa\x07\x03new");
    Bytes dim = bytes_of(arena, (char[]){0x08, size, 0x1a, 1, 'B'}, 5);
    Bytes shape = bytes_field(arena, IN_TENSOR_TYPE_SHAPE, bytes_field(arena, IN_SHAPE_DIM, dim));
    Bytes tensor = bytes_field(arena, IN_TYPE_TENSOR, bytes_join(arena, LITERAL(arena, "\x08\x01"), shape));
    Bytes type =
        bytes_field(arena, IN_VALUE_INFO_TYPE, bytes_join(arena, tensor, LITERAL(arena, "\x32\x05IMAGE")));
    Bytes named = bytes_of(arena, (char[]){0x0a, 1, name}, 3);
    Bytes input = bytes_join(arena, bytes_join(arena, named, type),
                             LITERAL(arena, "\x1a\x03"
                                            "doc"));
    Bytes node = bytes_join(arena,
                            bytes_join(arena, named,
                                       LITERAL(arena, "\x22\x03Neg\x32\x03"
                                                      "doc")),
                            unknown);
    Bytes graph =
        bytes_join(arena, bytes_field(arena, IN_GRAPH_NODE, node), bytes_field(arena, IN_GRAPH_INPUT, input));
    graph =
        bytes_join(arena, bytes_join(arena, graph, bytes_field(arena, IN_GRAPH_ANNOTATION, named)), unknown);
    return bytes_join(arena, bytes_field(arena, IN_MODEL_GRAPH, graph), unknown);
}

static void unknown_fields_doc_strings_and_denotations_survive(void **state)
{
    Files *files = *state;
    View *view = files_view_bytes(files, "m", model_from_the_future(files->arena, 'x', 1));
    patch_rename_tensor(view, 0, "z");
    patch_declare(view, 0, fixed_type(files->arena, 9));
    assert_true(
        view_save(view, files_path(files, "saved"), &(SaveOptions){as_declared, view}, &files->error));
    assert_file_is(files, "saved", model_from_the_future(files->arena, 'z', 9));
}

static void an_unedited_save_keeps_any_encoding(void **state)
{
    Files *files = *state;
    Bytes odd = LITERAL(files->arena, "\x3a\x87\x00"
                                      "\x5a\x03\x0a\x01x\x0a\x00"
                                      "\x08\x83\x80\x00");
    assert_true(
        view_save(files_view_bytes(files, "m", odd), files_path(files, "saved"), NULL, &files->error));
    assert_file_is(files, "saved", odd);
}

static void large_payloads_are_copied_around_an_edit(void **state)
{
    Files *files = *state;
    View *view =
        files_view(files, "m", "input x f32[1]; w = f32[1500,1500]; v = typed f32[300,300]; Sum(x, w, v)");
    patch_declare(view, 0, fixed_type(files->arena, 1000));
    assert_saves_as(files, view, &(SaveOptions){as_declared, view},
                    "input x f32[1000]; w = f32[1500,1500]; v = typed f32[300,300]; Sum(x, w, v)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILES_TEST(records_are_rewritten_added_and_dropped),
        FILES_TEST(every_kind_of_type_is_written),
        FILES_TEST(nodes_and_constants_come_and_go),
        FILES_TEST(new_attributes_of_every_kind_are_packed),
        FILES_TEST(a_renamed_tensor_is_renamed_everywhere),
        FILES_TEST(replaced_data_is_rewritten_and_listed_up_to_ir_3),
        FILES_TEST(nodes_move_out_of_a_subgraph),
        FILES_TEST(unknown_fields_doc_strings_and_denotations_survive),
        FILES_TEST(an_unedited_save_keeps_any_encoding),
        FILES_TEST(large_payloads_are_copied_around_an_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
