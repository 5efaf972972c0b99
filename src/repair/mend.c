#include "repair/mend.h"

#include <string.h>

#include "file/data.h"
#include "infer/rule.h"
#include "repair/question.h"
#include "rewrite/builder.h"
#include "rewrite/dense.h"

/* More than any attribute of this kind has. */
enum { MOST_MOVED_VALUES = 1 << 16 };

/* The work on one node. Each cure adds to the two texts. */
typedef struct {
    View *view;
    const Analysis *analysis;
    NodeId id;
    const Schema *schema; /* Or NULL. */
    Text before, after;
    OtherOpsets written_for;
} Mend;

static const Node *node_of(const Mend *mend)
{
    return view_node(mend->view, mend->id);
}

static void tell(Mend *mend, const char *name, const char *before, const char *after)
{
    text_format(&mend->before, "%s%s %s", mend->before.count ? ", " : "", name, before);
    text_append(&mend->after, mend->after.count ? ", " : "");
    text_append(&mend->after, after);
}

static TensorId operand_at(const Mend *mend, int index)
{
    return index < node_of(mend)->input_count ? node_of(mend)->inputs[index] : NO_ID;
}

static bool is_list(AttributeKind kind)
{
    return kind == ATTRIBUTE_INTS || kind == ATTRIBUTE_FLOATS;
}

/* The attribute as an earlier version of the operator had it, or NULL. */
static const FormalAttribute *earlier_attribute(const Mend *mend, const char *name)
{
    const Schema *old = mend->schema;
    while (old && !schema_attribute(old, name))
        old = schema_earlier(mend->view->arena, old);
    return old ? schema_attribute(old, name) : NULL;
}

/* NULL if the values do not fit the type. */
static const Data *data_of_attribute(const Mend *mend, const Attribute *given, ElementType element)
{
    Arena *arena = mend->view->arena;
    /* TopK takes its one number as a list. */
    int rank = is_list(given->kind) || node_is(node_of(mend), "TopK");
    int64_t count = given->count;
    if (element == ELEMENT_INT64 && !given->floats)
        return data_of_integers(arena, rank, &count, given->ints);
    if (!element_is_float(element) || !element_fits_dense(element) || !given->floats)
        return NULL;
    Dense *values = dense_new(arena, element, rank, &count);
    for (int i = 0; i < given->count; i++)
        values->items[i] = given->floats[i];
    return dense_round(values) ? data_of_dense(arena, values) : NULL;
}

static void attribute_to_operand(Mend *mend, const Attribute *given)
{
    int index = schema_input_named(mend->schema, given->name);
    const FormalAttribute *old = index < 0 ? NULL : earlier_attribute(mend, given->name);
    if (!old || old->kind != given->kind || operand_at(mend, index) != NO_ID)
        return;
    /* Clip's bounds and Pad's value have the type of the data, which in a function depends on the call. */
    bool like_data = mend->schema->inputs.items[index].variable == mend->schema->inputs.items[0].variable;
    if (like_data && view_scope(mend->view, node_of(mend)->scope)->root != MAIN_SCOPE)
        return;
    ElementType element = like_data       ? analysis_fact(mend->analysis, NULL, operand_at(mend, 0))->element
                          : given->floats ? ELEMENT_FLOAT32
                                          : ELEMENT_INT64;
    const Data *data = data_of_attribute(mend, given, element);
    if (!data)
        return;
    Builder builder = {mend->view, mend->id};
    const char *name = builder_name(builder, view_node_label(mend->view, mend->id), given->name);
    patch_set_input(mend->view, mend->id, index, build_constant(builder, name, data));
    patch_remove_attribute(mend->view, mend->id, given->name);
    tell(mend, given->name, "as an attribute", "an operand");
    mend->written_for.earlier = true;
}

static void integers_to_floats(Mend *mend, const Attribute *given, AttributeKind wanted)
{
    if (given->kind != (wanted == ATTRIBUTE_FLOAT ? ATTRIBUTE_INT : ATTRIBUTE_INTS))
        return;
    float *floats = NEW_ARRAY(mend->view->arena, float, given->count);
    for (int i = 0; i < given->count; i++)
        floats[i] = (float)given->ints[i];
    patch_set_attribute(mend->view, mend->id,
                        (Attribute){given->name, .kind = wanted, .count = given->count, .floats = floats});
    tell(mend, given->name, arena_format(mend->view->arena, "as %s", attribute_kind_title(given->kind)),
         attribute_kind_title(wanted));
}

static void mend_attributes(Mend *mend)
{
    const Node node = *node_of(mend);
    for (int i = 0; i < node.attribute_count; i++) {
        const Attribute *given = &node.attributes[i];
        const FormalAttribute *formal = schema_attribute(mend->schema, given->name);
        if (given->reference || (!is_list(given->kind) && given->count != 1))
            continue;
        if (!formal)
            attribute_to_operand(mend, given);
        else if (formal->kind == ATTRIBUTE_FLOAT || formal->kind == ATTRIBUTE_FLOATS)
            integers_to_floats(mend, given, formal->kind);
    }
}

/* False unless it is a constant whose values the attribute can hold exactly. */
static bool attribute_of_constant(const Mend *mend, TensorId id, const FormalAttribute *formal,
                                  Attribute *out)
{
    View *view = mend->view;
    const Data *data = view_may_be_overridden(view, id) ? NULL : view_constant(view, id);
    if (!data || data->count < 0 || data->count > MOST_MOVED_VALUES || data->rank > 1 ||
        (!is_list(formal->kind) && data->count != 1))
        return false;
    *out = (Attribute){formal->name, .kind = formal->kind, .count = (int)data->count};
    if (formal->kind == ATTRIBUTE_INT || formal->kind == ATTRIBUTE_INTS) {
        out->ints = element_is_integer(data->element) ? data_integers(view->arena, view->model, data) : NULL;
        return out->ints;
    }
    const double *reals = data_reals(view->arena, view->model, data);
    float *floats = NEW_ARRAY(view->arena, float, out->count);
    bool exact = reals && (formal->kind == ATTRIBUTE_FLOAT || formal->kind == ATTRIBUTE_FLOATS);
    for (int i = 0; exact && i < out->count; i++) {
        floats[i] = (float)reals[i];
        exact = floats[i] == reals[i];
    }
    out->floats = floats;
    return exact;
}

/* The attribute that a later version of the operator has turned into the operand at that place, or NULL. */
static const FormalAttribute *attribute_for_operand(const Mend *mend, int index)
{
    const Schema *later = mend->schema;
    while (later && !formal_at(&later->inputs, index))
        later = schema_later(mend->view->arena, later);
    for (int i = 0; later && i < mend->schema->attributes.count; i++)
        if (schema_input_named(later, mend->schema->attributes.items[i].name) == index)
            return &mend->schema->attributes.items[i];
    return NULL;
}

/* All the operands that are too many, or none. */
static void operands_to_attributes(Mend *mend)
{
    int kept = mend->schema->inputs.count, count = node_of(mend)->input_count;
    if (count <= kept || formal_at(&mend->schema->inputs, kept))
        return;
    VECTOR(Attribute) attributes = {0};
    for (int i = kept; i < count; i++) {
        if (operand_at(mend, i) == NO_ID)
            continue;
        const FormalAttribute *formal = attribute_for_operand(mend, i);
        Attribute attribute;
        if (!formal || node_attribute(node_of(mend), formal->name) ||
            !attribute_of_constant(mend, operand_at(mend, i), formal, &attribute))
            return;
        PUSH(mend->view->arena, attributes, attribute);
    }
    for (int i = 0; i < attributes.count; i++) {
        patch_set_attribute(mend->view, mend->id, attributes.items[i]);
        tell(mend, attributes.items[i].name, "as an operand", "an attribute");
    }
    if (!attributes.count)
        tell(mend, "empty operands", "beyond the last", "none");
    patch_node(mend->view, mend->id)->input_count = kept;
    mend->written_for.later |= attributes.count > 0;
}

/* Before opset 18, a Split without sizes made equal parts by itself. */
static void count_split_outputs(Mend *mend)
{
    const Node *node = node_of(mend);
    if (!node_is(node, "Split") || !schema_attribute(mend->schema, "num_outputs") ||
        operand_at(mend, 1) != NO_ID || node_attribute(node, "num_outputs") || node_attribute(node, "split"))
        return;
    patch_set_attribute(mend->view, mend->id,
                        integer_attribute(mend->view->arena, "num_outputs", node->output_count));
    tell(mend, "num_outputs", "missing", arena_format(mend->view->arena, "%d", node->output_count));
}

/* A converter has recorded its result as float16, like all others, but has left `to` at float32. */
static bool is_forgotten_cast(const View *view, const Node *node)
{
    const Attribute *to = node_is(node, "Cast") ? node_attribute(node, "to") : NULL;
    if (!to || !to->ints || to->count != 1 || to->ints[0] != ELEMENT_FLOAT32 || node->output_count != 1 ||
        node->outputs[0] == NO_ID)
        return false;
    const Type *recorded = view_tensor(view, node->outputs[0])->declared;
    return recorded && recorded->kind == TYPE_TENSOR && recorded->element == ELEMENT_FLOAT16;
}

static bool mixes_half_and_single(const Analysis *analysis, const Finding *finding)
{
    const Node *node = view_node(analysis->view, finding->node);
    bool half = false, single = false;
    for (int i = 0; finding->code == FINDING_TYPE_CONFLICT && i < node->input_count; i++) {
        ElementType element = analysis_fact(analysis, finding->frame, node->inputs[i])->element;
        half |= element == ELEMENT_FLOAT16;
        single |= element == ELEMENT_FLOAT32;
    }
    return half && single;
}

/* What the findings point at. */
typedef struct {
    const View *declared;
    const Analysis *analysis;
    bool *is_malformed; /* By node. */
    bool mixes_floats;
    const char **new_names; /* By node; NULL where it keeps its own. */
} Faults;

static void choose_new_names(Arena *arena, Faults *faults)
{
    const View *view = faults->declared;
    Map taken = {.arena = arena}, last_number = {.arena = arena};
    for (int i = 0; i < view->model->flaws.count; i++) {
        const Flaw *flaw = &view->model->flaws.items[i];
        if (flaw->kind != FLAW_REPEATED_NODE_NAME || !faults->is_malformed[flaw->node] ||
            strcmp(view_node(view, flaw->node)->name, flaw->name) != 0)
            continue;
        for (NodeId id = taken.entries.count ? view->nodes.count : 0; id < view->nodes.count; id++)
            map_put(&taken, view_node(view, id)->name, 0);
        int32_t number = map_get(&last_number, flaw->name);
        const char *name = NULL;
        do {
            number = number == MAP_ABSENT ? 2 : number + 1;
            name = arena_format(view->arena, "%s_%d", flaw->name, number);
        } while (map_get(&taken, name) != MAP_ABSENT);
        map_put(&last_number, flaw->name, number);
        map_put(&taken, name, 0);
        faults->new_names[flaw->node] = name;
    }
}

static bool may_be_mended(const Finding *finding)
{
    return finding->severity == SEVERITY_ERROR && finding->node != NO_ID &&
           (finding->code == FINDING_MALFORMED_GRAPH || finding->code == FINDING_TYPE_CONFLICT);
}

static Faults find_faults(Arena *arena, const View *declared, const Analysis *analysis)
{
    Faults faults = {declared, analysis, NEW_ARRAY(arena, bool, analysis->view->nodes.count),
                     .new_names = NEW_ARRAY(arena, const char *, declared->nodes.count)};
    for (int i = 0; i < analysis->findings.count; i++) {
        const Finding *finding = &analysis->findings.items[i];
        if (!may_be_mended(finding))
            continue;
        faults.is_malformed[finding->node] |= finding->code == FINDING_MALFORMED_GRAPH;
        faults.mixes_floats |= mixes_half_and_single(analysis, finding);
    }
    choose_new_names(arena, &faults);
    return faults;
}

/* Changes `view`. The result's texts are empty if the node has no cure. */
static Mend mend_node(const Faults *faults, View *view, NodeId id)
{
    Mend mend = {view, faults->analysis, id, NULL, {.arena = view->arena}, {.arena = view->arena}};
    bool was_changed = view_node_changed(view, id);
    if (faults->is_malformed[id] && node_of(&mend)->function == NO_ID) {
        const Binding *binding = binding_of(faults->analysis->bindings, view, node_of(&mend));
        if (binding->schema && !binding->is_too_new && schema_exists_at(binding->schema, binding->opset))
            mend.schema = binding->schema;
    }
    if (mend.schema) {
        mend_attributes(&mend);
        operands_to_attributes(&mend);
        count_split_outputs(&mend);
    }
    if (faults->mixes_floats && !node_of(&mend)->removed && is_forgotten_cast(view, node_of(&mend))) {
        patch_set_attribute(view, id, integer_attribute(view->arena, "to", ELEMENT_FLOAT16));
        tell(&mend, "to", "float32", "float16");
    }
    if (faults->new_names[id]) {
        patch_node(view, id)->name = faults->new_names[id];
        tell(&mend, "the name", "of an earlier node", faults->new_names[id]);
    }
    /* It now is what the file's records took it for. */
    if (mend.before.count)
        patch_node(view, id)->keeps_shapes = !was_changed;
    return mend;
}

static Repair repair_of(const Faults *faults, const Mend *mend, const RepairRequest *request)
{
    const View *view = faults->declared;
    /* By the new name, since the old one is another node's too. */
    Repair repair = {arena_format(view->arena, MEND_KEY "%s", repair_key(view->arena, mend->view, mend->id)),
                     mend->id,
                     NO_ID,
                     arena_format(view->arena, "%s %s: form", view_node(view, mend->id)->op_type,
                                  view_node_label(view, mend->id)),
                     arena_string(view->arena, text_string(&mend->before)),
                     arena_string(view->arena, text_string(&mend->after))};
    repair.applied = is_chosen(request, repair.key);
    return repair;
}

/* A finding is repairable if, with every cure made, its node has no such error. */
static void mark_repairable(Arena *arena, Analysis *analysis, const View *mended)
{
    const Findings *left = &infer(arena, mended, NULL)->findings;
    unsigned *codes = NEW_ARRAY(arena, unsigned, mended->nodes.count + analysis->view->nodes.count);
    for (int i = 0; i < left->count; i++)
        if (may_be_mended(&left->items[i]))
            codes[left->items[i].node] |= 1U << left->items[i].code;
    for (int i = 0; i < analysis->findings.count; i++) {
        Finding *finding = &analysis->findings.items[i];
        if (may_be_mended(finding) && !(codes[finding->node] >> finding->code & 1U))
            finding->repairable = true;
    }
}

bool is_chosen(const RepairRequest *request, const char *key)
{
    for (int i = 0; i < request->choices.count; i++) {
        RepairChoice choice = request->choices.items[i];
        if (choice.key && strcmp(choice.key, key) == 0 && choice.reading == ANSWER_KEEP)
            guard_fail("the repair '%s' is no question, so it cannot be answered with keep", key);
        if (!choice.key || strcmp(choice.key, key) == 0)
            return true;
    }
    return false;
}

static View *with_chosen(const Faults *faults, const Repairs *repairs, OtherOpsets *written_for)
{
    View *view = NULL;

    for (int i = 0; i < repairs->count; i++) {
        if (!repairs->items[i].applied)
            continue;
        view = view ? view : view_copy(faults->declared->arena, faults->declared);
        OtherOpsets own = mend_node(faults, view, repairs->items[i].node).written_for;
        *written_for = (OtherOpsets){written_for->earlier || own.earlier, written_for->later || own.later};
    }
    if (view)
        patch_sweep(view);
    return view;
}

View *mend_view(const View *declared, Analysis *analysis, const RepairRequest *request, Repairs *repairs,
                OtherOpsets *written_for)
{
    bool any = false;
    for (int i = 0; i < analysis->findings.count; i++)
        any |= may_be_mended(&analysis->findings.items[i]);
    if (!any)
        return NULL;
    Arena *scratch = arena_child(declared->arena);
    Faults faults = find_faults(scratch, declared, analysis);
    View *all = view_copy(scratch, declared);
    for (NodeId id = 0; id < declared->nodes.count; id++) {
        Mend mend = mend_node(&faults, all, id);
        if (mend.before.count)
            PUSH(declared->arena, *repairs, repair_of(&faults, &mend, request));
    }
    patch_settle(all);
    if (repairs->count)
        mark_repairable(scratch, analysis, all);
    View *chosen = with_chosen(&faults, repairs, written_for);
    arena_destroy(scratch);
    return chosen;
}
