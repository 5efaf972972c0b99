/* Saving a node and its attributes. */
#include <stdlib.h>

#include "file/saver.h"
#include "file/sharding.h"
#include "proto/onnx.pb-c.h"

static void pack_plain_values(Saver *saver, const Attribute *attribute)
{
    Onnx__AttributeProto proto = ONNX__ATTRIBUTE_PROTO__INIT;
    int count = attribute->count;
    proto.has_name = true;
    proto.name = saver_text(saver, attribute->name);
    if (attribute->kind == ATTRIBUTE_FLOAT && count) {
        proto.has_f = true;
        proto.f = attribute->floats[0];
    } else if (attribute->kind == ATTRIBUTE_INT && count) {
        proto.has_i = true;
        proto.i = attribute->ints[0];
    } else if (attribute->kind == ATTRIBUTE_FLOATS) {
        proto.n_floats = count;
        proto.floats = COPY_ARRAY(saver->arena, float, attribute->floats, count);
    } else if (attribute->kind == ATTRIBUTE_INTS) {
        proto.n_ints = count;
        proto.ints = COPY_ARRAY(saver->arena, int64_t, attribute->ints, count);
    }
    splice_pack(saver->splice, &proto.base);
}

static void save_values(Saver *saver, const Attribute *attribute)
{
    uint32_t number = attribute_field(attribute->kind);
    for (int i = 0; i < attribute->count; i++) {
        if (attribute->strings)
            splice_string(saver->splice, number, attribute->strings[i]);
        else if (attribute->tensors)
            save_data(saver, number, &attribute->tensors[i], NULL, NULL);
        else if (attribute->types)
            save_type(saver, number, &attribute->types[i], (Span){0});
        else if (attribute->graphs && !view_scope(saver->view, attribute->graphs[i])->removed)
            save_graph(saver, number, attribute->graphs[i]);
    }
}

static int compare_places(const void *a, const void *b)
{
    uint32_t first = ((const Attribute *)a)->span.offset, second = ((const Attribute *)b)->span.offset;
    return (first > second) - (first < second);
}

/* Whether the node had just this attribute in the file; a changed copy may still have the span. */
static bool is_original(const Attribute *attribute, const Node *old)
{
    const Attribute *was =
        old && old->attribute_count
            ? bsearch(attribute, old->attributes, old->attribute_count, sizeof *was, compare_places)
            : NULL;
    return was && was->name == attribute->name && was->reference == attribute->reference &&
           was->kind == attribute->kind && was->count == attribute->count && was->ints == attribute->ints &&
           was->floats == attribute->floats && was->strings == attribute->strings &&
           was->tensors == attribute->tensors && was->types == attribute->types;
}

/* Whether what it holds can change while the attribute itself stays. */
static bool is_deep(const Saver *saver, const Attribute *attribute)
{
    return attribute->graphs || (saver->embed && attribute->tensors);
}

static void save_attribute(Saver *saver, const Attribute *attribute, const Node *old)
{
    Opened opened = splice_begin(saver->splice, IN_NODE_ATTRIBUTE);
    if (is_original(attribute, old)) {
        FieldSet values = is_deep(saver, attribute) ? FIELD(attribute_field(attribute->kind)) : 0;
        for (Rewrite rewrite = splice_rewrite(saver->splice, attribute->span, values); splice_next(&rewrite);)
            save_values(saver, attribute);
    } else {
        pack_plain_values(saver, attribute);
        save_values(saver, attribute);
        splice_integer(saver->splice, IN_ATTRIBUTE_KIND, attribute->kind);
        if (attribute->reference)
            splice_string(saver->splice, IN_ATTRIBUTE_REFERENCE, attribute->reference);
    }
    splice_end(saver->splice, opened);
}

static bool same_operands(const Saver *saver, Ids now, Ids before)
{
    if (now.count != before.count)
        return false;
    for (int i = 0; saver->view->patch && i < now.count; i++)
        if (now.items[i] != before.items[i] || saver_renamed(saver, now.items[i]))
            return false;
    return true;
}

static FieldSet changed_fields(const Saver *saver, const Node *node, const Node *old)
{
    if (!old)
        return FIELD(IN_NODE_INPUT) | FIELD(IN_NODE_OUTPUT) | FIELD(IN_NODE_NAME) | FIELD(IN_NODE_OP_TYPE) |
               FIELD(IN_NODE_ATTRIBUTE) | FIELD(IN_NODE_DOMAIN);
    bool attributes = node->attributes != old->attributes || node->attribute_count != old->attribute_count;
    for (int i = 0; i < node->attribute_count; i++)
        attributes |= is_deep(saver, &node->attributes[i]);
    bool inputs =
        !same_operands(saver, (Ids){node->input_count, node->inputs}, (Ids){old->input_count, old->inputs});
    bool outputs = !same_operands(saver, (Ids){node->output_count, node->outputs},
                                  (Ids){old->output_count, old->outputs});
    return (inputs ? FIELD(IN_NODE_INPUT) : 0) | (outputs ? FIELD(IN_NODE_OUTPUT) : 0) |
           (inputs || outputs ? FIELD(IN_NODE_DEVICES) : 0) | (attributes ? FIELD(IN_NODE_ATTRIBUTE) : 0) |
           (node->name != old->name ? FIELD(IN_NODE_NAME) : 0) |
           (node->op_type != old->op_type ? FIELD(IN_NODE_OP_TYPE) : 0) |
           (node->domain != old->domain ? FIELD(IN_NODE_DOMAIN) : 0) |
           (node->function != old->function ? FIELD(IN_NODE_OVERLOAD) : 0);
}

static void save_operands(Saver *saver, uint32_t number, const TensorId *ids, int count)
{
    for (int i = 0; i < count; i++)
        splice_string(saver->splice, number, ids[i] == NO_ID ? "" : view_tensor(saver->view, ids[i])->name);
}

static void save_text(Saver *saver, uint32_t number, const char *text)
{
    if (text[0])
        splice_string(saver->splice, number, text);
}

static void save_field(Saver *saver, uint32_t number, const Node *node, const Node *old)
{
    switch (number) {
    case IN_NODE_INPUT:
        save_operands(saver, number, node->inputs, node->input_count);
        break;
    case IN_NODE_OUTPUT:
        save_operands(saver, number, node->outputs, node->output_count);
        break;
    case IN_NODE_ATTRIBUTE:
        for (int i = 0; i < node->attribute_count; i++)
            save_attribute(saver, &node->attributes[i], old);
        break;
    case IN_NODE_OVERLOAD:
        save_text(saver, number,
                  node->function == NO_ID ? "" : view_scope(saver->view, node->function)->overload);
        break;
    default:
        save_text(saver, number,
                  number == IN_NODE_NAME     ? node->name
                  : number == IN_NODE_DOMAIN ? node->domain
                                             : node->op_type);
    }
}

void save_node(Saver *saver, uint32_t number, NodeId id)
{
    const Node *node = view_node(saver->view, id);
    const Node *old = id < saver->model->nodes.count ? &saver->model->nodes.items[id] : NULL;
    FieldSet changed = changed_fields(saver, node, old);
    if (old && !changed) {
        splice_message(saver->splice, number, old->span);
        return;
    }
    Opened opened = splice_begin(saver->splice, number);
    Span span = old ? old->span : (Span){0};
    for (Rewrite rewrite = splice_rewrite(saver->splice, span, changed); splice_next(&rewrite);) {
        if (rewrite.number == IN_NODE_DEVICES)
            sharding_save(saver->splice, saver->view, id);
        else
            save_field(saver, rewrite.number, node, old);
    }
    splice_end(saver->splice, opened);
}
