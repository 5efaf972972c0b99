/* trtexec's flags for an optimisation profile: the least, the usual and the greatest size of each input. */
#include <string.h>

#include "base/escape.h"
#include "target/profile.h"

static const ExampleKind KINDS[PROFILE_POINTS] = {EXAMPLE_LEAST, EXAMPLE_TYPICAL, EXAMPLE_LARGE};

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
        int count =
            flags->is_shape_tensor[i] ? shape_tensor_length(flags->analysis, input->tensor) : input->rank;
        for (int k = 0; k < count; k++) {
            text_append(&text, k ? "x" : "");
            text_append_integer(&text, flags->profile->sizes[point][i][k]);
        }
    }
    return text_string(&text);
}

static Usage write_flags(Arena *arena, const Analysis *analysis, const Solution *solution,
                         const SizeProfile *profile)
{
    static const char *const NAMES[PROFILE_POINTS] = {"--minShapes=", " --optShapes=", " --maxShapes="};
    Flags flags = {arena, analysis, solution, find_shape_tensors(arena, analysis), profile};
    const char *note = profile->given ? NULL : EXAMPLES_NOTE, *no_sizes = NO_EXAMPLES_NOTE;
    int listed = 0;

    for (int i = 0; i < solution->input_count; i++) {
        if (is_listed(&flags, i) && strpbrk(name_of(&flags, i), ",'"))
            return (Usage){NULL, unspeakable_name_note(arena, name_of(&flags, i))};
        if (flags.is_shape_tensor[i] && !(profile->given && profile->given[i])) {
            note = arena_format(arena,
                                "%s is a shape tensor, so the flags hold its values. They are examples that "
                                "the graph allows: give the real ones with --range.",
                                name_of(&flags, i));
            no_sizes = arena_format(arena,
                                    "No sizes were found that the graph allows: give the values of "
                                    "the shape tensor %s with --range.",
                                    name_of(&flags, i));
        }
        listed += is_listed(&flags, i);
    }
    if (!listed)
        return (Usage){NULL, "Every input is fixed, so trtexec needs no shape flags."};
    Text line = {.arena = arena};
    for (int point = 0; point < PROFILE_POINTS; point++) {
        if (!profile->sizes[point])
            return (Usage){NULL, no_sizes};
        text_append(&line, NAMES[point]);
        escape_for_shell(&line, spell_point(&flags, point));
    }
    return (Usage){text_string(&line), note};
}

Usage trtexec_usage(Arena *arena, const Analysis *analysis, const Solution *solution, Examples *examples)
{
    const Analysis *as_dims =
        infer_values_as_dims(arena, analysis, find_shape_tensors(arena, analysis), NULL);
    SizeProfile profile = {0};

    if (as_dims != analysis)
        examples = examples_create(arena, solve(arena, as_dims, NULL));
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
