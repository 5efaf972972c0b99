#include <limits.h>
#include <stdlib.h>

#include "draw/steps.h"

/* Ports stand so far apart that a centre and all of them fall on even columns. */
enum { PITCH_STEP = 4 };

static Ports *find_ports(Arena *scratch, const Layout *layout)
{
    Ports *all = NEW_ARRAY(scratch, Ports, layout->box_count);
    for (int i = 0; i < layout->net_count; i++) {
        const Net *net = &layout->nets[i];
        Ports *ports = &all[net->source];
        Box *box = &layout->boxes[net->source];
        box->first_net = box->net_count++ ? box->first_net : i;
        ports->outputs += net->target_count;
        ports->pitch = larger(ports->pitch, (net->label_width + 1 + PITCH_STEP) / PITCH_STEP * PITCH_STEP);
        ports->reach = larger(ports->reach, net->label_width / 2);
        for (int k = 0; k < net->target_count; k++)
            all[net->targets[k]].inputs++;
    }
    for (int i = 0; i < layout->box_count; i++) {
        Box *box = &layout->boxes[i];
        int spread = all[i].pitch * larger(box->net_count - 1, 0);
        box->width = larger(box->width, larger(spread + 5, 2 * all[i].inputs + 5)) | 1;
        all[i].reach = larger(box->width / 2, spread / 2 + all[i].reach);
    }
    return all;
}

static int compare_segments(const void *first, const void *second)
{
    const Segment *a = first, *b = second;
    return a->at != b->at ? (a->at > b->at) - (a->at < b->at) : (a->from > b->from) - (a->from < b->from);
}

static void move_to_origin(Layout *layout, const Ports *ports)
{
    int left = INT_MAX, right = INT_MIN;
    for (int i = 0; i < layout->box_count + layout->verticals.count; i++) {
        bool is_box = i < layout->box_count;
        int x = is_box ? box_centre(&layout->boxes[i]) : layout->verticals.items[i - layout->box_count].at;
        left = -larger(-left, (is_box ? ports[i].reach : 0) - x);
        right = larger(right, x + (is_box ? ports[i].reach : 0));
    }
    layout->width = right - left + 1;
    for (int i = 0; i < layout->box_count; i++)
        layout->boxes[i].x -= left;
    for (int i = 0; i < layout->net_count; i++)
        layout->nets[i].port_x -= left;
    for (int i = 0; i < layout->verticals.count; i++)
        layout->verticals.items[i].at -= left;
    for (int i = 0; i < layout->horizontals.count; i++) {
        layout->horizontals.items[i].from -= left;
        layout->horizontals.items[i].to -= left;
    }
}

void layout_make(Arena *arena, Layout *layout)
{
    if (!layout->box_count)
        return;
    Arena *scratch = arena_child(arena);
    const Ports *ports = find_ports(scratch, layout);
    assign_ranks(scratch, layout, ports);
    layout->by_place = NEW_ARRAY(arena, int, layout->box_count);
    layout->rank_starts = NEW_ARRAY(arena, int, layout->rank_count + 1);
    place_boxes(scratch, layout, ports);
    route_nets(arena, scratch, layout, ports);
    move_to_origin(layout, ports);
    if (layout->verticals.count)
        qsort(layout->verticals.items, layout->verticals.count, sizeof(Segment), compare_segments);
    if (layout->horizontals.count)
        qsort(layout->horizontals.items, layout->horizontals.count, sizeof(Segment), compare_segments);
    arena_destroy(scratch);
}

int layout_rank_at(const Layout *layout, int y)
{
    int low = 1, high = layout->rank_count - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (layout->boxes[layout->by_place[layout->rank_starts[middle]]].y <= y)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

int layout_place_at(const Layout *layout, int rank, int x)
{
    int low = layout->rank_starts[rank], high = layout->rank_starts[rank + 1] - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        const Box *box = &layout->boxes[layout->by_place[middle]];
        if (box->x + box->width > x)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}
