#include "analyze/brief.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analyze/roles.h"
#include "file/data.h"

/* A tally ignores further operators; its text takes another one only while it stays so short. */
enum { MOST_TALLIED = 32, SHORT_TALLY = 22, MOST_LISTED = 6 };

OperatorFamily operator_family(const Site *site)
{
    const Meaning *meaning = site->meaning;
    if (meaning->multiply_adds || node_runs_graphs(site->node) || operand_role(meaning, 0) == ROLE_UNKNOWN)
        return FAMILY_PRODUCT;
    /* The last of four axes stands for any that is not a batch or channels. */
    AxisUse use = axis_use_at_rank(site, 0, 3, 4);
    if (meaning->result == RESULT_COPIED || use == AXIS_SELECTED || use == AXIS_REGROUPED ||
        use == AXIS_MEASURED)
        return FAMILY_MOVING;
    for (int axis = 0; axis < 4; axis++)
        if (!keeps_apart(axis_use_at_rank(site, 0, axis, 4)))
            return FAMILY_COMBINING;
    return FAMILY_ELEMENTWISE;
}

static void add_list(Text *text, const int64_t *numbers, int count, const char *separator)
{
    for (int i = 0; i < count && i < MOST_LISTED; i++)
        text_format(text, "%s%" PRId64, i ? separator : "", numbers[i]);
    text_append(text, count > MOST_LISTED ? "…" : "");
}

/* " /2" for [2, 2], " /2×1" for [2, 1], and nothing for [1, 1]. */
static void add_steps(Text *text, const Site *site, const char *name, const char *sign)
{
    const Attribute *steps = site_attribute(site, name);
    bool alike = true, ones = true;
    for (int i = 0; steps && steps->ints && i < steps->count; i++) {
        alike &= steps->ints[i] == steps->ints[0];
        ones &= steps->ints[i] == 1;
    }
    if (ones)
        return;
    text_append(text, sign);
    add_list(text, steps->ints, alike ? 1 : steps->count, "×");
}

static void begin_part(Text *text)
{
    text_append(text, text->count ? ", " : "");
}

static void add_window(Text *text, const Site *site, Shape weight)
{
    const Attribute *kernel = site_attribute(site, "kernel_shape");
    if (kernel && kernel->ints)
        add_list(text, kernel->ints, kernel->count, "×");
    for (int i = 2; !kernel && axis_use(site, 0, 2) == AXIS_WINDOW && i < weight.rank; i++) {
        text_append(text, i > 2 ? "×" : "");
        dim_print(text, weight.sizes[i].dim);
    }
    if (!text->count)
        return;
    add_steps(text, site, "strides", " /");
    add_steps(text, site, "dilations", " dilated ");
}

/* The channels before and after: the second axis under a window, and else the last. */
static void add_widths(Text *text, const Site *site)
{
    Shape from = operand_shape(site, 0), to = result_shape(site, 0);
    bool by_channel = axis_use(site, 0, 2) == AXIS_WINDOW;
    if (from.rank < 1 + by_channel || to.rank < 1 + by_channel)
        return;
    const Dim *before = from.sizes[by_channel ? 1 : from.rank - 1].dim,
              *after = to.sizes[by_channel ? 1 : to.rank - 1].dim;
    int64_t groups = site_int(site, "group", 1);
    if (!dim_is_constant(after))
        return;
    begin_part(text);
    text_format(text, "%s→%" PRId64, dim_is_constant(before) ? dim_text(text->arena, before) : "",
                after->constant);
    if (groups > 1 && dim_is(before, groups))
        text_append(text, " depthwise");
    else if (groups > 1)
        text_format(text, ", %" PRId64 " groups", groups);
}

static void add_settings(Text *text, const Site *site)
{
    static const char *const names[] = {"num_heads", "perm",      "axis",       "axes",
                                        "mode",      "direction", "activation", "equation"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        const Attribute *attribute = site_attribute(site, names[i]);
        if (!attribute || !attribute->count || !(attribute->ints || attribute->strings))
            continue;
        begin_part(text);
        text_format(text, attribute->ints ? "%s " : "%.24s",
                    attribute->ints ? names[i] : attribute->strings[0]);
        if (attribute->ints)
            add_list(text, attribute->ints, attribute->count, ",");
    }
    int64_t to = site_int(site, "to", 0);
    if (to > 0 && to < ELEMENT_COUNT)
        text_format(text, "to %s", element_short_name(to));
}

/* The one number that it adds or multiplies by, where inference has read it. */
static void add_number(Text *text, const Site *site)
{
    for (int i = 0; site->meaning->any_rank && site->node->input_count == 2 && i < 2 && !text->count; i++) {
        const Fact *fact = operand_fact(site, i);
        const double *number = fact->data && fact->data->count == 1 && fact->data->place != DATA_EXTERNAL
                                   ? data_reals(text->arena, site->analysis->view->model, fact->data)
                                   : NULL;
        if (number)
            text_format(text, "%.5g", *number);
    }
}

const char *node_brief(Arena *arena, const Site *site)
{
    const View *view = site->analysis->view;
    Text text = {.arena = arena};
    TensorId weight = layer_weight(view, site->id);
    Shape shape = analysis_fact(site->analysis, site->frame, weight)->shape;
    add_window(&text, site, operand_shape(site, operand_with_role(site->meaning, ROLE_WEIGHT)));
    if (site->meaning->multiply_adds && (weight != NO_ID || text.count))
        add_widths(&text, site);
    else if (shape.rank > 0)
        add_list(&text, view_constant(view, weight)->dims, shape.rank, "×");
    if (weight == NO_ID || site->meaning->multiply_adds)
        add_settings(&text, site);
    add_number(&text, site);
    return text_string(&text);
}

void tally_add(Arena *arena, Tally *tally, const Analysis *analysis, NodeId node)
{
    const char *op_type = view_node(analysis->view, node)->op_type;
    for (int i = 0; i < tally->count; i++) {
        if (strcmp(tally->items[i].op_type, op_type) == 0) {
            tally->items[i].count++;
            return;
        }
    }
    Site site = site_at(analysis, NULL, node);
    /* An embedding's Gather is a layer. */
    OperatorFamily family = operator_family(&site);
    family = family == FAMILY_MOVING && layer_weight(analysis->view, node) != NO_ID ? FAMILY_PRODUCT : family;
    if (tally->count < MOST_TALLIED)
        PUSH(arena, *tally, (OperatorCount){op_type, family, 1});
}

static int compare_counts(const void *first, const void *second)
{
    const OperatorCount *a = first, *b = second;
    return a->family != b->family ? (int)a->family - (int)b->family
           : a->count != b->count ? b->count - a->count
                                  : strcmp(a->op_type, b->op_type);
}

const char *tally_text(Arena *arena, Tally tally, int repeats)
{
    Text text = {.arena = arena};
    if (tally.count)
        qsort(tally.items, tally.count, sizeof *tally.items, compare_counts);
    for (int i = 0; i < tally.count; i++) {
        OperatorCount next = tally.items[i];
        int count = repeats ? next.count / repeats : next.count;
        const char *words = count > 1 ? arena_format(arena, "%d %s", count, next.op_type) : next.op_type;
        if (i && (text.count + strlen(words) + 2 > SHORT_TALLY ||
                  (next.family == FAMILY_MOVING && tally.items[0].family < FAMILY_ELEMENTWISE)))
            continue;
        begin_part(&text);
        text_append(&text, words);
    }
    return text_string(&text);
}
