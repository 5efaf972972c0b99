/* The inputs' declarations against a profile, and the edits that would satisfy it. */
#include "edit/edit.h"
#include "target/profile.h"

typedef struct {
    Audit *audit;
    int position;
    TensorId tensor;
    const char *name;
    Type type; /* As declared, but with each dim as it is meant. */
    int unnamed_in_model;
} Subject;

static Type meant_type(Arena *arena, const Type *declared)
{
    Type type =
        declared && declared->kind != TYPE_UNKNOWN ? *declared : (Type){TYPE_TENSOR, .rank = UNKNOWN_RANK};
    DeclaredDim *dims = NEW_ARRAY(arena, DeclaredDim, type.rank > 0 ? type.rank : 0);

    for (int axis = 0; axis < type.rank; axis++)
        dims[axis] = declared_dim_meaning(type.dims[axis]);
    type.dims = dims;
    return type;
}

static int count_kind(Type type, DeclaredKind kind, int from)
{
    int count = 0;

    for (int axis = from; axis < type.rank; axis++)
        count += type.dims[axis].kind == kind;
    return count;
}

static bool is_fixed_from(Type type, int from)
{
    return type.rank != UNKNOWN_RANK && !count_kind(type, DECLARED_NAMED, from) &&
           !count_kind(type, DECLARED_UNKNOWN, from);
}

static bool matches(Type type, Numbers pattern)
{
    for (int axis = 0; type.rank == pattern.count && axis < type.rank; axis++) {
        int64_t size = type.dims[axis].kind == DECLARED_FIXED ? type.dims[axis].size : PATTERN_DYNAMIC;
        if (pattern.items[axis] != PATTERN_ANY && pattern.items[axis] != size)
            return false;
    }
    return type.rank == pattern.count;
}

static bool allows_dim(const Demand *demand, DeclaredDim dim)
{
    if (dim.kind == DECLARED_FIXED)
        return demand_allows_size(demand, dim.size);
    return demand->kind != DEMAND_IDENTIFIERS || dim.kind != DECLARED_NAMED || name_is_identifier(dim.name);
}

/* The first axis whose own size or name breaks the demand, or -1. */
static int offending_axis(const Subject *subject, const Demand *demand)
{
    for (int axis = 0; axis < subject->type.rank; axis++)
        if (!allows_dim(demand, subject->type.dims[axis]))
            return axis;
    return -1;
}

static bool breaks(const Subject *subject, const Demand *demand)
{
    Type type = subject->type;

    switch (demand->kind) {
    case DEMAND_DECLARED:
        return type.rank == UNKNOWN_RANK;
    case DEMAND_FIXED:
    case DEMAND_FIXED_BUT_FIRST:
        return !is_fixed_from(type, demand->kind == DEMAND_FIXED_BUT_FIRST);
    case DEMAND_DISTINCT:
        return subject->unnamed_in_model > 1 && count_kind(type, DECLARED_UNKNOWN, 0);
    case DEMAND_REFUSED_SHAPES:
        for (int i = 0; i < demand->shapes.count; i++)
            if (matches(type, demand->shapes.items[i]))
                return true;
        return false;
    default:
        return !demand_allows_rank(demand, type.rank) || !demand_allows_type(demand, type.element) ||
               offending_axis(subject, demand) >= 0;
    }
}

/* ---- Remedies. Each is NULL where no edit is known to do. ---- */

static const char *printed(const Subject *subject, Edit edit)
{
    Text text = analysis_text(subject->audit->analysis, subject->audit->analysis->arena);

    edit_print(&text, &edit);
    return text_string(&text);
}

static const char *declaration(const Subject *subject, int rank, const DeclaredDim *dims)
{
    Type type = {TYPE_TENSOR, ELEMENT_UNKNOWN, rank, dims};

    return printed(subject, (Edit){EDIT_INPUT, subject->name, .type = &type});
}

static const char *deduced_shape(const Subject *subject)
{
    const Type *type =
        solution_accept(subject->audit->scratch, audit_solution(subject->audit), subject->tensor);

    return type ? declaration(subject, type->rank, type->dims) : NULL;
}

static const char *fixed_shape(const Subject *subject, int from)
{
    Audit *audit = subject->audit;
    const SolvedInput *solved = &audit_solution(audit)->inputs[subject->position];
    InputSizes sizes = examples_pick(audit->examples, EXAMPLE_TYPICAL);

    if (!sizes || solved->rank == UNKNOWN_RANK)
        return NULL;
    DeclaredDim *dims = NEW_ARRAY(audit->scratch, DeclaredDim, solved->rank);
    for (int axis = 0; axis < solved->rank; axis++)
        dims[axis] = axis < from ? solved->axes[axis].dim
                                 : (DeclaredDim){DECLARED_FIXED, sizes[subject->position][axis]};
    return declaration(subject, solved->rank, dims);
}

static const char *named_shape(const Subject *subject)
{
    Arena *scratch = subject->audit->scratch;
    DeclaredDim *dims = COPY_ARRAY(scratch, DeclaredDim, subject->type.dims, subject->type.rank);

    for (int axis = 0; axis < subject->type.rank; axis++)
        if (dims[axis].kind == DECLARED_UNKNOWN)
            dims[axis] = (DeclaredDim){
                DECLARED_NAMED,
                .name = identifier_like(scratch, arena_format(scratch, "%s_%d", subject->name, axis))};
    return declaration(subject, subject->type.rank, dims);
}

static const char *renaming(const Subject *subject, const char *name)
{
    DeclaredDim dim = {DECLARED_NAMED, .name = identifier_like(subject->audit->scratch, name)};

    return printed(subject, (Edit){EDIT_DIM, name, .dim = dim});
}

static bool takes_size(const Subject *subject, Arena *scratch, int axis, int64_t size)
{
    const Audit *audit = subject->audit;
    const int64_t **sizes = NEW_ARRAY(scratch, const int64_t *, audit->inputs.count);
    int64_t *own = NEW_ARRAY(scratch, int64_t, subject->type.rank);

    for (int i = 0; i < subject->type.rank; i++)
        own[i] = i == axis ? size : NO_SIZE;
    sizes[subject->position] = own;
    return !conflict_at_sizes(scratch, audit->analysis, sizes, audit->progress);
}

static const char *nearest_size(const Subject *subject, const Demand *demand, int axis)
{
    Audit *audit = subject->audit;
    Arena *scratch = arena_child(audit->scratch);
    const Solution *solution = solve_freed(scratch, audit->analysis, subject->tensor, axis, audit->progress);
    Nearest nearest = solution_nearest(solution, subject->tensor, axis, demand->limit);
    int64_t size = nearest.valid                     ? demand->limit
                   : demand->kind == DEMAND_MIN_SIZE ? nearest.above
                                                     : nearest.below;
    bool works = size != NO_SIZE && takes_size(subject, scratch, axis, size);

    arena_destroy(scratch);
    if (!works)
        return NULL;
    return printed(subject, (Edit){EDIT_AXIS, subject->name, axis, {DECLARED_FIXED, size}});
}

static const char *remedy_for(const Subject *subject, const Demand *demand)
{
    /* The search for a size infers again for each input. */
    enum { MOST_SEARCHED = 16 };
    int axis = offending_axis(subject, demand);

    switch (demand->kind) {
    case DEMAND_DECLARED:
        return deduced_shape(subject);
    case DEMAND_FIXED:
    case DEMAND_FIXED_BUT_FIRST:
        return fixed_shape(subject, demand->kind == DEMAND_FIXED_BUT_FIRST);
    case DEMAND_DISTINCT:
        return named_shape(subject);
    case DEMAND_IDENTIFIERS:
        return renaming(subject, subject->type.dims[axis].name);
    case DEMAND_MIN_SIZE:
    case DEMAND_MAX_SIZE:
        return subject->position < MOST_SEARCHED ? nearest_size(subject, demand, axis) : NULL;
    case DEMAND_TYPES:
    case DEMAND_REFUSED_TYPES:
        return cast_remedy(subject->audit, demand, subject->tensor);
    default:
        return NULL;
    }
}

static void report(const Subject *subject, const Demand *demand)
{
    Audit *audit = subject->audit;
    Text fact = analysis_text(audit->analysis, audit->scratch);
    const char *remedy = remedy_for(subject, demand);

    text_format(&fact, "input %s ", subject->name);
    if (subject->type.rank == UNKNOWN_RANK && demand_allows_type(demand, subject->type.element)) {
        text_append(&fact, "has no shape");
    } else {
        text_append(&fact, "is ");
        type_print(&fact, &subject->type);
    }
    Finding *finding = audit_report(audit, demand, text_string(&fact), demand_need(audit->scratch, demand));
    finding->tensor = subject->tensor;
    finding->remedy = remedy;
}

/* Each error, but only one for a missing shape; or else the first warning. */
static void audit_input(const Subject *subject)
{
    const Target *target = subject->audit->target;
    const Demand *warning = NULL;
    bool failed = false;

    for (int i = 0; i < target->demands.count; i++) {
        const Demand *demand = &target->demands.items[i];
        if (!breaks(subject, demand) || (failed && subject->type.rank == UNKNOWN_RANK))
            continue;
        if (demand->severity == SEVERITY_ERROR) {
            report(subject, demand);
            failed = true;
        } else if (!warning) {
            warning = demand;
        }
    }
    if (warning && !failed)
        report(subject, warning);
}

void audit_inputs(Audit *audit)
{
    Subject *subjects = NEW_ARRAY(audit->scratch, Subject, audit->inputs.count);
    int unnamed = 0;

    for (int i = 0; i < audit->inputs.count; i++) {
        const Tensor *tensor = view_tensor(audit->analysis->view, audit->inputs.items[i]);
        subjects[i] = (Subject){audit, i, audit->inputs.items[i], tensor->name,
                                meant_type(audit->scratch, tensor->declared)};
        unnamed += count_kind(subjects[i].type, DECLARED_UNKNOWN, 0);
    }
    for (int i = 0; i < audit->inputs.count; i++) {
        subjects[i].unnamed_in_model = unnamed;
        if (subjects[i].type.kind == TYPE_TENSOR)
            audit_input(&subjects[i]);
    }
}
