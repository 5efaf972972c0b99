#include "analyze/initials.h"

#include <ctype.h>
#include <string.h>

enum { MOST_NAMES = 6, SHORT_ENOUGH = 3 };

struct Initials {
    int count;
    bool is_unfit; /* There are too many names, or one that would need quotes. */
    const char *names[MOST_NAMES], *short_names[MOST_NAMES];
    const char *legend;
};

static int place_of(const char *const *names, int count, const char *name)
{
    for (int i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}

static void note_name(void *context, const Dim *symbol)
{
    Initials *initials = context;
    if (symbol->hidden || place_of(initials->names, initials->count, symbol->name) >= 0)
        return;
    initials->is_unfit |= initials->count == MOST_NAMES || !name_is_identifier(symbol->name);
    if (!initials->is_unfit)
        initials->names[initials->count++] = symbol->name;
}

static const char *first_letters(Arena *arena, const char *name)
{
    Text letters = {.arena = arena};
    for (const char *at = name; *at; at++)
        if (isalpha((unsigned char)*at) && (at == name || at[-1] == '_'))
            text_append_char(&letters, *at);
    return text_string(&letters);
}

Initials *initials_of(Arena *arena, const Analysis *analysis)
{
    Initials *initials = NEW(arena, Initials);
    Ids inputs = view_inputs(analysis->view, arena);
    Text legend = {.arena = arena};
    for (int i = 0; i < inputs.count && !initials->is_unfit; i++) {
        Shape shape = analysis_fact(analysis, NULL, inputs.items[i])->shape;
        for (int axis = 0; axis < shape.rank; axis++)
            dim_each_symbol(shape.sizes[axis].dim, note_name, initials);
    }
    for (int i = 0; i < initials->count; i++) {
        const char *name = initials->names[i], *letters = first_letters(arena, name);
        bool keeps = strlen(name) <= SHORT_ENOUGH || !*letters ||
                     place_of(initials->names, initials->count, letters) >= 0 ||
                     place_of(initials->short_names, i, letters) >= 0;
        initials->short_names[i] = keeps ? name : letters;
        if (!keeps)
            text_format(&legend, "%s%s=%s", legend.count ? " " : "", letters, name);
    }
    initials->legend = text_string(&legend);
    return legend.count && !initials->is_unfit ? initials : NULL;
}

const char *initials_legend(const Initials *initials)
{
    return initials->legend;
}

static const char *short_name(void *context, const Dim *symbol)
{
    const Initials *initials = context;
    int place = place_of(initials->names, initials->count, symbol->name);
    return place < 0 ? symbol->name : initials->short_names[place];
}

void initials_print_dim(Text *out, Initials *initials, const Dim *dim)
{
    if (!initials || dim->hidden) {
        dim_print(out, dim);
        return;
    }
    Text spaced = {.arena = out->arena};
    dim_print_with(&spaced, dim, short_name, initials);
    for (const char *at = text_string(&spaced); *at; at++)
        if (*at != ' ')
            text_append_char(out, *at);
}

void initials_print_shape(Text *out, Initials *initials, Shape shape)
{
    text_append(out, has_rank(shape) ? "[" : "?");
    for (int i = 0; i < shape.rank; i++) {
        text_append(out, i ? ", " : "");
        initials_print_dim(out, initials, shape.sizes[text_shown_axis(out, shape.rank, i)].dim);
    }
    text_append(out, has_rank(shape) ? "]" : "");
}
