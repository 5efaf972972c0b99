/* What the solver says beside the field. */
#include <inttypes.h>

#include "solve/example.h"
#include "ui/dims/dim_editor.h"
#include "ui/dims/fields.h"
#include "ui/present.h"
#include "ui/progress.h"

enum { MOST_CONDITIONS = 2 };

/* The current axis is solved for under this name, so that a condition reads "it is a multiple of 32". */
static const DeclaredDim IT = {DECLARED_NAMED, 0, "it"};

void advice_forget(DimEditor *dims)
{
    dims->solution = NULL;
    dims->solution_due = true;
    dims->checked_size = NO_SIZE;
    state_destroy(dims->basis);
    dims->basis = NULL;
    arena_reset(dims->solution_arena);
}

static Edits freeing_edits(Editor *editor)
{
    DimEditor *dims = editor->dims;
    DimEditor freed = *dims;
    freed.fields.items = COPY_ARRAY(editor->scratch, Field, dims->fields.items, dims->fields.count);
    if (dims->fields.count)
        freed.fields.items[dims->current].dim = IT;
    return fields_edits(editor, &freed);
}

static void advice_solve(Editor *editor, const Progress *progress)
{
    DimEditor *dims = editor->dims;
    advice_forget(dims);
    Edits edits = freeing_edits(editor);
    Error error = {0};
    if (edits.count &&
        !(dims->basis = document_preview(editor->document, edits.items, edits.count, progress, &error)))
        guard_pass_on(&error);
    const State *state = dims->basis ? dims->basis : document_state(editor->document);
    dims->solution = solve(dims->solution_arena, state->analysis, progress);
    dims->solution_due = false;
    dims->solved = ports_endpoint(state, dims->ports, 0)->tensor;
    const SolvedInput *input = solution_input(dims->solution, dims->solved);
    if (input && input->rank_deduced)
        dims->needed_rank = input->rank;
}

static const SolvedInput *solved_input(const DimEditor *dims)
{
    const SolvedInput *input = dims->solution ? solution_input(dims->solution, dims->solved) : NULL;
    return input && input->rank != UNKNOWN_RANK ? input : NULL;
}

/* NULL unless the fields have the rank that was solved for. */
static const SolvedAxis *solved_axis(const Editor *editor, int position)
{
    const SolvedInput *input = solved_input(editor->dims);
    bool fits = input && input->rank == editor->dims->fields.count && position < input->rank;
    return fits ? &input->axes[shown_axis(editor, input->rank, position)] : NULL;
}

static bool lacks_rank(const DimEditor *dims)
{
    return dims->needed_rank != UNKNOWN_RANK && (!dims->has_rank || dims->needed_rank != dims->fields.count);
}

static bool lacks_dim(const Editor *editor, int position)
{
    const SolvedAxis *axis = solved_axis(editor, position);
    return axis && axis->deduced && !declared_dim_equal(axis->dim, IT) &&
           !declared_dim_equal(axis->dim, editor->dims->fields.items[position].dim);
}

bool dim_editor_can_deduce(const Editor *editor)
{
    bool lacking = lacks_rank(editor->dims);
    for (int i = 0; i < editor->dims->fields.count; i++)
        lacking |= lacks_dim(editor, i);
    return lacking;
}

void advice_take(Editor *editor)
{
    DimEditor *dims = editor->dims;
    if (!dims->solution)
        advice_solve(editor, progress_shown(editor, "Solving"));
    if (lacks_rank(dims)) {
        dims->fields.count = least(dims->fields.count, dims->needed_rank);
        dims->has_rank = true;
        dims->current = 0;
        while (dims->fields.count < dims->needed_rank)
            field_insert(dims, dims->fields.count);
        advice_solve(editor, progress_shown(editor, "Solving"));
    }
    for (int i = 0; i < dims->fields.count; i++)
        if (lacks_dim(editor, i))
            field_set(dims, &dims->fields.items[i], solved_axis(editor, i)->dim);
}

void advice_prepare(Editor *editor, const Progress *progress)
{
    DimEditor *dims = editor->dims;
    if (!dims->solution)
        advice_solve(editor, progress);
    DeclaredDim dim = solved_axis(editor, dims->current) ? dims->fields.items[dims->current].dim : IT;
    if (dim.kind != DECLARED_FIXED || dim.size == dims->checked_size)
        return;
    dims->nearest =
        nearest_checked(dims->solution_arena, dims->solution, dims->solved,
                        shown_axis(editor, dims->fields.count, dims->current), dim.size, progress);
    dims->checked_size = dim.size;
}

int64_t advice_step(Editor *editor, int64_t size, int direction)
{
    const DimEditor *dims = editor->dims;
    if (!dims->solution)
        advice_solve(editor, progress_shown(editor, "Solving"));
    int64_t shown = direction < 0 ? dims->nearest.below : dims->nearest.above;
    if (size == dims->checked_size && shown != NO_SIZE)
        return shown;
    /* Of a tensor that is no input, the solution refuses no size. */
    return solution_step(dims->solution, solved_axis(editor, dims->current) ? dims->solved : NO_ID,
                         shown_axis(editor, dims->fields.count, dims->current), size, direction);
}

static void add_conditions(Editor *editor, Line *line, Ids conditions)
{
    for (int i = 0; i < conditions.count && i < MOST_CONDITIONS; i++) {
        const Condition *condition = &editor->dims->solution->conditions.items[conditions.items[i]];
        line_format(line, INK_PLAIN, " · %s", condition->text);
        if (condition->node != NO_ID && place_exists(editor, AT_NODE(condition->node)))
            line_format(line, INK_FAINT, " for %s", place_role(editor, AT_NODE(condition->node)));
    }
}

static void add_nearest(const Editor *editor, Line *line, int64_t size)
{
    Nearest nearest = editor->dims->nearest;
    if (!editor->dims->solution || size != editor->dims->checked_size ||
        (nearest.below == NO_SIZE && nearest.above == NO_SIZE))
        return;
    line_add(line, INK_WARNING, " · nearest valid:");
    if (nearest.below != NO_SIZE)
        line_format(line, INK_WARNING, " %" PRId64 "%s", nearest.below,
                    nearest.above != NO_SIZE ? " or" : "");
    if (nearest.above != NO_SIZE)
        line_format(line, INK_WARNING, " %" PRId64, nearest.above);
}

static void add_field_advice(Editor *editor, Line *line)
{
    static const char *const kinds[] = {
        [DECLARED_UNKNOWN] = "unknown", [DECLARED_FIXED] = "fixed", [DECLARED_NAMED] = "named"};
    const DimEditor *dims = editor->dims;
    const Field *field = &dims->fields.items[dims->current];
    const SolvedAxis *axis = solved_axis(editor, dims->current);
    if (field->problem) {
        line_add(line, INK_ERROR, field->problem);
        return;
    }
    line_format(line, INK_FAINT, "axis %d is %s", dims->current, kinds[field->dim.kind]);
    if (field->dim.kind == DECLARED_FIXED)
        add_nearest(editor, line, field->dim.size);
    if (axis && axis->conditions.count)
        add_conditions(editor, line, axis->conditions);
    else if (!lacks_rank(dims))
        line_add(line, INK_FAINT, " · type a number, a name, or ? for unknown");
    /* Without this hint, a size that a repair would allow would look impossible. */
    if (axis && axis->conditions.count && editor->preview && editor->digest.open_repairs)
        line_format(line, INK_GOOD, " · or accept, and %s offers repairs",
                    editor_key(editor, ACTION_REPAIRS));
}

void advice_draw(Editor *editor, Line *line)
{
    const DimEditor *dims = editor->dims;
    if (dims->fields.count)
        add_field_advice(editor, line);
    else
        line_format(line, INK_FAINT, "%s · type its first dim",
                    dims->has_rank ? "a scalar" : "no shape is declared");
    if (lacks_rank(dims))
        line_format(line, INK_WARNING, " · the graph needs %s",
                    counted(line->arena, dims->needed_rank, "dim"));
}
