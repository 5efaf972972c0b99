#include "repair/question.h"

#include "repair/repair.h"

/* The batch at which a reading is shown. No other size of a network is likely to be 3 by chance. */
enum { EXAMPLE_BATCH = 3 };

const char *repair_key(Arena *arena, const View *view, NodeId node)
{
    Text key = {.arena = arena};
    view_print_scope_path(&key, view, view_node(view, node)->scope);
    return key.count ? CONCATENATE(arena, key.items, "/", view_node_label(view, node))
                     : view_node_label(view, node);
}

static int answer_for(const Search *search, NodeId node)
{
    int32_t place = map_get(search->answers, repair_key(search->scratch, search->declared, node));
    return place == MAP_ABSENT ? 0 : place == 0 ? ANSWER_KEEP : place;
}

/* The first node that was asked the same about the same axis. */
static NodeId first_alike(Search *search, const Fix *fix, const char *kind)
{
    Text key = {.arena = search->scratch};
    text_format(&key, "%s\n%d\n%d", view_node(search->declared, fix->node)->op_type, fix->slot,
                fix->change ? fix->change->symbol->id : 0);
    /* An operand's name differs from layer to layer; a list of numbers must not. */
    if (fix->slot == OWN_SLOT)
        text_format(&key, "\n%s", fix->before);
    text_format(&key, "\n%s", kind);
    NodeId first = map_get_bytes(&search->questions, key.items, key.count);
    if (first == MAP_ABSENT)
        map_put_bytes(&search->questions, key.items, key.count, fix->node);
    return first == MAP_ABSENT ? fix->node : first;
}

int ask(const Visit *visit, Fix *fix, Notes readings, const char *kind)
{
    Search *search = visit->search;
    Arena *arena = search->outcome->arena;
    if (search->trials)
        return 0;
    for (int i = 0; i < readings.count; i++)
        PUSH(arena, fix->readings, arena_string(arena, readings.items[i]));
    fix->leader = kind ? first_alike(search, fix, kind) : fix->node;
    int answer = answer_for(search, fix->node);
    answer = answer ? answer : answer_for(search, fix->leader);
    return answer <= readings.count ? answer : 0;
}

void ask_to_keep(const Visit *visit, Fix fix, const char *effect)
{
    const char *reading = arena_format(visit->search->scratch, AS_IT_IS ": %s", effect);
    fix.slot = DOUBT_SLOT;
    fix.after = AS_IT_IS;
    ask(visit, &fix, (Notes){&reading, 1, 1}, effect);
    report_fix(visit->search, fix);
}

typedef struct {
    Search *search;
    Text sizes; /* "H = 48, W = 48" */
    Map told;
    bool any_length;
} Example;

/* A size that was given as a number is that. A named one is twice the old size, and odd, which shows any
 * rounding. */
static const Dim *example_size(void *context, const Dim *symbol)
{
    Example *example = context;
    Search *search = example->search;
    const Change *change = change_in(search->changes, symbol);
    if (!change || dim_is_constant(change->new_dim))
        return change ? change->new_dim : symbol;
    int64_t size = change->old >= INT32_MAX ? change->old
                   : change->batch          ? EXAMPLE_BATCH * change->old
                                            : 2 * change->old + (example->any_length || !change->divided);
    if (map_get_bytes(&example->told, &symbol->id, sizeof symbol->id) == MAP_ABSENT) {
        map_put_bytes(&example->told, &symbol->id, sizeof symbol->id, 1);
        text_append(&example->sizes, example->sizes.count ? ", " : "");
        print_change(&example->sizes, search, change);
        text_format(&example->sizes, " = %jd", (intmax_t)size);
    }
    return dim_constant(search->pool, size);
}

Dims result_dims(const Visit *visit)
{
    Shape shape = result_shape(&visit->site, 0);
    Dims dims = {0};
    for (int i = 0; i < shape.rank; i++)
        PUSH(visit->search->scratch, dims, shape.sizes[i].dim);
    return dims;
}

const char *describe_result(const Visit *visit, Dims sizes, bool any_length)
{
    Search *search = visit->search;
    Example example = {search, {.arena = search->scratch}, {.arena = search->scratch}, any_length};
    const Dim **dims = NEW_ARRAY(search->scratch, const Dim *, sizes.count);
    for (int i = 0; i < sizes.count; i++)
        dims[i] = dim_substitute(search->pool, sizes.items[i], example_size, &example);
    const char *result = list_text(visit, sizes.count, dims);
    return example.sizes.count
               ? arena_format(search->scratch, "at %s the result is %s", text_string(&example.sizes), result)
               : arena_format(search->scratch, "the result is %s", result);
}
