#include "graph/model.h"

#include <string.h>

const Attribute *node_attribute(const Node *node, const char *name)
{
    for (int i = 0; i < node->attribute_count; i++)
        if (strcmp(node->attributes[i].name, name) == 0)
            return &node->attributes[i];
    return NULL;
}

bool node_runs_graphs(const Node *node)
{
    for (int i = 0; i < node->attribute_count; i++)
        if (node->attributes[i].graphs)
            return true;
    return node->function != NO_ID;
}

int64_t opsets_version(Opsets opsets, const char *domain)
{
    /* Of repeated imports the last counts, as in ONNX Runtime. */
    for (int i = opsets.count - 1; i >= 0; i--)
        if (strcmp(opsets.items[i].domain, domain) == 0)
            return opsets.items[i].version;
    return 0;
}

const char *domain_title(const char *domain)
{
    return domain[0] ? domain : "ai.onnx";
}
