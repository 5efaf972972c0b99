/*
 * The lines of the nets. Channel c lies below rank c. In it a net has *pins*: columns where it comes in from
 * above or goes on below. No column holds pins of two nets, so any order of the tracks would do.
 */
#include <limits.h>
#include <stdlib.h>

#include "draw/skyline.h"
#include "draw/steps.h"

/* The column in which a net passes the ranks from `first` to `last`. */
typedef struct {
    int net, first, last;
    int x;
    int top, bottom; /* Its first row and the one after its last; set by its channels. */
} Wire;

typedef struct {
    int x, net;
    int box; /* That it leaves or enters; -1 for the net's wire. */
    bool below;
} Pin;

typedef VECTOR(Pin) Pins;

/* A net within one channel. */
typedef struct {
    int net;
    int first, last; /* Its outermost pins. */
    int entry;       /* The pin by which it comes. */
    int track;
} Run;

typedef struct {
    Arena *arena, *scratch;
    Layout *layout;
    const Ports *ports;
    Wire *wires;  /* By net; `first` is 0 if it has none. */
    Pins *pins;   /* By channel. */
    int *runs;    /* By net: its run in the channel at hand, from 1. */
    int *entered; /* By box and side: the inputs that it has been given in the channel at hand. */
} Router;

static Wire wire_of(const Layout *layout, int index)
{
    const Net *net = &layout->nets[index];
    int source = layout->boxes[net->source].rank;
    Wire wire = {index, source + 1, source};
    for (int k = 0; k < net->target_count; k++) {
        int rank = layout->boxes[net->targets[k]].rank;
        wire.first = rank < wire.first ? rank : wire.first;
        wire.last = larger(wire.last, rank - 1);
    }
    wire.first = wire.first <= wire.last ? wire.first : 0;
    return wire;
}

static int shortest_first(const void *first, const void *second)
{
    const Wire *a = first, *b = second;
    int longer = (a->last - a->first) - (b->last - b->first);
    return longer ? longer : a->net - b->net;
}

/* Whether another net leaves that rank in the column. */
static bool is_others_port(const Router *router, int rank, int x, int net)
{
    const Layout *layout = router->layout;
    if (!rank)
        return false;
    int index = layout->by_place[layout_place_at(layout, rank, x)], pitch = router->ports[index].pitch;
    const Box *box = &layout->boxes[index];
    int offset = box->net_count ? x - layout->nets[box->first_net].port_x : -1;
    return offset >= 0 && offset % pitch == 0 && offset / pitch < box->net_count &&
           box->first_net + offset / pitch != net;
}

/* Shorter wires lie further in. Each goes to the side where it has less far to go. */
static void place_wires(Router *router)
{
    const Layout *layout = router->layout;
    /* How far out the boxes and wires go: to the left, as a negative, and to the right. */
    Skyline sides[] = {skyline_create(router->scratch, layout->rank_count + 1, INT_MIN / 2),
                       skyline_create(router->scratch, layout->rank_count + 1, INT_MIN / 2)};
    for (int i = 0; i < 2 * layout->box_count; i++) {
        const Box *box = &layout->boxes[i / 2];
        skyline_raise(&sides[i % 2], box->rank, box->rank,
                      (i % 2 ? 1 : -1) * box_centre(box) + router->ports[i / 2].reach);
    }
    VECTOR(Wire) wires = {0};
    for (int i = 0; i < layout->net_count; i++)
        if (wire_of(layout, i).first)
            PUSH(router->scratch, wires, wire_of(layout, i));
    if (wires.count)
        qsort(wires.items, wires.count, sizeof(Wire), shortest_first);
    for (Wire *wire = wires.items; wire && wire < wires.items + wires.count; wire++) {
        const Net *net = &layout->nets[wire->net];
        int target = box_centre(&layout->boxes[net->targets[net->target_count - 1]]), shortest = INT_MAX,
            chosen = 0;
        for (int side = 1; side >= 0; side--) {
            int sign = side ? 1 : -1,
                out = larger((skyline_highest(&sides[side], wire->first, wire->last) + 3) & ~1,
                             sign * net->port_x);
            while (is_others_port(router, wire->first - 1, sign * out, wire->net))
                out += 2;
            int way = abs(sign * out - net->port_x) + abs(sign * out - target);
            if (way < shortest) {
                shortest = way;
                chosen = side;
                wire->x = sign * out;
            }
        }
        /* One rank further each way, so that no wire starts in the column where another ends. */
        skyline_raise(&sides[chosen], wire->first - 1, wire->last + 1, chosen ? wire->x : -wire->x);
        router->wires[wire->net] = *wire;
    }
}

/* A pin that enters a box gets its column later; until then it has the one from which its net comes. */
static void find_pins(Router *router, int index)
{
    const Layout *layout = router->layout;
    const Net *net = &layout->nets[index];
    const Wire *wire = &router->wires[index];
    int source = layout->boxes[net->source].rank;
    PUSH(router->scratch, router->pins[source], (Pin){net->port_x, index, net->source});
    if (wire->first)
        PUSH(router->scratch, router->pins[source], (Pin){wire->x, index, -1, wire->last > source});
    for (int k = 0; k < net->target_count; k++) {
        int channel = layout->boxes[net->targets[k]].rank - 1;
        PUSH(router->scratch, router->pins[channel],
             (Pin){channel == source ? net->port_x : wire->x, index, net->targets[k], true});
        if (channel != source)
            PUSH(router->scratch, router->pins[channel], (Pin){wire->x, index, -1, channel < wire->first});
    }
}

static int compare_pins(const void *first, const void *second)
{
    const Pin *a = first, *b = second;
    return a->x != b->x           ? (a->x > b->x) - (a->x < b->x)
           : a->below != b->below ? a->below - b->below
                                  : a->box - b->box;
}

static int compare_columns(const void *x, const void *pin)
{
    return (*(const int *)x > ((const Pin *)pin)->x) - (*(const int *)x < ((const Pin *)pin)->x);
}

/* An edge from straight above goes straight in. The others get odd columns, which no net comes down in. */
static void place_inputs(const Router *router, Pins pins)
{
    const Pin *before = COPY_ARRAY(router->scratch, Pin, pins.items, pins.count);
    for (int i = 0; i < 2 * pins.count; i++) {
        /* Those from the left are met from the left, and then those from the right from the right. */
        bool from_right = i >= pins.count;
        int at = from_right ? 2 * pins.count - 1 - i : i;
        Pin *pin = &pins.items[at];
        const Box *box = pin->below && pin->box >= 0 ? &router->layout->boxes[pin->box] : NULL;
        if (!box || (from_right ? before[at].x < box->x + box->width - 1 : before[at].x > box->x))
            continue;
        int inputs = router->ports[pin->box].inputs, centre = box_centre(box);
        int step = larger(2, (box->width - 3) / (inputs + 1) & ~1), edge = 1 + step / 2;
        int inward = edge + step * router->entered[2 * pin->box + from_right]++;
        pin->x = from_right ? (box->x + box->width - 2 - inward) | 1 : (box->x + inward) | 1;
        if (inputs == 1 && !bsearch(&centre, before, pins.count, sizeof *before, compare_columns))
            pin->x = centre;
    }
    qsort(pins.items, pins.count, sizeof(Pin), compare_pins);
}

/* Of nets that go the same way, the one that comes from furthest along gets the top track: then none cross.
 */
static int compare_runs(const void *first, const void *second)
{
    const Run *a = first, *b = second;
    int way_a = (a->last > a->entry) - (a->first < a->entry),
        way_b = (b->last > b->entry) - (b->first < b->entry);
    return abs(way_a) != abs(way_b) ? abs(way_a) - abs(way_b)
           : way_a != way_b         ? way_a - way_b
           : way_a > 0              ? b->entry - a->entry
                                    : a->entry - b->entry;
}

/* Returns the number of tracks. */
static int assign_tracks(const Router *router, Pins pins, Run *runs, int *count)
{
    for (int i = 0; i < pins.count; i++) {
        int *place = &router->runs[pins.items[i].net];
        if (!*place) {
            runs[*count] = (Run){pins.items[i].net, i, i, i};
            *place = ++*count;
        }
        Run *run = &runs[*place - 1];
        run->last = pins.items[i].x > pins.items[run->last].x ? i : run->last;
        run->entry = !pins.items[i].below && pins.items[i].x != pins.items[run->entry].x ? i : run->entry;
    }
    qsort(runs, *count, sizeof *runs, compare_runs);
    Skyline skyline = skyline_create(router->scratch, pins.count, 0);
    for (int i = 0; i < *count; i++) {
        router->runs[runs[i].net] = i + 1;
        if (runs[i].first == runs[i].last)
            continue;
        runs[i].track = skyline_highest(&skyline, runs[i].first, runs[i].last);
        skyline_raise(&skyline, runs[i].first, runs[i].last, runs[i].track + 1);
    }
    return skyline_highest(&skyline, 0, pins.count - 1);
}

static void add_vertical(const Router *router, int x, int from, int to, int net)
{
    PUSH(router->arena, router->layout->verticals, (Segment){x, from, to, net});
}

/* `top` is the channel's first row. Returns that of the next rank. */
static int route_channel(const Router *router, Pins pins, int top)
{
    Layout *layout = router->layout;
    if (!pins.count)
        return top + (top > 0);
    qsort(pins.items, pins.count, sizeof(Pin), compare_pins);
    place_inputs(router, pins);
    Run *runs = NEW_ARRAY(router->scratch, Run, pins.count);
    int count = 0, tracks = assign_tracks(router, pins, runs, &count);
    bool has_label = false;
    for (int i = 0; i < pins.count; i++)
        has_label |=
            pins.items[i].box >= 0 && !pins.items[i].below && layout->nets[pins.items[i].net].label_width;
    int bottom = top + larger(has_label + tracks, 1);
    for (const Pin *pin = pins.items; pin < pins.items + pins.count; pin++) {
        const Run *run = &runs[router->runs[pin->net] - 1];
        int y = run->first == run->last ? top : top + has_label + run->track;
        Wire *wire = &router->wires[pin->net];
        if (pin->box < 0) {
            wire->top = wire->bottom ? wire->top : y;
            wire->bottom = y + 1;
        } else if (pin->below) {
            add_vertical(router, pin->x, y, bottom, pin->net);
        } else {
            add_vertical(router, pin->x, layout->boxes[pin->box].y + layout->boxes[pin->box].height - 1, y,
                         pin->net);
            layout->nets[pin->net].label_y = top;
        }
    }
    for (const Run *run = runs; run < runs + count; run++) {
        router->runs[run->net] = 0;
        if (run->first != run->last)
            PUSH(router->arena, layout->horizontals,
                 (Segment){top + has_label + run->track, pins.items[run->first].x, pins.items[run->last].x,
                           run->net});
    }
    return bottom;
}

void route_nets(Arena *arena, Arena *scratch, Layout *layout, const Ports *ports)
{
    Router router = {arena,
                     scratch,
                     layout,
                     ports,
                     NEW_ARRAY(scratch, Wire, layout->net_count),
                     NEW_ARRAY(scratch, Pins, layout->rank_count),
                     NEW_ARRAY(scratch, int, layout->net_count),
                     NEW_ARRAY(scratch, int, 2 * layout->box_count)};
    place_wires(&router);
    for (int i = 0; i < layout->net_count; i++)
        find_pins(&router, i);
    int y = 0;
    for (int rank = 0; rank < layout->rank_count; rank++) {
        int height = 0;
        for (int i = layout->rank_starts[rank]; i < layout->rank_starts[rank + 1]; i++) {
            layout->boxes[layout->by_place[i]].y = y;
            height = larger(height, layout->boxes[layout->by_place[i]].height);
        }
        y = route_channel(&router, router.pins[rank], y + height);
    }
    layout->height = y - !router.pins[layout->rank_count - 1].count;
    for (const Wire *wire = router.wires; wire < router.wires + layout->net_count; wire++)
        if (wire->first)
            add_vertical(&router, wire->x, wire->top, wire->bottom - 1, wire->net);
}
