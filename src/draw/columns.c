/*
 * Rank by rank, each box wants to stand under the ports that feed it. That keeps chains straight, and orders
 * the rank so that few edges cross. Boxes that would overlap are pushed apart by as little as can be.
 */
#include <math.h>
#include <stdlib.h>

#include "draw/steps.h"

enum { GAP = 2 };
/* An input or an output gives way to the trunk, and a long edge has little say. */
#define LIGHT 1e-4

typedef struct {
    int box;
    double sum, weight; /* Of the columns of the ports that feed it. */
    double wanted;
} Wish;

static int compare_wishes(const void *first, const void *second)
{
    const Wish *a = first, *b = second;
    return a->wanted != b->wanted ? (a->wanted > b->wanted) - (a->wanted < b->wanted) : a->box - b->box;
}

static int even_above(double x)
{
    return 2 * (int)ceil(x / 2);
}

/* Boxes that touch, and move as one. */
typedef struct {
    int first;
    double sum, weight; /* Of where each would have the rank's first centre. */
} Cluster;

/* Least squares under the order, by pooling neighbours that are in each other's way. */
static void spread(Arena *scratch, Layout *layout, const Ports *ports, const Wish *wishes, int count)
{
    int *offsets = NEW_ARRAY(scratch, int, count), clusters = 0;
    Cluster *stack = NEW_ARRAY(scratch, Cluster, count);
    for (int i = 0; i < count; i++) {
        const Ports *own = &ports[wishes[i].box];
        offsets[i] = i ? offsets[i - 1] + even_above(ports[wishes[i - 1].box].reach + GAP + own->reach) : 0;
        double weight = wishes[i].weight > 0 && own->outputs ? 1 : LIGHT;
        Cluster next = {i, weight * (wishes[i].wanted - offsets[i]), weight};
        for (; clusters && stack[clusters - 1].sum / stack[clusters - 1].weight > next.sum / next.weight;
             clusters--)
            next = (Cluster){stack[clusters - 1].first, next.sum + stack[clusters - 1].sum,
                             next.weight + stack[clusters - 1].weight};
        stack[clusters++] = next;
    }
    for (int i = count - 1; i >= 0; i--) {
        clusters -= i < stack[clusters - 1].first;
        Box *box = &layout->boxes[wishes[i].box];
        box->x = even_above(stack[clusters - 1].sum / stack[clusters - 1].weight - 1) + offsets[i] -
                 box->width / 2;
    }
}

/* A box that nothing feeds goes to the right of what else feeds its first reader. `neighbours` is by box,
 * from 1. */
static void find_wishes(const Layout *layout, const Ports *ports, Wish *wishes, int count, int *neighbours)
{
    int trunk = 0;
    for (int i = 0; i < count; i++)
        trunk += wishes[i].weight > 0 && ports[wishes[i].box].outputs;
    for (int fed = 1; fed >= 0; fed--) {
        for (int i = 0; i < count; i++) {
            const Ports *own = &ports[wishes[i].box];
            int reader = layout->boxes[wishes[i].box].net_count
                             ? layout->nets[layout->boxes[wishes[i].box].first_net].targets[0]
                             : -1;
            if ((wishes[i].weight > 0) != fed)
                continue;
            if (!fed)
                wishes[i].wanted =
                    reader >= 0 && neighbours[reader] ? wishes[neighbours[reader] - 1].wanted + 1 : trunk > 0;
            /* Where all paths meet again, the trunk returns to the middle. */
            else if (trunk > 1 || own->inputs < 2 || !own->outputs)
                wishes[i].wanted = wishes[i].sum / wishes[i].weight;
            if (fed && reader >= 0 && layout->boxes[reader].rank == layout->boxes[wishes[i].box].rank + 1)
                neighbours[reader] = i + 1;
        }
    }
    for (int i = 0; i < count; i++)
        if (layout->boxes[wishes[i].box].net_count)
            neighbours[layout->nets[layout->boxes[wishes[i].box].first_net].targets[0]] = 0;
}

static void place_ports(Layout *layout, const Ports *ports, int box, Wish *by_box)
{
    for (int i = 0; i < layout->boxes[box].net_count; i++) {
        Net *net = &layout->nets[layout->boxes[box].first_net + i];
        net->port_x = box_centre(&layout->boxes[box]) + ports[box].pitch * i -
                      ports[box].pitch * (layout->boxes[box].net_count - 1) / 2;
        for (int k = 0; k < net->target_count; k++) {
            int target = net->targets[k];
            bool is_near = layout->boxes[target].rank == layout->boxes[box].rank + 1;
            double weight =
                is_near && (ports[box].inputs || ports[target].inputs == 1 || layout->boxes[box].rank == 1)
                    ? 1
                    : LIGHT;
            by_box[target].sum += weight * net->port_x;
            by_box[target].weight += weight;
        }
    }
}

void place_boxes(Arena *scratch, Layout *layout, const Ports *ports)
{
    int *starts = layout->rank_starts, *neighbours = NEW_ARRAY(scratch, int, layout->box_count);
    Wish *by_box = NEW_ARRAY(scratch, Wish, layout->box_count),
         *wishes = NEW_ARRAY(scratch, Wish, layout->box_count);
    for (int i = 0; i < layout->box_count; i++)
        starts[layout->boxes[i].rank]++;
    for (int rank = 1; rank <= layout->rank_count; rank++)
        starts[rank] += starts[rank - 1];
    for (int i = layout->box_count - 1; i >= 0; i--)
        layout->by_place[--starts[layout->boxes[i].rank]] = by_box[i].box = i;
    for (int rank = 1; rank < layout->rank_count; rank++) {
        int *boxes = layout->by_place + starts[rank], count = starts[rank + 1] - starts[rank];
        for (int i = 0; i < count; i++)
            wishes[i] = by_box[boxes[i]];
        find_wishes(layout, ports, wishes, count, neighbours);
        qsort(wishes, count, sizeof *wishes, compare_wishes);
        spread(scratch, layout, ports, wishes, count);
        for (int i = 0; i < count; i++)
            place_ports(layout, ports, boxes[i] = wishes[i].box, by_box);
    }
}
