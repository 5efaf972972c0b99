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
    ExampleSizes at;
    bool *used; /* By change. */
} Example;

/* A named length is about twice the old one. A width is three times, which shows proportions. */
static int64_t example_size(const Example *example, const Change *change)
{
    enum { WIDTH_AXIS = 3 };
    if (change->old >= INT32_MAX)
        return change->old;
    if (change->batch)
        return EXAMPLE_BATCH * change->old;
    return (change->axis == WIDTH_AXIS ? 3 : 2) * change->old +
           (example->at.any_length || !change->divided ? example->at.surplus : 0);
}

/* A size that was given as a number is that. */
static const Dim *example_dim(void *context, const Dim *symbol)
{
    const Example *example = context;
    Changes *changes = example->search->changes;
    const Change *change = change_in(changes, symbol);
    if (!change || dim_is_constant(change->new_dim))
        return change ? change->new_dim : symbol;
    example->used[change - changes->list.items] = true;
    return dim_constant(example->search->pool, example_size(example, change));
}

Dims result_dims(const Visit *visit)
{
    Shape shape = result_shape(&visit->site, 0);
    Dims dims = {0};
    for (int i = 0; i < shape.rank; i++)
        PUSH(visit->search->scratch, dims, shape.sizes[i].dim);
    return dims;
}

const char *describe_result(const Visit *visit, Dims sizes, ExampleSizes at)
{
    Search *search = visit->search;
    const Changes *changes = search->changes;
    Example example = {search, at, NEW_ARRAY(search->scratch, bool, changes->list.count)};
    const Dim **dims = NEW_ARRAY(search->scratch, const Dim *, sizes.count);
    for (int i = 0; i < sizes.count; i++)
        dims[i] = dim_substitute(search->pool, sizes.items[i], example_dim, &example);
    Text text = {.arena = search->scratch};
    for (int i = 0; i < changes->list.count; i++) {
        if (!example.used[i])
            continue;
        text_append(&text, text.count ? ", " : "at ");
        print_change(&text, search, &changes->list.items[i]);
        text_format(&text, " = %jd", (intmax_t)example_size(&example, &changes->list.items[i]));
    }
    text_format(&text, "%sthe result is %s", text.count ? " " : "", list_text(visit, sizes.count, dims));
    return text_string(&text);
}
