#include "solve/demands.h"

#include <string.h>

#include "infer/describe.h"
#include "infer/engine.h"
#include "solve/solve.h"

enum { HEAVIEST_READABLE = 32, MOST_DEMANDS = 4, MOST_SOURCES = 16 };

typedef enum {
    FREE_EDITED,  /* The axes that an edit made numbers. Those with one name and one number share a symbol. */
    FREE_DYNAMIC, /* The axes that are no numbers. Those with one name share a symbol. */
    FREE_APART,   /* The same, each with a symbol of its own. */
} Freedom;

/* Input axes that have become one symbol. */
typedef struct {
    const char *symbol; /* Its name in the pool. */
    const char *place;  /* One of them, as in "ids[1]": see name_places. */
    const char *name;   /* What the declaration calls them; NULL if nothing, or if it calls others so too. */
    int64_t value;      /* Or NO_SIZE. */
} FreeAxis;

typedef struct {
    Arena *arena;
    const Analysis *given, *freed;
    Freedom freedom;
    const bool *is_asked; /* By node: its demands are wanted. */
    DimPool *pool;
    VECTOR(FreeAxis) axes;
    Map places, groups, names; /* To an index in `axes`: by place, by name with value, and by name alone. */
} Wording;

/* ---- Inferring with symbols ---- */

static DeclaredDim original_dim(const View *view, TensorId input, int axis)
{
    const Type *old = view_original_type(view, input), *now = view_tensor(view, input)->declared;

    return old && old->dims && old->rank == now->rank ? declared_dim_meaning(old->dims[axis])
                                                      : (DeclaredDim){0};
}

static bool was_made_a_number(const View *view, TensorId input, int axis)
{
    DeclaredDim now = declared_dim_meaning(view_tensor(view, input)->declared->dims[axis]);

    return now.kind == DECLARED_FIXED && !declared_dim_equal(now, original_dim(view, input, axis));
}

static int add_axis(Wording *wording, FreeAxis axis)
{
    int index = wording->axes.count, namesake = axis.name ? map_get(&wording->names, axis.name) : MAP_ABSENT;

    if (namesake != MAP_ABSENT)
        axis.name = wording->axes.items[namesake].name = NULL;
    else if (axis.name)
        map_put(&wording->names, axis.name, index);
    map_put(&wording->places, axis.symbol, index);
    PUSH(wording->arena, wording->axes, axis);
    return index;
}

static const Dim *free_axis(void *context, DimPool *pool, TensorId input, int axis, const Dim *declared)
{
    Wording *wording = context;
    const View *view = wording->given->view;
    bool edited = wording->freedom == FREE_EDITED;

    if (edited ? !was_made_a_number(view, input, axis) : dim_is_constant(declared))
        return declared;
    DeclaredDim old = edited ? original_dim(view, input, axis)
                             : declared_dim_meaning(view_tensor(view, input)->declared->dims[axis]);
    const char *place = axis_label(wording->arena, wording->given, NULL, input, axis);
    FreeAxis made = {place, place,
                     old.kind == DECLARED_NAMED && name_is_identifier(old.name) ? old.name : NULL,
                     edited ? declared->constant : NO_SIZE};
    const char *group = made.name && wording->freedom != FREE_APART
                            ? arena_format(wording->arena, "%s=%jd", made.name, (intmax_t)made.value)
                            : made.place;
    if (map_get(&wording->groups, group) == MAP_ABSENT)
        map_put(&wording->groups, group, add_axis(wording, made));
    return dim_symbol(pool, wording->axes.items[map_get(&wording->groups, group)].symbol);
}

/* A subgraph that may not run records no requirements, but those of the nodes in question are needed. */
static void run_node(void *context, Engine *engine, NodeId node)
{
    const Wording *wording = context;
    int uncertain = engine->uncertain;

    engine->uncertain = wording->is_asked[node] ? 0 : uncertain;
    engine_run_node(engine, node);
    engine->uncertain = uncertain;
}

static Wording *infer_freed(Arena *arena, const Analysis *given, Freedom freedom, const bool *is_asked,
                            const Progress *progress)
{
    Wording *wording = NEW(arena, Wording);

    *wording = (Wording){arena,
                         given,
                         NULL,
                         freedom,
                         is_asked,
                         dim_pool_create(arena),
                         .places = {.arena = arena},
                         .groups = {.arena = arena},
                         .names = {.arena = arena}};
    wording->freed = infer_like(
        arena, given, given->view,
        (InferOptions){.progress = progress, free_axis, run_node, .context = wording, .pool = wording->pool});
    return wording;
}

/* NULL for a symbol that stands for no freed axis. */
static const FreeAxis *axis_of(const Wording *wording, const Dim *symbol)
{
    int index = symbol->name ? map_get(&wording->places, symbol->name) : MAP_ABSENT;

    return index == MAP_ABSENT ? NULL : &wording->axes.items[index];
}

static const Dim *put_value(void *context, const Dim *symbol)
{
    const Wording *wording = context;
    const FreeAxis *axis = axis_of(wording, symbol);

    return axis && axis->value != NO_SIZE ? dim_constant(wording->pool, axis->value) : symbol;
}

static const Dim *value_of(Wording *wording, const Dim *dim)
{
    return dim_substitute(wording->pool, dim, put_value, wording);
}

static bool is_violated(Wording *wording, const Requirement *requirement)
{
    DimPool *pool = wording->pool;
    const Dim *a = value_of(wording, requirement->a.dim), *b = value_of(wording, requirement->b.dim);

    if (requirement->kind == REQUIRE_AT_MOST)
        return dim_less(pool, b, a, ALWAYS);
    if (requirement->kind == REQUIRE_MULTIPLE)
        return dim_modulo(pool, a, b)->bounds[ALWAYS].low > 0;
    return dim_differs(pool, a, b, ALWAYS) && (requirement->kind == REQUIRE_EQUAL || !dim_is(a, 1)) &&
           (requirement->kind != REQUIRE_BROADCAST || !dim_is(b, 1));
}

/* ---- Simplifying ---- */

typedef struct {
    RequirementKind kind;
    const Dim *a, *b;
} Demand;

/* A broadcast leaves max(a, b) of two axes, which at these sizes may be just one of them. */
static const Dim *drop_broadcast(void *context, DimKind kind, const Dim *a, const Dim *b)
{
    if (kind != DIM_MAX || dim_is_constant(a) || dim_is_constant(b))
        return NULL;
    const Dim *first = value_of(context, a), *second = value_of(context, b);
    return first == second || dim_is(second, 1) ? a : dim_is(first, 1) ? b : NULL;
}

static Demand demand_of(Wording *wording, const Requirement *requirement)
{
    const Dim *sides[] = {dim_decide_extremes(wording->pool, requirement->a.dim, drop_broadcast, wording),
                          dim_decide_extremes(wording->pool, requirement->b.dim, drop_broadcast, wording)};
    bool equates = requirement->kind != REQUIRE_AT_MOST && requirement->kind != REQUIRE_MULTIPLE;

    /* n equals min(n, 512) while it is at most 512. */
    for (int i = 0; equates && i < 4; i++) {
        const Dim *cut = sides[i / 2], *length = sides[1 - i / 2];
        if (cut->kind == DIM_MIN && cut->operands[i % 2] == length)
            return (Demand){REQUIRE_AT_MOST, length, cut->operands[1 - i % 2]};
    }
    return (Demand){requirement->kind, sides[0], sides[1]};
}

/* A demand with one axis alone on its left. */
typedef struct {
    const Dim *symbol, *bound; /* NULL if no axis can stand alone. */
    bool is_lower;             /* For an inequality: the bound is the least that the axis may be. */
} Isolated;

/* Of mask - past - seq, it takes mask, which is alone in its sign; among equals, the later input. */
static Isolated isolate(Wording *wording, Demand demand)
{
    DimPool *pool = wording->pool;
    const Dim *difference = dim_subtract(pool, demand.a, demand.b);
    bool is_sum = difference->kind == DIM_SUM;
    const Term *terms = is_sum ? difference->terms : &(Term){1, difference};
    int count = is_sum ? difference->count : 1, by_sign[2] = {0}, fewest = count;
    Isolated best = {0};

    for (int i = 0; i < count; i++)
        by_sign[terms[i].coefficient < 0]++;
    for (int i = 0; i < count && demand.kind != REQUIRE_MULTIPLE; i++) {
        const Dim *symbol = terms[i].dim;
        bool negative = terms[i].coefficient < 0;
        if (symbol->kind != DIM_SYMBOL || !axis_of(wording, symbol) ||
            terms[i].coefficient != (negative ? -1 : 1))
            continue;
        const Dim *bound = (negative ? dim_add : dim_subtract)(pool, symbol, difference);
        bool better =
            !best.symbol || by_sign[negative] < fewest ||
            (by_sign[negative] == fewest && axis_of(wording, symbol) > axis_of(wording, best.symbol));
        if (better && !dim_mentions(bound, symbol)) {
            best = (Isolated){symbol, bound, negative};
            fewest = by_sign[negative];
        }
    }
    return best;
}

/* ---- Words ---- */

static const char *spell_symbol(void *context, const Dim *symbol)
{
    const FreeAxis *axis = axis_of(context, symbol);

    return !axis ? symbol->name : axis->name ? axis->name : axis->place;
}

/* "past + sequence = 9". With `prefers_place`, an axis that stands alone is "ids[1]" and not its name. */
static void add_formula(Text *text, Wording *wording, const Dim *dim, bool prefers_place)
{
    if (prefers_place && dim->kind == DIM_SYMBOL && axis_of(wording, dim))
        text_append(text, axis_of(wording, dim)->place);
    else
        dim_print_with(text, dim, spell_symbol, wording);
    if (value_of(wording, dim) != dim) {
        text_append(text, " = ");
        dim_print(text, value_of(wording, dim));
    }
}

typedef struct {
    Wording *wording;
    VECTOR(const FreeAxis *) axes;
} Mentions;

static void note_mention(void *context, const Dim *symbol)
{
    Mentions *mentions = context;
    const FreeAxis *axis = axis_of(mentions->wording, symbol);

    for (int i = 0; i < mentions->axes.count; i++)
        if (mentions->axes.items[i] == axis)
            return;
    if (axis)
        PUSH(mentions->wording->arena, mentions->axes, axis);
}

static bool is_readable(const Dim *dim)
{
    return !dim->hidden && dim->weight <= HEAVIEST_READABLE;
}

static const char *isolated_text(Wording *wording, Demand demand, Isolated isolated)
{
    Text text = {.arena = wording->arena};
    const FreeAxis *axis = axis_of(wording, isolated.symbol);

    text_append(&text, axis->place);
    if (axis->value != NO_SIZE)
        text_format(&text, " is %jd, but", (intmax_t)axis->value);
    text_format(&text, " must be %s",
                demand.kind != REQUIRE_AT_MOST ? ""
                : isolated.is_lower            ? "at least "
                                               : "at most ");
    add_formula(&text, wording, isolated.bound, true);
    return text_string(&text);
}

/* "image[2] is 37, but (H + 1)//2 = 19 must equal H//2 = 18". NULL if no freed axis is in it. */
static const char *relation_text(Wording *wording, Demand demand)
{
    Text text = {.arena = wording->arena};
    Mentions mentions = {wording};
    bool turned = dim_is_constant(demand.a) && demand.kind != REQUIRE_MULTIPLE;

    dim_each_symbol(demand.a, note_mention, &mentions);
    dim_each_symbol(demand.b, note_mention, &mentions);
    for (int i = 0; i < mentions.axes.count && wording->freedom == FREE_EDITED; i++)
        text_format(&text, "%s is %jd, %s", mentions.axes.items[i]->place,
                    (intmax_t)mentions.axes.items[i]->value, i + 1 == mentions.axes.count ? "but " : "");
    add_formula(&text, wording, turned ? demand.b : demand.a, false);
    text_append(&text, demand.kind == REQUIRE_MULTIPLE  ? " must be a multiple of "
                       : demand.kind != REQUIRE_AT_MOST ? " must equal "
                       : turned                         ? " must be at least "
                                                        : " must be at most ");
    add_formula(&text, wording, turned ? demand.a : demand.b, false);
    return mentions.axes.count ? text_string(&text) : NULL;
}

/* Of the axes that share a symbol, the one to name is the one that this size comes from. */
static void name_places(Wording *wording, Size size)
{
    const Origin *sources[MOST_SOURCES];

    for (int i = size_sources(wording->arena, size, sources, MOST_SOURCES) - 1; i >= 0; i--) {
        const FreeAxis *axis = sources[i]->kind == ORIGIN_INPUT ? axis_of(wording, sources[i]->dim) : NULL;
        if (axis)
            wording->axes.items[axis - wording->axes.items].place =
                axis_label(wording->arena, wording->given, NULL, sources[i]->tensor, sources[i]->index);
    }
}

/* NULL if it cannot be said briefly. */
static const char *demand_text(Wording *wording, const Requirement *requirement)
{
    name_places(wording, requirement->a);
    name_places(wording, requirement->b);
    Demand demand = demand_of(wording, requirement);
    Isolated isolated = isolate(wording, demand);
    const char *text = isolated.symbol && is_readable(isolated.bound)
                           ? isolated_text(wording, demand, isolated)
                       : is_readable(demand.a) && is_readable(demand.b) ? relation_text(wording, demand)
                                                                        : NULL;
    bool broadcasts = demand.kind == REQUIRE_BROADCAST || demand.kind == REQUIRE_BROADCAST_TO;

    return text && broadcasts && wording->freedom != FREE_EDITED
               ? arena_format(wording->arena, "%s, unless a size of 1 is broadcast", text)
               : text;
}

/* ---- Conflicts ---- */

static bool has_new_number(Arena *arena, const View *view)
{
    Ids inputs = view_inputs(view, arena);

    for (int i = 0; i < inputs.count; i++) {
        const Type *type = view_tensor(view, inputs.items[i])->declared;
        for (int axis = 0; type && type->dims && axis < type->rank; axis++)
            if (was_made_a_number(view, inputs.items[i], axis))
                return true;
    }
    return false;
}

/*
 * Where the reason starts in a message of infer/message.c; NULL for any other finding. In a branch that may
 * not run, words on the If stand before that message.
 */
static const char *reason_of(Arena *arena, const View *view, const Finding *finding)
{
    bool is_conflict = finding_is_conflict(finding) || finding->code == FINDING_DEAD_BRANCH;

    if (!is_conflict || finding->node == NO_ID || !finding->sides[0].dim)
        return NULL;
    const char *title = node_title(arena, view, finding->node), *start = strstr(finding->message, title);
    const char *colon = start ? strstr(start + strlen(title), ": ") : NULL;
    return colon ? colon + strlen(": ") : NULL;
}

static const bool *nodes_in_conflict(Arena *arena, const Analysis *analysis)
{
    bool *in_conflict = NEW_ARRAY(arena, bool, analysis->view->nodes.count);

    for (int i = 0; i < analysis->findings.count; i++)
        if (reason_of(arena, analysis->view, &analysis->findings.items[i]))
            in_conflict[analysis->findings.items[i].node] = true;
    return in_conflict;
}

/* By node: the first of its requirements that the numbers break, or NULL. */
static const Requirement **violations(Wording *wording)
{
    const Requirement **broken =
        NEW_ARRAY(wording->arena, const Requirement *, wording->given->view->nodes.count);

    for (int i = 0; i < wording->freed->requirements.count; i++) {
        const Requirement *requirement = &wording->freed->requirements.items[i];
        if (!broken[requirement->node] && is_violated(wording, requirement))
            broken[requirement->node] = requirement;
    }
    return broken;
}

void word_conflicts_by_inputs(Analysis *analysis)
{
    Arena *scratch = arena_child(analysis->arena);
    Wording *wording = NULL;
    const Requirement **broken = NULL;

    for (int i = 0; i < analysis->findings.count; i++) {
        Finding *finding = &analysis->findings.items[i];
        const char *reason = reason_of(scratch, analysis->view, finding);
        if (!reason)
            continue;
        if (!wording && !has_new_number(scratch, analysis->view))
            break;
        if (!wording) {
            wording = infer_freed(scratch, analysis, FREE_EDITED, nodes_in_conflict(scratch, analysis), NULL);
            broken = violations(wording);
        }
        const char *demand = broken[finding->node] ? demand_text(wording, broken[finding->node]) : NULL;
        if (demand)
            finding->message = arena_format(analysis->arena, "%.*s%s; %s", (int)(reason - finding->message),
                                            finding->message, demand, reason);
    }
    arena_destroy(scratch);
}

Notes node_demands(Arena *arena, const Analysis *analysis, NodeId node, const Progress *progress)
{
    Notes demands = {0};
    bool *is_asked = NEW_ARRAY(arena, bool, analysis->view->nodes.count);

    is_asked[node] = true;
    for (Freedom freedom = FREE_DYNAMIC; freedom <= FREE_APART && !demands.count; freedom++) {
        Arena *scratch = arena_child(arena);
        Wording *wording = infer_freed(scratch, analysis, freedom, is_asked, progress);
        for (int i = 0; i < wording->freed->requirements.count && demands.count < MOST_DEMANDS; i++) {
            const Requirement *requirement = &wording->freed->requirements.items[i];
            /* "At least 1" would hide what sizes that differ can break. */
            bool is_plain = requirement->kind == REQUIRE_AT_MOST &&
                            dim_at_most(wording->pool, requirement->a.dim, requirement->b.dim, USUALLY);
            const char *text =
                requirement->node == node && !is_plain ? demand_text(wording, requirement) : NULL;
            if (text)
                PUSH(arena, demands, arena_string(arena, text));
        }
        arena_destroy(scratch);
    }
    return demands;
}
