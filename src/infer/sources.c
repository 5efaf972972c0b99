/* The facts that inference starts from: inputs, constants and declarations. */
#include <string.h>

#include "file/data.h"
#include "infer/internal.h"

Size engine_source_size(Engine *engine, OriginKind kind, TensorId tensor, int index, const Dim *dim)
{
    Origin *origin = NEW(engine->arena, Origin);
    *origin = (Origin){
        kind, view_tensor(engine->view, tensor)->producer, tensor, index, .frame = engine->frame, .dim = dim};
    return (Size){dim, origin, tensor, kind == ORIGIN_CONSTANT ? -1 - index : index};
}

Fact engine_constant_fact(Engine *engine, TensorId tensor, const Data *data)
{
    if (data->count < 0 || data->rank > LIMIT_RANK)
        return (Fact){TYPE_TENSOR, data->element, UNKNOWN_SHAPE};
    Size *sizes = NEW_ARRAY(engine->arena, Size, data->rank);
    Formulas formulas = engine->options.seeks_repairs ? data->shape_formulas : NULL;
    for (int i = 0; i < data->rank; i++)
        sizes[i] = engine_source_size(engine, ORIGIN_WEIGHT, tensor, i,
                                      formulas ? formulas[i] : dim_constant(engine->pool, data->dims[i]));
    return (Fact){TYPE_TENSOR, data->element, {data->rank, sizes}, .data = formulas ? NULL : data};
}

static const Size *read_integers(Engine *engine, TensorId tensor, const Data *data)
{
    const int64_t *numbers = data_integers(engine->scratch, engine->view->model, data);
    Size *sizes = numbers ? NEW_ARRAY(engine->arena, Size, data->count) : NULL;
    for (int i = 0; sizes && i < data->count; i++) {
        bool wrapped = data->element == ELEMENT_UINT64 && numbers[i] < 0;
        const Dim *dim = data->formulas && engine->options.seeks_repairs ? data->formulas[i]
                         : wrapped ? dim_hidden(engine->pool, BOUNDS_SIZE)
                                   : dim_constant(engine->pool, numbers[i]);
        sizes[i] = engine_source_size(engine, ORIGIN_CONSTANT, tensor, i, dim);
    }
    return sizes;
}

static const Real *read_reals(Engine *engine, TensorId tensor, const Data *data)
{
    const double *numbers = data_reals(engine->scratch, engine->view->model, data);
    Real *reals = numbers ? NEW_ARRAY(engine->arena, Real, data->count) : NULL;
    for (int i = 0; reals && i < data->count; i++)
        reals[i] =
            (Real){REAL_NUMBER, numbers[i],
                   engine_source_size(engine, ORIGIN_CONSTANT, tensor, i, dim_constant(engine->pool, 1)), 1};
    return reals;
}

const Fact *engine_fact_with_values(Engine *engine, TensorId tensor)
{
    const Fact *fact = engine_operand(engine, tensor);
    if (!fact->data || fact->integers || fact->reals || fact->data->count > LIMIT_KNOWN_VALUES)
        return fact;
    Fact *read = COPY_ARRAY(engine->arena, Fact, fact, 1);
    if (element_is_integer(fact->element))
        read->integers = read_integers(engine, tensor, fact->data);
    else if (element_is_float(fact->element))
        read->reals = read_reals(engine, tensor, fact->data);
    read->value_count = read->integers || read->reals ? fact->data->count : 0;
    engine_set_fact(engine, tensor, read);
    return read;
}

const Size *engine_relabel_sizes(Engine *engine, const Size *sizes, int count, TensorId tensor, bool elements,
                                 int hops)
{
    Size *copy = NEW_ARRAY(engine->arena, Size, count);
    for (int i = 0; i < count; i++)
        copy[i] = size_relabelled(&sizes[i], tensor, elements ? -1 - i : i, hops);
    return copy;
}

void engine_relabel(Engine *engine, Fact *fact, TensorId tensor, int hops)
{
    if (has_rank(fact->shape))
        fact->shape.sizes =
            engine_relabel_sizes(engine, fact->shape.sizes, fact->shape.rank, tensor, false, hops);
    if (fact->integers)
        fact->integers = engine_relabel_sizes(engine, fact->integers, fact->value_count, tensor, true, hops);
}

typedef struct {
    Engine *engine;
    const char *whole;
    int terms;
} NameReading;

static void collect_names(Map *names, const Type *type)
{
    for (; type; type = type->inner)
        for (int i = 0; type->dims && i < type->rank; i++)
            if (declared_dim_meaning(type->dims[i]).kind == DECLARED_NAMED)
                map_put(names, type->dims[i].name, 1);
}

static bool is_input_name(Engine *engine, const char *name)
{
    if (!engine->input_names.arena) {
        engine->input_names.arena = engine->arena;
        Ids inputs = view_inputs(engine->view, engine->arena);
        for (int i = 0; i < inputs.count; i++)
            collect_names(&engine->input_names, view_tensor(engine->view, inputs.items[i])->declared);
    }
    return map_get(&engine->input_names, name) != MAP_ABSENT;
}

static const Dim *other_input_name(void *context, const char *name)
{
    NameReading *reading = context;
    if (strcmp(name, reading->whole) == 0 || !is_input_name(reading->engine, name))
        return NULL;
    reading->terms++;
    return dim_symbol(reading->engine->pool, name);
}

/* A name is an expression only if all its terms are other names of input dims. */
static const Dim *dim_of_declared(Engine *engine, DeclaredDim declared)
{
    declared = declared_dim_meaning(declared);
    if (declared.kind != DECLARED_NAMED)
        return declared.kind == DECLARED_FIXED ? dim_constant(engine->pool, declared.size)
                                               : dim_symbol(engine->pool, NULL);
    if (name_is_identifier(declared.name))
        return dim_symbol(engine->pool, declared.name);
    NameReading reading = {engine, declared.name};
    const Dim *expression = dim_parse(engine->pool, declared.name, other_input_name, &reading);
    return expression && reading.terms && !expression->hidden ? expression
                                                              : dim_symbol(engine->pool, declared.name);
}

static Fact declared_fact(Engine *engine, TensorId tensor, const Type *type, OriginKind kind, bool outermost)
{
    if (!type || type->kind == TYPE_UNKNOWN)
        return UNKNOWN_FACT;
    Fact fact = {type->kind, type->element, UNKNOWN_SHAPE};
    if (type->kind == TYPE_SEQUENCE || type->kind == TYPE_MAP || type->kind == TYPE_OPTIONAL) {
        Fact item = declared_fact(engine, tensor, type->inner, kind, false);
        Contents contents = {COPY_ARRAY(engine->arena, Fact, &item, 1),
                             {dim_hidden(engine->pool, BOUNDS_SIZE), NULL, NO_ID}};
        fact.contents = COPY_ARRAY(engine->arena, Contents, &contents, 1);
    } else if (type->kind != TYPE_OPAQUE && type->rank != UNKNOWN_RANK && type->rank <= LIMIT_RANK) {
        Size *sizes = NEW_ARRAY(engine->arena, Size, type->rank);
        for (int i = 0; i < type->rank; i++) {
            const Dim *dim = dim_of_declared(engine, type->dims[i]);
            if (kind == ORIGIN_INPUT && outermost && engine->options.input_dim)
                dim = engine->options.input_dim(engine->options.context, engine->pool, tensor, i, dim);
            sizes[i] = engine_source_size(engine, kind, tensor, i, dim);
        }
        fact.shape = (Shape){type->rank, sizes};
    }
    return fact;
}

Fact engine_declared_fact(Engine *engine, TensorId tensor, const Type *type, OriginKind kind)
{
    return declared_fact(engine, tensor, type, kind, true);
}

/* Whether an edit gave the axis its dim. */
static bool was_typed(const Engine *engine, TensorId id, int axis)
{
    const Type *old = view_original_type(engine->view, id), *now = view_tensor(engine->view, id)->declared;
    return !old || old->rank != now->rank || !declared_dim_equal(old->dims[axis], now->dims[axis]);
}

/* One warning of each kind for an input, about the first axis that has it. */
static void check_declaration(Engine *engine, TensorId id)
{
    const Tensor *tensor = view_tensor(engine->view, id);
    const Type *type = tensor->declared;
    if (!type || type->kind == TYPE_UNKNOWN || (type->kind == TYPE_TENSOR && type->rank == UNKNOWN_RANK)) {
        engine_report(
            engine, SEVERITY_WARNING, FINDING_UNDECLARED_INPUT, NO_ID, id,
            "input %s has no shape, not even a rank; declare one, or ask solve what the graph needs",
            tensor->name);
        return;
    }
    bool negative = false, placeholder = false, zero = false;
    for (int i = 0; type->dims && i < type->rank; i++) {
        DeclaredDim dim = type->dims[i];
        int shown = analysis_shown_axis(engine->analysis, type->rank, i);
        if (dim.kind == DECLARED_FIXED && dim.size < 0 && !negative) {
            negative = true;
            engine_report(engine, SEVERITY_WARNING, FINDING_NEGATIVE_DIM, NO_ID, id,
                          "input %s[%d] is %jd: read as unknown here, but some tools calculate with it",
                          tensor->name, shown, (intmax_t)dim.size);
        } else if (dim.kind == DECLARED_FIXED && dim.size == 0 && !zero && !was_typed(engine, id, i)) {
            zero = true;
            engine_report(
                engine, SEVERITY_WARNING, FINDING_ZERO_DIM, NO_ID, id,
                "input %s[%d] is 0, which is a real size; if any size was meant, name it or make it unknown",
                tensor->name, shown);
        } else if (dim.kind == DECLARED_NAMED && dim.name[0] && name_is_placeholder(dim.name) &&
                   !placeholder) {
            placeholder = true;
            engine_report(engine, SEVERITY_WARNING, FINDING_PLACEHOLDER_NAME, NO_ID, id,
                          "input %s[%d] is named '%s': read as unknown here, but other tools take all dims "
                          "of that name as equal",
                          tensor->name, shown, dim.name);
        }
    }
}

/* Each inference makes new symbols for unknown dims, but the earlier ones will do as well. */
static const Fact *input_as_before(const Engine *engine, TensorId id, const Fact *fact)
{
    const Fact *old = engine_earlier_fact(engine, id);
    if (!old || old->shape.rank != fact->shape.rank || old->contents ||
        (fact->after_edit && engine->options.seeks_repairs))
        return fact;
    for (int i = 0; i < fact->shape.rank; i++) {
        const Dim *now = fact->shape.sizes[i].dim, *then = old->shape.sizes[i].dim;
        if (now != then && (engine->options.seeks_repairs || !now->hidden || !then->hidden))
            return fact;
    }
    return old;
}

void engine_declare_inputs(Engine *engine)
{
    const View *view = engine->view;
    Ids inputs = view_inputs(view, engine->arena);
    for (int i = 0; i < inputs.count; i++) {
        TensorId id = inputs.items[i];
        const Type *type = view_tensor(view, id)->declared;
        Fact *fact = NEW(engine->arena, Fact);
        *fact = engine_declared_fact(engine, id, type, ORIGIN_INPUT);
        fact->after_edit = !type_equal(type, view_original_type(view, id));
        engine_set_fact(engine, id, input_as_before(engine, id, fact));
        check_declaration(engine, id);
    }
}
