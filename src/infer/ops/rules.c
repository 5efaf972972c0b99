/* The list of all families, and the search for an operator's row. */
#include <string.h>

#include "infer/ops/families.h"

/* In the order of the manual. */
static const RuleFamily *const FAMILIES[] = {
    &MATRIX_RULES,
    NULL,
};

const RuleFamily *const *rule_families(void)
{
    return FAMILIES;
}

static const Rule *find_in_family(const RuleFamily *family, const char *name, int64_t opset)
{
    const Rule *found = NULL;
    for (const Rule *rule = family->rules; rule < family->rules + family->count; rule++)
        if (strcmp(rule->name, name) == 0 && (!found || rule->since <= opset))
            found = rule;
    return found;
}

const Rule *rule_find(const char *domain, const char *name, int64_t opset)
{
    for (const RuleFamily *const *family = FAMILIES; *family; family++) {
        const Rule *rule = strcmp((*family)->domain, domain) ? NULL : find_in_family(*family, name, opset);
        if (rule)
            return rule;
    }
    return NULL;
}
