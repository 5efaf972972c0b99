/* GroupQueryAttention is told the total length as a number, which may be an old size. */
#include "repair/node_edit.h"
#include "repair/repairs.h"

bool refuse_total_length(Visit *visit)
{
    List total = read_list(visit, NULL, operand_with_role(visit->site.meaning, ROLE_SIZES));
    const Changes *changes = visit->search->changes;
    for (int i = 0; total.count == 1 && i < changes->list.count; i++) {
        const Change *change = &changes->list.items[i];
        if (change->symbol && !change->batch && dim_is(total.entries[0], change->old)) {
            refuse(visit->search, list_fix(visit, change->symbol, "total length", total),
                   "it was worked out for that size, and only a new export can redo it");
            return true;
        }
    }
    return false;
}
