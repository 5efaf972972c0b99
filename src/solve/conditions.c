/*
 * Nearly every model needs something of its sizes, such as H >= 3 for a convolution, or one batch for all its
 * inputs. Those get no warning, and the solver is not run for a model that needs nothing else.
 */
#include "solve/conditions.h"

#include "solve/solve.h"

enum {
    SMALL_SIZE = 64, /* A lower limit up to this size gets no warning. */
    MOST_LISTED = 6,
};

static Bounds not_small(void *context, const Dim *symbol)
{
    Bounds bounds = symbol->bounds[ALWAYS];

    (void)context;
    return bounds.low == 0 && bounds.high == INT64_MAX ? (Bounds){SMALL_SIZE, INT64_MAX} : bounds;
}

static bool needs_only_small_limits(const Analysis *analysis)
{
    for (int i = 0; i < analysis->requirements.count; i++) {
        const Requirement *requirement = &analysis->requirements.items[i];
        if (requirement->kind != REQUIRE_AT_MOST || dim_evaluate(requirement->a.dim, not_small, NULL).high >
                                                        dim_evaluate(requirement->b.dim, not_small, NULL).low)
            return false;
    }
    return true;
}

/* The axes that a condition is about. */
typedef struct {
    const DeclaredDim *first; /* NULL if there is none. */
    bool several;             /* They are not all one named dim. */
    bool unnamed;             /* One of them has no name. */
    bool limits;              /* One of them cannot take every size that is not small. */
} Subjects;

static Subjects *find_subjects(Arena *arena, const View *view, const Solution *solution)
{
    Subjects *subjects = NEW_ARRAY(arena, Subjects, solution->conditions.count);

    for (int i = 0; i < solution->input_count; i++) {
        const SolvedInput *input = &solution->inputs[i];
        const Type *declared = view_tensor(view, input->tensor)->declared;
        for (int axis = 0; !input->rank_deduced && axis < input->rank; axis++) {
            Ids conditions = input->axes[axis].conditions;
            bool limits =
                conditions.count && !(solution_nearest(solution, input->tensor, axis, SMALL_SIZE).valid &&
                                      solution_nearest(solution, input->tensor, axis, INT32_MAX).valid);
            for (int k = 0; k < conditions.count; k++) {
                Subjects *own = &subjects[conditions.items[k]];
                const DeclaredDim *dim = &declared->dims[axis];
                own->unnamed |= declared_dim_meaning(*dim).kind != DECLARED_NAMED;
                own->several |= own->first && (own->unnamed || !declared_dim_equal(*own->first, *dim));
                own->first = own->first ? own->first : dim;
                own->limits |= limits;
            }
        }
    }
    return subjects;
}

static bool is_worth_saying(const Condition *condition, Subjects subjects)
{
    if (!subjects.first)
        return false;
    if (condition->kind == CONDITION_RANGE)
        return subjects.several || subjects.limits;
    /* A dim without a name does not claim to be independent of the others. */
    if (condition->kind == CONDITION_EQUAL || (condition->kind == CONDITION_CHOICE && subjects.several))
        return !subjects.unnamed;
    return true;
}

void conditions_find(Arena *arena, const Analysis *analysis, Notes *warnings)
{
    if (needs_only_small_limits(analysis))
        return;
    Arena *scratch = arena_child(arena);
    const Solution *solution = solve(scratch, analysis, NULL);
    const Subjects *subjects = find_subjects(scratch, analysis->view, solution);
    Text text = {.arena = arena};
    int count = 0;

    for (int i = 0; !solution->contradiction && i < solution->conditions.count; i++)
        if (is_worth_saying(&solution->conditions.items[i], subjects[i]) && ++count <= MOST_LISTED)
            text_format(&text, "%s%s", count > 1 ? "; " : "the model runs only at sizes where: ",
                        solution->conditions.items[i].text);
    if (count > MOST_LISTED)
        text_format(&text, "; and %d more, which `onnxed solve` lists", count - MOST_LISTED);
    if (count)
        PUSH(arena, *warnings, text_string(&text));
    arena_destroy(scratch);
}
