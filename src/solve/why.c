/* Origins form a graph with a vertex for each arithmetic step. This turns it into a short tree of nodes. */
#include "solve/why.h"

#include "base/escape.h"
#include "base/limits.h"
#include "infer/describe.h"
#include "infer/meaning.h"
#include "solve/solve.h"

enum {
    DEEPEST = 16,
    MOST_NAMED = 4,
    MOST_ROOTS = 6,
    FARTHEST_LOOK = 64,
    LONGEST_VALUE = 48,
    HEAVIEST_NAMED = 7
};

typedef struct {
    const Origin *origin;
    int hops;
} Link;

typedef VECTOR(Link) Links;

typedef struct {
    Arena *arena, *scratch;
    const Analysis *analysis;
    WhyRows rows;
    Map shown; /* The origins that have a row. */
} Tracer;

static bool first_visit(Map *visited, const Origin *origin)
{
    if (map_get_bytes(visited, &origin, sizeof origin) != MAP_ABSENT)
        return false;
    map_put_bytes(visited, &origin, sizeof origin, 0);
    return true;
}

static void push_parents(Arena *arena, Links *stack, const Origin *origin)
{
    for (int i = COUNT_OF(origin->parents) - 1; i >= 0; i--)
        if (origin->parents[i])
            PUSH(arena, *stack, (Link){origin->parents[i], origin->parent_hops[i]});
}

/* What the node computed this from, past its own intermediate results; each once. */
static Links sources_of(Arena *arena, const Origin *step)
{
    Links stack = {0}, sources = {0};
    Map visited = {.arena = arena};

    push_parents(arena, &stack, step);
    while (stack.count) {
        Link link = stack.items[--stack.count];
        if (!first_visit(&visited, link.origin))
            continue;
        if (link.origin->kind == ORIGIN_NODE && link.origin->node == step->node &&
            link.origin->frame == step->frame)
            push_parents(arena, &stack, link.origin);
        else
            PUSH(arena, sources, link);
    }
    return sources;
}

/* The source that the step gave back as it was, as a padded convolution does; or NULL. */
static const Link *passed_through(const Origin *step, Links sources)
{
    const Link *same = NULL;
    int varying = 0;

    for (int i = 0; i < sources.count; i++) {
        OriginKind kind = sources.items[i].origin->kind;
        bool given = kind == ORIGIN_WEIGHT || kind == ORIGIN_CONSTANT;
        varying += !given;
        if (!same && sources.items[i].origin->dim == step->dim && (!given || sources.count == 1))
            same = &sources.items[i];
    }
    /* Among several numbers, one may equal the result by chance. */
    return varying > 1 && dim_is_constant(step->dim) ? NULL : same;
}

/* An earlier size that this one is again, as the batch is after batch*heads/heads; its origin may be NULL. */
static Link same_further_back(Arena *arena, const Origin *step)
{
    Links queue = {0};

    push_parents(arena, &queue, step);
    for (int i = 0; !dim_is_constant(step->dim) && i < queue.count && i < FARTHEST_LOOK; i++) {
        Link link = queue.items[i];
        int first_new = queue.count;
        if (link.origin->dim == step->dim)
            return link;
        push_parents(arena, &queue, link.origin);
        for (int k = first_new; k < queue.count; k++)
            queue.items[k].hops += link.hops + (link.origin->node != step->node);
    }
    return (Link){0};
}

static Link folded(Tracer *tracer, Link link)
{
    while (link.origin->kind == ORIGIN_NODE) {
        arena_reset(tracer->scratch);
        const Link *same = passed_through(link.origin, sources_of(tracer->scratch, link.origin));
        Link back = same ? *same : same_further_back(tracer->scratch, link.origin);
        if (!back.origin)
            break;
        link = (Link){back.origin, link.hops + 1 + back.hops};
    }
    return link;
}

/* Cut short, at a character's end, where the rows below say it better. */
static const char *short_dim_text(Arena *arena, const Dim *dim)
{
    const char *text = dim_text(arena, dim), *end = text;

    while (*end && end - text < LONGEST_VALUE)
        utf8_next(&end);
    return *end && dim->kind != DIM_SYMBOL ? arena_format(arena, "%.*s...", (int)(end - text), text) : text;
}

/* The attributes that enter into sizes, with the value at which they do nothing. */
static void append_attributes(Text *text, const Node *node)
{
    static const struct {
        const char *name;
        int64_t neutral;
    } SIZING[] = {{"kernel_shape", 1}, {"strides", 1},     {"dilations", 1},     {"pads", 0},
                  {"blocksize", 1},    {"hidden_size", 0}, {"output_padding", 0}};

    for (int i = 0; i < COUNT_OF(SIZING); i++) {
        const Attribute *attribute = node_attribute(node, SIZING[i].name);
        bool matters = false;
        for (int k = 0; attribute && attribute->ints && k < attribute->count; k++)
            matters |= attribute->ints[k] != SIZING[i].neutral;
        if (!matters || attribute->count > LIMIT_RANK)
            continue;
        text_format(text, ", %s ", SIZING[i].name);
        for (int k = 0; k < attribute->count; k++) {
            text_append(text, k ? "x" : "");
            text_append_integer(text, attribute->ints[k]);
        }
    }
}

static const char *step_text(Tracer *tracer, const Origin *step, Links sources)
{
    Text text = {.arena = tracer->arena};
    int named = sources.count > MOST_NAMED ? MOST_NAMED - 1 : sources.count;

    for (int i = 0; i < named; i++)
        if (sources.items[i].origin->dim->weight > HEAVIEST_NAMED)
            named = 0;
    text_append(&text, node_title(tracer->arena, tracer->analysis->view, step->node));
    for (int i = 0; i < named; i++) {
        text_append(&text, !i ? ", from " : i == sources.count - 1 ? " and " : ", ");
        dim_print(&text, sources.items[i].origin->dim);
    }
    if (named && named < sources.count)
        text_format(&text, " and %d more", sources.count - named);
    if (!sources.count)
        text_append(&text, " sets it");
    append_attributes(&text, view_node(tracer->analysis->view, step->node));
    return text_string(&text);
}

static WhyRow row_of(Tracer *tracer, WhyKind kind, Link link, int depth)
{
    const Origin *origin = link.origin;
    bool has_tensor = origin->kind != ORIGIN_NODE && origin->kind != ORIGIN_DATA;

    return (WhyRow){
        .kind = kind,
        .depth = depth,
        .node = has_tensor ? view_tensor(tracer->analysis->view, origin->tensor)->producer : origin->node,
        .tensor = has_tensor ? origin->tensor : NO_ID,
        .index = has_tensor ? origin->index : -1,
        .frame = origin->frame,
        .hops = link.hops,
        .value = short_dim_text(tracer->arena, origin->dim),
        .dim = origin->dim,
    };
}

static void add_root(Tracer *tracer, Link link, int depth)
{
    const Origin *origin = link.origin;
    const View *view = tracer->analysis->view;
    Arena *arena = tracer->arena;
    WhyRow row = row_of(tracer, WHY_DATA, link, depth);

    if (origin->kind == ORIGIN_DATA) {
        row.source = arena_format(arena, "not known before %s runs", node_title(arena, view, origin->node));
    } else if (origin->kind == ORIGIN_CONSTANT) {
        row.kind = WHY_CONSTANT;
        row.source = arena_format(arena, "entry %d of the constant %s", origin->index,
                                  view_tensor(view, origin->tensor)->name);
    } else {
        const char *stated = view_tensor(view, origin->tensor)->asserted ? "asserted for" : "recorded for";
        row.kind = origin->kind == ORIGIN_INPUT    ? WHY_INPUT
                   : origin->kind == ORIGIN_WEIGHT ? WHY_WEIGHT
                                                   : WHY_VALUE_INFO;
        row.source =
            arena_format(arena, "%s %s",
                         row.kind == WHY_INPUT    ? "input"
                         : row.kind == WHY_WEIGHT ? "weight"
                                                  : stated,
                         axis_label(arena, tracer->analysis, origin->frame, origin->tensor, origin->index));
    }
    first_visit(&tracer->shown, origin);
    PUSH(arena, tracer->rows, row);
}

/* One row for all that lies behind these links, then the first few sizes that it starts from. */
static void add_omission(Tracer *tracer, const Link *links, int count, int depth)
{
    Arena *scratch = tracer->scratch;
    Links stack = {0}, inputs = {0}, others = {0};
    Map visited = {.arena = scratch}, nodes = {.arena = scratch};

    arena_reset(scratch);
    for (int i = count - 1; i >= 0; i--)
        PUSH(scratch, stack, links[i]);
    while (stack.count) {
        const Origin *origin = stack.items[--stack.count].origin;
        if (!first_visit(&visited, origin))
            continue;
        if (origin->kind == ORIGIN_NODE) {
            map_entry(&nodes, &origin->node, sizeof origin->node);
            push_parents(scratch, &stack, origin);
        } else if (map_get_bytes(&tracer->shown, &origin, sizeof origin) == MAP_ABSENT) {
            Links *list = origin->kind == ORIGIN_INPUT ? &inputs : &others;
            PUSH(scratch, *list, (Link){origin});
        }
    }
    Text text = {.arena = tracer->arena};
    if (nodes.entries.count) {
        text_append_counted(&text, nodes.entries.count, "more node");
        text_append(&text, ", with ");
    }
    text_append_counted(&text, inputs.count + others.count, "more source");
    PUSH(tracer->arena, tracer->rows,
         (WhyRow){WHY_OMITTED, depth, NO_ID, NO_ID, -1, .value = "...", text_string(&text)});
    for (int i = 0; i < MOST_ROOTS && i < inputs.count + others.count; i++)
        if (tracer->rows.count < LIMIT_WHY_ROWS - DEEPEST)
            add_root(tracer, i < inputs.count ? inputs.items[i] : others.items[i - inputs.count], depth + 1);
}

static void add_history(Tracer *tracer, Link link, int depth)
{
    link = folded(tracer, link);
    if (link.origin->kind != ORIGIN_NODE) {
        add_root(tracer, link, depth);
        return;
    }
    Links sources = sources_of(tracer->arena, link.origin);
    WhyRow row = row_of(tracer, sources.count ? WHY_STEP : WHY_OPERATOR, link, depth);
    row.source = step_text(tracer, link.origin, sources);
    if (sources.count && !first_visit(&tracer->shown, link.origin)) {
        row.kind = WHY_REPEATED;
        row.source = arena_format(tracer->arena, "%s, as above",
                                  node_title(tracer->arena, tracer->analysis->view, row.node));
        sources.count = 0;
    }
    PUSH(tracer->arena, tracer->rows, row);
    /* Each open level may still need a row for what it omits. */
    for (int i = 0; i < sources.count; i++) {
        if (depth + 1 == DEEPEST || tracer->rows.count >= LIMIT_WHY_ROWS - DEEPEST - MOST_ROOTS - 1) {
            add_omission(tracer, sources.items + i, sources.count - i, depth + 1);
            return;
        }
        add_history(tracer, sources.items[i], depth + 1);
    }
}

static WhyRows trace(Arena *arena, const Analysis *analysis, WhyRow asked, Size size)
{
    Tracer tracer = {arena, arena_child(arena), analysis, .shown = {.arena = arena}};

    asked.value = dim_text(arena, size.dim);
    asked.dim = size.dim;
    PUSH(arena, tracer.rows, asked);
    if (size.origin)
        add_history(&tracer, (Link){size.origin, size.hops}, 1);
    else
        PUSH(arena, tracer.rows,
             (WhyRow){WHY_OPERATOR, 1, NO_ID, NO_ID, -1, NULL, size.hops, asked.value,
                      "set by an operator or its attributes", size.dim});
    arena_destroy(tracer.scratch);
    return tracer.rows;
}

static WhyRow asked_axis(Arena *arena, const Analysis *analysis, const Frame *frame, TensorId tensor,
                         int axis)
{
    return (WhyRow){WHY_ASKED,
                    0,
                    view_tensor(analysis->view, tensor)->producer,
                    tensor,
                    axis,
                    frame,
                    .source = axis_label(arena, analysis, frame, tensor, axis)};
}

WhyRows why_axis(Arena *arena, const Analysis *analysis, const Frame *frame, TensorId tensor, int axis)
{
    Shape shape = analysis_fact(analysis, frame, tensor)->shape;

    if (axis < 0 || axis >= shape.rank)
        return (WhyRows){0};
    return trace(arena, analysis, asked_axis(arena, analysis, frame, tensor, axis), shape.sizes[axis]);
}

WhyRows why_size(Arena *arena, const Analysis *analysis, Size size)
{
    WhyRow asked = {WHY_ASKED, 0, NO_ID, NO_ID, -1, .source = "a computed size"};

    if (size.tensor != NO_ID) {
        asked = asked_axis(arena, analysis, NULL, size.tensor, size.index < 0 ? -1 - size.index : size.index);
        if (size.index < 0)
            asked.source = arena_format(arena, "entry %d of %s", asked.index,
                                        view_tensor(analysis->view, size.tensor)->name);
    }
    return trace(arena, analysis, asked, size);
}

/* The history of one index out of a Range is its start and its step, which explain nothing. */
static bool is_counted_index(Arena *arena, const Analysis *analysis, Size size)
{
    const Origin *source = NULL;

    return size.index < 0 && size.origin && size.origin->kind == ORIGIN_NODE &&
           site_at(analysis, size.origin->frame, size.origin->node).meaning->result == RESULT_POSITIONS &&
           !(size_sources(arena, size, &source, 1) && source->kind == ORIGIN_INPUT);
}

WhyRows why_finding(Arena *arena, const Analysis *analysis, const Finding *finding)
{
    WhyRows rows = {0};

    for (int side = 0; side < 2; side++) {
        Size size = finding->sides[side];
        WhyRows more = size.dim && !is_counted_index(arena, analysis, size) ? why_size(arena, analysis, size)
                                                                            : (WhyRows){0};
        for (int i = 0; i < more.count; i++)
            PUSH(arena, rows, more.items[i]);
    }
    return rows;
}

static TensorId unranked_operand(const Analysis *analysis, const Frame *frame, const Node *node)
{
    for (int i = 0; i < node->input_count; i++) {
        const Fact *fact = node->inputs[i] == NO_ID ? NULL : analysis_fact(analysis, frame, node->inputs[i]);
        if (fact && !has_rank(fact->shape) && !fact->contents)
            return node->inputs[i];
    }
    return NO_ID;
}

const char *why_unranked(Arena *arena, const Analysis *analysis, const Frame *frame, TensorId tensor)
{
    const View *view = analysis->view;
    NodeId node = view_tensor(view, tensor)->producer;

    if (analysis_fact(analysis, frame, tensor)->contents)
        return "it holds tensors, and is none itself";
    /* Counted, because a damaged graph may have a cycle. */
    for (int step = 0; node != NO_ID && step < view->nodes.count; step++) {
        TensorId operand = unranked_operand(analysis, frame, view_node(view, node));
        if (operand == NO_ID)
            break;
        tensor = operand;
        node = view_tensor(view, tensor)->producer;
    }
    if (node == NO_ID)
        return arena_format(arena, "%s has no shape", view_tensor(view, tensor)->name);
    for (int i = 0; i < analysis->findings.count; i++)
        if (analysis->findings.items[i].node == node)
            return analysis->findings.items[i].message;
    return arena_format(arena, "it is lost at %s", node_title(arena, view, node));
}
