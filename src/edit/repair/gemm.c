/* Gemm on an operand of rank above 2, which some exporters write where they mean to flatten it first. */
#include "edit/repair/probe.h"

bool follow_gemm(Visit *visit)
{
    Probe *probe = visit->probe;
    Shape a = operand_shape(visit, 0), b = operand_shape(visit, 1);
    if (a.rank <= 2 || b.rank != 2 || visit_int(visit, "transA", 0))
        return false;
    const Dim *wanted = b.sizes[visit_int(visit, "transB", 0) != 0].dim,
              *columns = dim_constant(probe->pool, 1);
    int axis = a.rank;
    do
        columns = dim_multiply(probe->pool, columns, a.sizes[--axis].dim);
    while (axis > 1 && columns != wanted);
    if (columns != wanted)
        return false;
    const Dim *rows = dim_constant(probe->pool, 1), *number = dim_constant(probe->pool, axis);
    for (int i = 0; i < axis; i++)
        rows = dim_multiply(probe->pool, rows, a.sizes[i].dim);

    TensorId operand = visit->node->inputs[0];
    const Fact *whole = operand_fact(visit, 0);
    Shape flat = SHAPE(made_size(visit, rows), made_size(visit, columns));
    Fix fix = fix_for(visit, NULL,
                      arena_format(probe->arena, "operand %s", view_tensor(probe->view, operand)->name),
                      shape_text(visit, a));
    fix.problem = "Gemm takes a matrix";
    fix.after = arena_format(probe->arena, "flattened to %s", shape_text(visit, flat));
    PUSH(probe->arena, fix.steps,
         (Step){STEP_FLATTEN_OPERAND, 0,
                .sizes = {1, COPY_ARRAY(probe->arena, const Dim *, &number, 1), true}});
    add_fix(probe, fix);
    probe_set_shape(probe, operand, flat);
    visit_run(visit);
    follow_ties(visit);
    probe_set_fact(probe, operand, whole);
    return true;
}
