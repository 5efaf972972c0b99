/* Turning what was deduced of an input into its declaration. */
#include <stdlib.h>
#include <string.h>

#include "solve/solver.h"

const SolvedInput *solution_input(const Solution *solution, TensorId input)
{
    const Solver *solver = solution->solver;
    int place = input >= 0 && input < solver->view->tensors.count ? solver->input_places[input] : 0;

    return place ? &solution->inputs[place - 1] : NULL;
}

/* A name for an unknown dim that must equal others; NULL if it need not. */
static const char *shared_name(Arena *arena, const Solver *solver, TensorId input, int axis)
{
    Indices unknowns = solver->inputs[solver->input_places[input] - 1].unknowns[axis];
    const Unknown *root = unknowns.count == 1 ? solver_root(solver, unknowns.items[0]) : NULL;

    if (!root || !root->shared || root->named)
        return NULL;
    /* Places that differ only in punctuation must not come to share a name. */
    const char *bracket = strrchr(root->name, '['),
               *owner = arena_substring(arena, root->name, bracket - root->name);
    const char *name =
        arena_format(arena, "%s_%ld", identifier_like(arena, owner), strtol(bracket + 1, NULL, 10));
    if (!name_is_identifier(owner))
        name = arena_format(arena, "%s_%td", name, root - solver->unknowns.items);
    while (map_get(&solver->names, name) != MAP_ABSENT)
        name = arena_format(arena, "%s_", name);
    return name;
}

const Type *solution_accept(Arena *arena, const Solution *solution, TensorId input)
{
    const SolvedInput *solved = solution_input(solution, input);

    if (!solved || solved->rank == UNKNOWN_RANK)
        return NULL;
    Type *type = NEW(arena, Type);
    DeclaredDim *dims = NEW_ARRAY(arena, DeclaredDim, solved->rank);
    bool deduced = solved->rank_deduced;
    for (int axis = 0; axis < solved->rank; axis++) {
        dims[axis] = solved->axes[axis].dim;
        if (dims[axis].kind == DECLARED_NAMED)
            dims[axis].name = arena_string(arena, dims[axis].name);
        const char *name =
            dims[axis].kind == DECLARED_UNKNOWN ? shared_name(arena, solution->solver, input, axis) : NULL;
        if (name)
            dims[axis] = (DeclaredDim){DECLARED_NAMED, .name = name};
        deduced |= solved->axes[axis].deduced || name;
    }
    *type = (Type){TYPE_TENSOR, ELEMENT_UNKNOWN, solved->rank, dims};
    return deduced ? type : NULL;
}
