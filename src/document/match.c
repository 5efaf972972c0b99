#include "document/match.h"

#include <fnmatch.h>

#include "base/guard.h"
#include "document/extract.h"
#include "edit/inputs.h"

typedef struct {
    Arena *arena;
    const View *view;
    const char *pattern;
    TensorId exact; /* A real name wins over its reading as a glob. */
    VECTOR(TensorId) found;
    Map seen;
} Matching;

static Matching begin(Arena *arena, const View *view, const char *pattern)
{
    return (Matching){arena, view, pattern, view_find_tensor(view, MAIN_SCOPE, pattern),
                      .seen = {.arena = arena}};
}

static void consider(Matching *matching, TensorId id)
{
    if (id == NO_ID || map_get_bytes(&matching->seen, &id, sizeof id) != MAP_ABSENT)
        return;
    if (matching->exact != NO_ID
            ? id != matching->exact
            : fnmatch(matching->pattern, view_tensor(matching->view, id)->name, FNM_NOESCAPE) != 0)
        return;
    map_put_bytes(&matching->seen, &id, sizeof id, 0);
    PUSH(matching->arena, matching->found, id);
}

static void consider_all(Matching *matching, Ids ids)
{
    for (int i = 0; i < ids.count; i++)
        consider(matching, ids.items[i]);
}

static void consider_outputs(Matching *matching)
{
    ValueInfos outputs = view_scope(matching->view, MAIN_SCOPE)->outputs;
    for (int i = 0; i < outputs.count; i++)
        consider(matching, outputs.items[i].tensor);
}

static const char *outputs_sentence(Arena *arena, const View *view)
{
    ValueInfos outputs = view_scope(view, MAIN_SCOPE)->outputs;
    const char **names = NEW_ARRAY(arena, const char *, outputs.count);
    for (int i = 0; i < outputs.count; i++)
        names[i] = view_tensor(view, outputs.items[i].tensor)->name;
    Text text = {.arena = arena};
    text_append(&text, !outputs.count       ? "the model has no outputs"
                       : outputs.count == 1 ? "the output is "
                                            : "the outputs are ");
    print_name_list(&text, names, outputs.count);
    return text_string(&text);
}

Ids match_outputs(Arena *arena, const View *view, const char *pattern)
{
    Matching matching = begin(arena, view, pattern);
    consider_outputs(&matching);
    if (!matching.found.count)
        guard_fail("no output matches '%s'; %s", pattern, outputs_sentence(arena, view));
    return (Ids){matching.found.count, matching.found.items};
}

Ids match_inputs_and_outputs(Arena *arena, const View *view, const char *pattern)
{
    Matching matching = begin(arena, view, pattern);
    consider_all(&matching, view_inputs(view, arena));
    consider_outputs(&matching);
    if (!matching.found.count)
        guard_fail("no input or output matches '%s'; %s, and %s", pattern, inputs_sentence(arena, view),
                   outputs_sentence(arena, view));
    return (Ids){matching.found.count, matching.found.items};
}

Ids match_tensors(Arena *arena, const View *view, const char *pattern)
{
    Matching matching = begin(arena, view, pattern);
    Ids order = matching.exact == NO_ID ? view_scope(view, MAIN_SCOPE)->order : (Ids){0};
    if (matching.exact == NO_ID)
        consider_all(&matching, view_inputs(view, arena));
    for (int i = 0; i < order.count; i++) {
        const Node *node = view_node(view, order.items[i]);
        if (!node_is(node, "Constant"))
            consider_all(&matching, (Ids){node->output_count, node->outputs});
    }
    if (!matching.found.count)
        PUSH(arena, matching.found, extract_find_tensor(view, pattern));
    return (Ids){matching.found.count, matching.found.items};
}
