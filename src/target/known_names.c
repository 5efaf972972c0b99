/*
 * The operators and domains that a profile names. A name that matches no node would let every model pass, so
 * each is held against the table of rules: another spelling of a known name is read as that name, and a slip
 * is refused. The names of other vendors cannot be checked.
 */
#include <ctype.h>
#include <string.h>

#include "base/edit_distance.h"
#include "infer/rule.h"
#include "target/profile.h"

const char *profile_domain(const Tree *tree, const char *typed)
{
    const char *near = NULL;

    for (const RuleFamily *const *family = rule_families(); typed[0] && *family; family++) {
        /* "onnx" and "microsoft" are short for ai.onnx and com.microsoft. */
        const char *title = domain_title((*family)->domain), *tail = strchr(title, '.');
        int distance = edit_distance(typed, title),
            short_distance = edit_distance(typed, tail ? tail + 1 : title);
        if (!distance || !short_distance)
            return (*family)->domain;
        if (!near && (distance <= 2 || short_distance <= 1))
            near = title;
    }
    if (near)
        tree_fail(tree, "\"%s\" is no known domain; did you mean %s?", typed, near);
    return typed;
}

static const char *qualified(Arena *arena, const char *domain, const char *name)
{
    return domain[0] ? arena_format(arena, "%s.%s", domain, name) : name;
}

typedef struct {
    const char *domain, *name;
    int distance;
} Closest;

/* Among the operators of one domain, or with NULL of all. Of equally close ones the standard's comes first.
 */
static Closest closest_operator(const char *domain, const char *name)
{
    Closest closest = {"", "", FAR_APART};

    if (!domain && rule_find("", name, 0))
        return (Closest){"", name, 0};
    for (const RuleFamily *const *family = rule_families(); *family; family++)
        for (int i = 0; (!domain || strcmp(domain, (*family)->domain) == 0) && i < (*family)->count; i++) {
            const char *known = (*family)->rules[i].name;
            int distance = edit_distance(name, known);
            if (distance < closest.distance)
                closest = (Closest){(*family)->domain, known, distance};
        }
    return closest;
}

const char *profile_operator(Arena *arena, const Tree *tree, bool refused)
{
    const char *typed = tree->text, *name = typed + strlen(typed);

    if (typed[0] == '.')
        return typed + 1;
    /* PyTorch writes onnx::Softmax, and ONNX Runtime com.microsoft:Gelu. */
    while (name > typed && name[-1] != '.' && name[-1] != ':')
        name--;
    size_t length = name - typed;
    while (length && (typed[length - 1] == '.' || typed[length - 1] == ':'))
        length--;
    const char *domain = profile_domain(tree, arena_substring(arena, typed, length));
    Closest closest = closest_operator(name == typed ? NULL : domain, name);
    if (!closest.distance)
        return qualified(arena, closest.domain, closest.name);

    /* No standard operator has an underscore, and plugins such as EfficientNMS_TRT have no domain. */
    bool is_slip = closest.distance <= (strlen(name) > 5 && !domain[0] ? 2 : 1);
    bool may_be_plugin = domain[0] || !refused || (isupper((unsigned char)name[0]) && strchr(name, '_'));
    if (!is_slip && may_be_plugin)
        return qualified(arena, domain, name);
    tree_fail(tree, "\"%s\" is no known operator; %s To name a custom one, write .%s", typed,
              is_slip
                  ? arena_format(arena, "did you mean %s?", qualified(arena, closest.domain, closest.name))
                  : "`onnxed info` lists those of a model.",
              qualified(arena, domain, name));
}
