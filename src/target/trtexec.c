/* trtexec's flags for an optimisation profile: the least, the usual and the greatest size of each input. */
#include <string.h>

#include "base/escape.h"
#include "infer/meaning.h"
#include "target/profile.h"

/* The most values that TensorRT's Dims hold. */
enum { MOST_SHAPE_VALUES = 8 };

static const ExampleKind KINDS[PROFILE_POINTS] = {EXAMPLE_LEAST, EXAMPLE_TYPICAL, EXAMPLE_LARGE};

static bool may_hold_sizes(const Fact *fact)
{
    int64_t count = shape_fixed_count(fact->shape);
    return (fact->element == ELEMENT_INT32 || fact->element == ELEMENT_INT64) && !fact->contents &&
           fact->shape.rank <= 1 && count >= 1 && count <= MOST_SHAPE_VALUES;
}

/* Backwards from each operand that states sizes, through the arithmetic that makes it. */
const bool *find_shape_tensors(Arena *arena, const Analysis *analysis)
{
    const View *view = analysis->view;
    bool *decides_sizes = NEW_ARRAY(arena, bool, view->tensors.count);
    Ids order = view_scope(view, MAIN_SCOPE)->order, inputs = view_inputs(view, arena);

    for (int i = order.count - 1; i >= 0; i--) {
        Site site = site_at(analysis, NULL, order.items[i]);
        bool passes_on = false;
        for (int k = 0; !only_measures(site.meaning) && k < site.node->output_count; k++)
            passes_on |= site.node->outputs[k] != NO_ID && decides_sizes[site.node->outputs[k]];
        for (int k = 0; k < site.node->input_count; k++)
            if (site.node->inputs[k] != NO_ID && (passes_on || operand_role(site.meaning, k) == ROLE_SIZES))
                decides_sizes[site.node->inputs[k]] = true;
    }
    bool *found = NEW_ARRAY(arena, bool, inputs.count);
    for (int i = 0; i < inputs.count; i++)
        found[i] =
            decides_sizes[inputs.items[i]] && may_hold_sizes(analysis_fact(analysis, NULL, inputs.items[i]));
    return found;
}

ProfileSizes target_profile_sizes(Arena *arena, const Analysis *analysis, int point)
{
    return examples_pick(examples_create(arena, solve(arena, analysis, NULL)), KINDS[point]);
}

/* By its declaration, whatever the graph forces. */
static bool is_dynamic(const SolvedInput *solved)
{
    for (int axis = 0; axis < solved->rank; axis++)
        if (solved->axes[axis].deduced || solved->axes[axis].dim.kind != DECLARED_FIXED)
            return true;
    return solved->rank_deduced;
}

typedef struct {
    Arena *arena;
    const Analysis *analysis;
    const Solution *solution;
    const bool *is_shape_tensor;
    const SizeProfile *profile;
} Flags;

static const char *name_of(const Flags *flags, int input)
{
    return view_tensor(flags->analysis->view, flags->solution->inputs[input].tensor)->name;
}

static bool is_listed(const Flags *flags, int input)
{
    return flags->is_shape_tensor[input] || is_dynamic(&flags->solution->inputs[input]);
}

/* x:1x3,'y:0':2, where a shape tensor has its values in place of its sizes. */
static const char *spell_point(const Flags *flags, int point)
{
    Text text = {.arena = flags->arena};

    for (int i = 0; i < flags->solution->input_count; i++) {
        if (!is_listed(flags, i))
            continue;
        const SolvedInput *input = &flags->solution->inputs[i];
        const char *quote = strchr(name_of(flags, i), ':') ? "'" : "";
        text_format(&text, "%s%s%s%s:", text.count ? "," : "", quote, name_of(flags, i), quote);
        const int64_t *numbers = flags->profile->sizes[point][i];
        int64_t count = input->rank;
        if (flags->is_shape_tensor[i]) {
            numbers = flags->profile->values[point] ? flags->profile->values[point][i] : NULL;
            count = shape_fixed_count(analysis_fact(flags->analysis, NULL, input->tensor)->shape);
        }
        for (int k = 0; k < count; k++) {
            text_append(&text, k ? "x" : "");
            text_append_integer(&text, numbers ? numbers[k] : 1);
        }
    }
    return text_string(&text);
}

static Usage write_flags(Arena *arena, const Analysis *analysis, const Solution *solution,
                         const SizeProfile *profile)
{
    static const char *const NAMES[PROFILE_POINTS] = {"--minShapes=", " --optShapes=", " --maxShapes="};
    Flags flags = {arena, analysis, solution, find_shape_tensors(arena, analysis), profile};
    const char *note = profile->values[0] ? NULL : EXAMPLES_NOTE;
    int listed = 0;

    for (int i = 0; i < solution->input_count; i++) {
        if (is_listed(&flags, i) && strpbrk(name_of(&flags, i), ",'"))
            return (Usage){NULL, unspeakable_name_note(arena, name_of(&flags, i))};
        if (flags.is_shape_tensor[i] && !(profile->values[0] && profile->values[0][i]))
            note = arena_format(arena,
                                "%s is a shape tensor, so the flags hold its values. Each 1 there only "
                                "keeps the place: give the real ones with --range.",
                                name_of(&flags, i));
        listed += is_listed(&flags, i);
    }
    if (!listed)
        return (Usage){NULL, "Every input is fixed, so trtexec needs no shape flags."};
    Text line = {.arena = arena};
    for (int point = 0; point < PROFILE_POINTS; point++) {
        if (!profile->sizes[point])
            return (Usage){NULL, NO_EXAMPLES_NOTE};
        text_append(&line, NAMES[point]);
        escape_for_shell(&line, spell_point(&flags, point));
    }
    return (Usage){text_string(&line), note};
}

Usage trtexec_usage(Arena *arena, const Analysis *analysis, const Solution *solution, Examples *examples)
{
    SizeProfile profile = {0};

    for (int point = 0; point < PROFILE_POINTS; point++)
        profile.sizes[point] = examples_pick(examples, KINDS[point]);
    return write_flags(arena, analysis, solution, &profile);
}

Usage target_usage_for(Arena *arena, const Analysis *analysis, const SizeProfile *profile)
{
    return write_flags(arena, analysis, solve(arena, analysis, NULL), profile);
}

bool target_takes_ranges(const Target *target)
{
    return target->usage == USAGE_TRTEXEC;
}
