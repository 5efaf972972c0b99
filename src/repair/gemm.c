/* Gemm on an operand of rank above 2, which some exporters write where they mean to flatten it first. */
#include "repair/node_edit.h"
#include "repair/pinned_sizes.h"
#include "repair/repairs.h"

bool repair_gemm(Visit *visit)
{
    Search *search = visit->search;
    Shape a = operand_shape(&visit->site, 0), b = operand_shape(&visit->site, 1);
    if (a.rank <= 2 || b.rank != 2 || site_int(&visit->site, "transA", 0))
        return false;
    const Dim *wanted = b.sizes[site_int(&visit->site, "transB", 0) != 0].dim,
              *columns = dim_constant(search->pool, 1);
    int axis = a.rank;
    do
        columns = dim_multiply(search->pool, columns, a.sizes[--axis].dim);
    while (axis > 1 && columns != wanted);
    if (columns != wanted)
        return false;

    Fix fix = operand_fix(visit, 0, NULL);
    fix.problem = "Gemm takes a matrix";
    Attribute at = integer_attribute(search->view->arena, "axis", axis);
    set_operand(visit, 0,
                build_node(helpers_of(visit).builder, "Flatten", helper_name(visit, 0, "flattened"),
                           OPERANDS(site_operand(&visit->site, 0)), &at));
    infer_node(visit);
    finish_repair(
        visit, fix,
        arena_format(search->scratch, "flattened to %s", shape_text(visit, operand_shape(&visit->site, 0))));
    unpin_sizes(visit);
    return true;
}
