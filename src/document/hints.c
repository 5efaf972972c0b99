#include "document/hints.h"

#include <string.h>

#include "base/limits.h"
#include "edit/edit.h"
#include "graph/patch.h"
#include "infer/describe.h"
#include "solve/solve.h"

enum { ANY_SIZE = -1, MOST_LETTERS = 26 };

static const char *printed(const Analysis *analysis, Edit edit)
{
    Text text = analysis_text(analysis, analysis->arena);
    edit_print(&text, &edit);
    return text_string(&text);
}

/* The first error of that code which no repair cures and which has no remedy yet; or NULL. */
static Finding *open_error(Analysis *analysis, FindingCode code)
{
    for (int i = 0; i < analysis->findings.count; i++) {
        Finding *finding = &analysis->findings.items[i];
        if (finding->severity == SEVERITY_ERROR && finding->code == code && !finding->repairable &&
            !finding->remedy && finding->node != NO_ID)
            return finding;
    }
    return NULL;
}

static void hint_cast(Analysis *analysis, const Endpoint *input, const Type *old, const Type *now)
{
    Finding *error = open_error(analysis, FINDING_TYPE_CONFLICT);
    if (!error || !element_name(old->element) || !element_name(now->element) || old->element == now->element)
        return;
    error->message =
        arena_format(analysis->arena, "%s. The graph takes %s as %s; a cast lets a caller feed %s",
                     error->message, input->name, element_name(old->element), element_name(now->element));
    Type type = {TYPE_TENSOR, old->element, UNKNOWN_RANK};
    error->remedy = printed(analysis, (Edit){EDIT_INPUT, input->name, .type = &type});
    error->remedy_too = printed(analysis, (Edit){EDIT_CAST, input->name, .text = element_name(now->element)});
}

/* An input's new dims, held against the sizes that the file declares or its graph pins. */
typedef struct {
    int rank;
    int64_t wanted[LIMIT_RANK];
    DeclaredDim typed[LIMIT_RANK]; /* With a 1 in front, if the user left the first axis out. */
    int order[LIMIT_RANK];         /* For each typed axis, the graph's. */
} Comparison;

static bool fits(const Comparison *comparison, int typed, int wanted)
{
    return comparison->wanted[wanted] == ANY_SIZE ||
           (comparison->typed[typed].kind == DECLARED_FIXED &&
            comparison->typed[typed].size == comparison->wanted[wanted]);
}

/* Tries the order in which the graph's axis `from` stands at `to`. `loosely`, the others may be resized. */
static bool fits_moved(Comparison *comparison, int from, int to, bool loosely)
{
    bool all = true;
    for (int i = 0, next = 0; i < comparison->rank; i++) {
        next += next == from;
        comparison->order[i] = i == to ? from : next++;
        all &= fits(comparison, i, comparison->order[i]);
    }
    return loosely ? !fits(comparison, from, from) && fits(comparison, to, from) : all;
}

/* The fixed sizes first, each to the first axis that has it; then the free ones in their order. */
static bool fits_permuted(Comparison *comparison)
{
    bool taken[LIMIT_RANK] = {0};
    for (int i = 0; i < 2 * comparison->rank; i++) {
        int wanted = i % comparison->rank, typed = 0;
        if ((comparison->wanted[wanted] == ANY_SIZE) != (i >= comparison->rank))
            continue;
        while (typed < comparison->rank && (taken[typed] || !fits(comparison, typed, wanted)))
            typed++;
        if (typed == comparison->rank)
            return false;
        taken[typed] = true;
        comparison->order[typed] = wanted;
    }
    return true;
}

/* A letter for each of the graph's axes, or NULL if no order fits. Channels that moved are the likeliest. */
static const char *find_order(Comparison *comparison, bool lacks_first)
{
    static const char *const first[] = {[3] = "NCL", "NCHW", "NCDHW"}, *const last[] = {
                                                                           [3] = "NLC", "NHWC", "NDHWC"};
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    int rank = comparison->rank;
    bool has_channels = rank >= 3 && rank < COUNT_OF(first);
    if (fits_moved(comparison, 0, 0, false))
        return !lacks_first ? NULL : has_channels ? first[rank] : plain;
    for (int loosely = 0; loosely < 2; loosely++) {
        if (has_channels && fits_moved(comparison, 1, rank - 1, loosely) && (!loosely || rank > 3))
            return first[rank];
        if (has_channels && fits_moved(comparison, rank - 1, 1, loosely) && (!loosely || rank > 3))
            return last[rank];
        if (!loosely && fits_permuted(comparison) && (!lacks_first || comparison->order[0] == 0))
            return plain;
    }
    return NULL;
}

static void hint_layout(Analysis *analysis, const Endpoint *input, const Type *old, const Type *now,
                        Pins pins)
{
    Arena *arena = analysis->arena;
    Finding *error = open_error(analysis, FINDING_SHAPE_CONFLICT);
    int lacking = old->rank - now->rank;
    if (!error || now->rank < 1 || lacking < 0 || lacking > 1 || old->rank > MOST_LETTERS)
        return;
    Comparison comparison = {old->rank, .typed = {{DECLARED_FIXED, 1}}};
    for (int i = 0; i < old->rank; i++)
        comparison.wanted[i] =
            declared_dim_meaning(old->dims[i]).kind == DECLARED_FIXED ? old->dims[i].size : ANY_SIZE;
    for (int i = 0; i < pins.count; i++)
        if (pins.items[i].input == input->inner && pins.items[i].axis < old->rank)
            comparison.wanted[pins.items[i].axis] = pins.items[i].value;
    memcpy(comparison.typed + lacking, now->dims, now->rank * sizeof *now->dims);
    const char *letters = find_order(&comparison, lacking);
    if (!letters)
        return;
    DeclaredDim dims[LIMIT_RANK];
    Text layout = {.arena = arena}, message = analysis_text(analysis, arena);
    text_format(&layout, "%.*s:", old->rank, letters);
    for (int i = 0; i < old->rank; i++) {
        dims[comparison.order[i]] = comparison.typed[i];
        text_append_bytes(&layout, &letters[comparison.order[i]], i >= lacking);
    }
    text_format(&message, "%s is declared ", input->name);
    declared_shape_print(&message, now->rank, now->dims);
    text_append(&message, ", but the graph takes those axes as ");
    declared_shape_print(&message, old->rank, dims);
    text_format(&message, ", so %s fails; a layout lets a caller feed them as declared",
                node_title(arena, analysis->view, error->node));
    error->message = text_string(&message);
    Type type = {TYPE_TENSOR, ELEMENT_UNKNOWN, old->rank, dims};
    error->remedy = printed(analysis, (Edit){EDIT_INPUT, input->name, .type = &type});
    error->remedy_too = printed(analysis, (Edit){EDIT_LAYOUT, input->name, .text = text_string(&layout)});
}

/* Whether the graph's own requirements could tell more than the declaration does. */
static bool has_free_dim(const Type *type)
{
    for (int i = 0; i < type->rank; i++)
        if (declared_dim_meaning(type->dims[i]).kind != DECLARED_FIXED)
            return true;
    return false;
}

void add_hints(Analysis *analysis, Endpoints inputs, const Progress *progress)
{
    if (!open_error(analysis, FINDING_TYPE_CONFLICT) && !open_error(analysis, FINDING_SHAPE_CONFLICT))
        return;
    const View *view = analysis->view;
    Arena *scratch = arena_child(analysis->arena);
    const Analysis *original = NULL;
    Pins pins = {0};
    for (int i = 0; i < inputs.count; i++) {
        const Endpoint *input = &inputs.items[i];
        const Type *old = view_original_type(view, input->inner),
                   *now = view_tensor(view, input->inner)->declared;
        if (!old || !now || old->kind != TYPE_TENSOR || now->kind != TYPE_TENSOR || type_equal(old, now))
            continue;
        if (!input->adapter.element)
            hint_cast(analysis, input, old, now);
        if (input->adapter.axes || old->rank < 2 || !open_error(analysis, FINDING_SHAPE_CONFLICT))
            continue;
        if (!original && has_free_dim(old)) {
            original =
                infer(scratch, view_at_original_sizes(scratch, view), &(InferOptions){.progress = progress});
            pins = solve_pins(scratch, original);
        }
        hint_layout(analysis, input, old, now, pins);
    }
    arena_destroy(scratch);
}
