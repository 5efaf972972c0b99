#include "infer/describe.h"

enum { MOST_SOURCES = 4, MOST_STEPS = 4096 };

static bool same_source(const Origin *a, const Origin *b)
{
    return a->kind == b->kind && a->tensor == b->tensor && a->index == b->index;
}

/* Inputs come first, since they are what the user can change. */
static int add_source(const Origin **sources, int count, int most, const Origin *source)
{
    for (int i = 0; i < count; i++)
        if (same_source(sources[i], source))
            return count;
    int at = count;
    while (source->kind == ORIGIN_INPUT && at > 0 && sources[at - 1]->kind != ORIGIN_INPUT)
        at--;
    if (at == most)
        return count;
    count += count < most;
    for (int i = count - 1; i > at; i--)
        sources[i] = sources[i - 1];
    sources[at] = source;
    return count;
}

int size_sources(Arena *scratch, Size size, const Origin **sources, int most)
{
    Map seen = {.arena = scratch};
    VECTOR(const Origin *) pending = {0};
    PUSH(scratch, pending, size.origin);
    int count = 0;
    while (pending.count && seen.entries.count < MOST_STEPS) {
        const Origin *origin = pending.items[--pending.count];
        if (!origin || map_get_bytes(&seen, &origin, sizeof origin) != MAP_ABSENT)
            continue;
        map_put_bytes(&seen, &origin, sizeof origin, 1);
        if (origin->kind == ORIGIN_NODE) {
            PUSH(scratch, pending, origin->parents[1]);
            PUSH(scratch, pending, origin->parents[0]);
        } else if (origin->kind != ORIGIN_DATA) {
            count = add_source(sources, count, most, origin);
        }
    }
    return count;
}

void describe_place(Text *out, const Analysis *analysis, const Frame *frame, TensorId tensor, int index)
{
    const char *name = view_tensor(analysis->view, tensor)->name;
    if (index < 0) {
        text_format(out, "entry %d of %s", -1 - index, name);
        return;
    }
    int rank = analysis_fact(analysis, frame, tensor)->shape.rank;
    text_format(out, "%s[%d]", name, index < rank ? analysis_shown_axis(analysis, rank, index) : index);
}

/* Where input axes are behind a size, the kernels and offsets that also shaped it would only distract. */
static int main_sources(Arena *arena, Size size, const Origin **sources, int most)
{
    Arena *scratch = arena_child(arena);
    int count = size_sources(scratch, size, sources, most), inputs = 0;
    arena_destroy(scratch);
    while (inputs < count && sources[inputs]->kind == ORIGIN_INPUT)
        inputs++;
    if (count && size.origin && sources[0] == size.origin && sources[0]->tensor == size.tensor)
        return 0;
    /* The first and the step of a Range say nothing about how far it went. */
    bool counted_up = size.index < 0 && size.origin && size.origin->kind == ORIGIN_NODE;
    return inputs || counted_up ? inputs : count;
}

/* `opening` goes before the first. Returns whether there were any. */
static bool describe_sources(Text *out, const Analysis *analysis, Size size, const char *opening)
{
    const Origin *sources[MOST_SOURCES + 1];
    int count = main_sources(out->arena, size, sources, COUNT_OF(sources));
    for (int i = 0; i < count && i < MOST_SOURCES; i++) {
        const Origin *source = sources[i];
        bool element = source->kind == ORIGIN_CONSTANT;
        text_append(out, i ? ", " : opening);
        describe_place(out, analysis, source->frame, source->tensor,
                       element ? -1 - source->index : source->index);
        /* A float's origin does not hold its value. */
        bool has_value =
            !element || element_is_integer(analysis_fact(analysis, source->frame, source->tensor)->element);
        if (has_value && (count > 1 || source->dim != size.dim)) {
            text_append(out, " = ");
            dim_print(out, source->dim);
        }
    }
    text_append(out, count > MOST_SOURCES ? ", ..." : "");
    return count > 0;
}

bool size_has_place(Size size)
{
    if (size.tensor == NO_ID)
        return false;
    return size.index >= 0 ||
           (size.origin && size.origin->kind == ORIGIN_CONSTANT && size.origin->tensor == size.tensor);
}

void describe_size(Text *out, const Analysis *analysis, const Frame *frame, Size size)
{
    if (size_has_place(size)) {
        describe_place(out, analysis, frame, size.tensor, size.index);
        text_append(out, " is ");
    }
    dim_print(out, size.dim);
    if (describe_sources(out, analysis, size, " (from "))
        text_append(out, ")");
}

void describe_amount(Text *out, const Analysis *analysis, const Frame *frame, Size size)
{
    if (!size_has_place(size)) {
        describe_size(out, analysis, frame, size);
        return;
    }
    dim_print(out, size.dim);
    text_append(out, " (");
    describe_place(out, analysis, frame, size.tensor, size.index);
    describe_sources(out, analysis, size, ", from ");
    text_append(out, ")");
}

const char *scope_path(Arena *arena, const View *view, ScopeId scope)
{
    Text path = {.arena = arena};
    view_print_scope_path(&path, view, scope);
    return text_string(&path);
}
