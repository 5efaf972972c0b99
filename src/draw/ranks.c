/* Each box goes as high as it can, except those that only feed one place: they go down to just above it. */
#include <limits.h>

#include "draw/steps.h"

/* Kahn's order. When only cycles are left, the first box that remains is taken as it is. */
static const int *rank_from_above(Arena *scratch, Layout *layout, const Ports *ports, bool *feeds_one_place)
{
    int count = layout->box_count, queued = 0;
    int *order = NEW_ARRAY(scratch, int, count), *waiting = NEW_ARRAY(scratch, int, count);
    for (int i = 0; i < count; i++) {
        waiting[i] = ports[i].inputs;
        feeds_one_place[i] = true;
        layout->boxes[i].rank = 1;
        if (!waiting[i])
            order[queued++] = i;
    }
    for (int done = 0, first_left = 0; done < count; done++) {
        for (; done == queued; first_left++) {
            if (waiting[first_left] > 0) {
                waiting[first_left] = feeds_one_place[first_left] = 0;
                order[queued++] = first_left;
            }
        }
        int box = order[done];
        for (int i = 0; i < layout->boxes[box].net_count; i++) {
            const Net *net = &layout->nets[layout->boxes[box].first_net + i];
            for (int k = 0; k < net->target_count; k++) {
                int target = net->targets[k];
                if (waiting[target] <= 0) {
                    feeds_one_place[box] = false;
                    continue;
                }
                layout->boxes[target].rank = larger(layout->boxes[target].rank, layout->boxes[box].rank + 1);
                feeds_one_place[target] &= feeds_one_place[box] && ports[box].outputs == 1;
                if (!--waiting[target])
                    order[queued++] = target;
            }
        }
    }
    return order;
}

void assign_ranks(Arena *scratch, Layout *layout, const Ports *ports)
{
    bool *feeds_one_place = NEW_ARRAY(scratch, bool, layout->box_count);
    const int *order = rank_from_above(scratch, layout, ports, feeds_one_place);
    for (int done = layout->box_count - 1; done >= 0; done--) {
        int box = order[done], highest = INT_MAX;
        for (int i = 0; feeds_one_place[box] && i < layout->boxes[box].net_count; i++) {
            const Net *net = &layout->nets[layout->boxes[box].first_net + i];
            for (int k = 0; k < net->target_count; k++)
                highest = -larger(-highest, -layout->boxes[net->targets[k]].rank);
        }
        if (highest < INT_MAX)
            layout->boxes[box].rank = larger(layout->boxes[box].rank, highest - 1);
    }
    /* Moving down may have emptied a rank. */
    int *numbers = NEW_ARRAY(scratch, int, layout->box_count + 1);
    for (int i = 0; i < layout->box_count; i++)
        numbers[layout->boxes[i].rank] = 1;
    layout->rank_count = 1;
    for (int rank = 1; rank <= layout->box_count; rank++)
        numbers[rank] = numbers[rank] ? layout->rank_count++ : 0;
    for (int i = 0; i < layout->box_count; i++)
        layout->boxes[i].rank = numbers[layout->boxes[i].rank];
}
