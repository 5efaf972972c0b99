/* The versions are those of the list in ONNX's onnx.proto, and of its table of releases. */
#include "schema/ir_version.h"

#include <inttypes.h>
#include <string.h>

#include "file/training.h"
#include "schema/schema.h"

enum {
    IR_OPSETS = 3,
    IR_UNLISTED_INITIALIZERS = 4,
    IR_SPARSE_CONSTANTS = 6,
    IR_TRAINING = 7,
    IR_FUNCTIONS = 8, /* Also optional and sparse types. */
    IR_FUNCTION_DEFAULTS = 9,
    IR_OVERLOADS = 10,
    IR_UNKNOWN = LATEST_IR_VERSION + 1
};

static int version_of_element(ElementType element)
{
    static const int VERSIONS[ELEMENT_COUNT] = {
        [ELEMENT_BFLOAT16] = 4,   [ELEMENT_FLOAT8E4M3FN] = 9,   [ELEMENT_FLOAT8E4M3FNUZ] = 9,
        [ELEMENT_FLOAT8E5M2] = 9, [ELEMENT_FLOAT8E5M2FNUZ] = 9, [ELEMENT_UINT4] = 10,
        [ELEMENT_INT4] = 10,      [ELEMENT_FLOAT4E2M1] = 11,    [ELEMENT_FLOAT8E8M0] = 12,
        [ELEMENT_UINT2] = 13,     [ELEMENT_INT2] = 13};
    return (unsigned)element < ELEMENT_COUNT ? VERSIONS[element] : IR_UNKNOWN;
}

static int version_of_opset(Opset opset)
{
    static const struct {
        const char *domain;
        int opset, version;
    } FIRSTS[] = {{"", 9, 4},           {"", 10, 5},          {"", 11, 6},          {"", 12, 7},
                  {"", 15, 8},          {"", 19, 9},          {"", 21, 10},         {"", 23, 11},
                  {"", 24, 12},         {"", 25, 13},         {"ai.onnx.ml", 2, 6}, {"ai.onnx.ml", 3, 8},
                  {"ai.onnx.ml", 4, 9}, {"ai.onnx.ml", 5, 10}};
    int version = 0;
    for (int i = 0; i < COUNT_OF(FIRSTS); i++)
        if (strcmp(FIRSTS[i].domain, opset.domain) == 0 && FIRSTS[i].opset <= opset.version)
            version = FIRSTS[i].version;
    return version && opset.version > schema_latest_opset(opset.domain) ? IR_UNKNOWN : version;
}

typedef struct {
    Arena *arena;
    IrNeed need;
} Survey;

static void note(Survey *survey, int version, const char *what, const char *name)
{
    if (version > survey->need.version)
        survey->need = (IrNeed){version, arena_format(survey->arena, "%s %s", what, name)};
}

static void note_element(Survey *survey, ElementType element)
{
    note(survey, version_of_element(element), "the element type",
         element_name(element) ? element_name(element) : "of a later release");
}

static void note_tensor(Survey *survey, const Tensor *tensor)
{
    for (const Type *type = tensor->declared; type; type = type->inner) {
        note_element(survey, type->element);
        if (type->kind == TYPE_OPTIONAL || type->kind == TYPE_SPARSE)
            note(survey, IR_FUNCTIONS, "the optional or sparse type of", tensor->name);
    }
    if (!tensor->data)
        return;
    note_element(survey, tensor->data->element);
    if (tensor->data->place == DATA_SPARSE)
        note(survey, IR_SPARSE_CONSTANTS, "the sparse initializer", tensor->name);
    /* Where it is an input too, it is only a default from that version on. */
    note(survey, IR_UNLISTED_INITIALIZERS, "the initializer", tensor->name);
}

static void note_scope(Survey *survey, const Scope *scope)
{
    for (int i = 0; i < scope->opsets.count; i++) {
        Opset opset = scope->opsets.items[i];
        note(survey, version_of_opset(opset), domain_title(opset.domain),
             arena_format(survey->arena, "opset %" PRId64, opset.version));
    }
    if (scope->kind != SCOPE_FUNCTION)
        return;
    note(survey, IR_FUNCTIONS, "the local function", scope->name);
    if (scope->default_count)
        note(survey, IR_FUNCTION_DEFAULTS, "default attributes in the function", scope->name);
    if (*scope->overload)
        note(survey, IR_OVERLOADS, "an overload of the function", scope->name);
}

IrNeed ir_version_needed(Arena *arena, const View *view)
{
    Survey survey = {arena, {IR_OPSETS, "a list of opsets"}};
    for (ScopeId id = 0; id < view->scopes.count; id++)
        if (!view_scope(view, id)->removed)
            note_scope(&survey, view_scope(view, id));
    for (TensorId id = 0; id < view->tensors.count; id++)
        if (!view_tensor(view, id)->removed)
            note_tensor(&survey, view_tensor(view, id));
    if (training_present(view->model))
        note(&survey, IR_TRAINING, "the field", "training_info");
    return survey.need;
}
