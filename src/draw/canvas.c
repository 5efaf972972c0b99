#include "draw/canvas.h"

#include <stdlib.h>

#include "base/escape.h"

enum { UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8 };

typedef struct {
    const Diagram *diagram;
    Window window;
    int selected;
    Tile *tiles;
    uint8_t *ways; /* By tile: in which directions its edge leaves it. */
} Canvas;

/* Or -1 outside the window. */
static int place_of(const Canvas *canvas, int x, int y)
{
    Window window = canvas->window;
    x -= window.x;
    y -= window.y;
    return x >= 0 && x < window.width && y >= 0 && y < window.height ? y * window.width + x : -1;
}

static int compare_boxes(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

/* A diagram's targets ascend. */
static bool is_lit(const Canvas *canvas, int index)
{
    const Net *net = &canvas->diagram->layout.nets[index];
    return net->source == canvas->selected ||
           bsearch(&canvas->selected, net->targets, net->target_count, sizeof *net->targets, compare_boxes);
}

/* The first of them that is on that line or a later one, and does not end before `from`. */
static const Segment *first_from(Segments segments, int at, int from)
{
    int low = 0, high = segments.count;
    while (low < high) {
        const Segment *middle = &segments.items[(low + high) / 2];
        if (middle->at < at || (middle->at == at && middle->to < from))
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return segments.items + low;
}

static void paint_segment(const Canvas *canvas, const Segment *segment, bool upright, int first, int end)
{
    static const wchar_t light[] = L" │││─╯╮┤─╰╭├─┴┬┼", heavy[] = L" ┃┃┃━┛┓┫━┗┏┣━┻┳╋";
    bool lit = is_lit(canvas, segment->net);
    for (int i = segment->from > first ? segment->from : first; i <= segment->to && i < end; i++) {
        int place = upright ? place_of(canvas, segment->at, i) : place_of(canvas, i, segment->at);
        /* Where two nets cross, the upright one passes over, so that a junction always is one. */
        if (canvas->tiles[place].part && canvas->tiles[place].owner != segment->net)
            continue;
        canvas->ways[place] |=
            (i > segment->from ? upright ? UP : LEFT : 0) | (i < segment->to ? upright ? DOWN : RIGHT : 0);
        canvas->tiles[place] =
            (Tile){(lit ? heavy : light)[canvas->ways[place]], PART_EDGE, lit, segment->net};
    }
}

static void paint_segments(const Canvas *canvas, Segments segments, bool upright)
{
    Window window = canvas->window;
    int first_line = upright ? window.x : window.y, lines = upright ? window.width : window.height;
    int first = upright ? window.y : window.x, end = first + (upright ? window.height : window.width);
    for (int at = first_line; segments.count && at < first_line + lines; at++)
        for (const Segment *segment = first_from(segments, at, first);
             segment < segments.items + segments.count && segment->at == at && segment->from < end; segment++)
            paint_segment(canvas, segment, upright, first, end);
}

static void paint_text(const Canvas *canvas, const char *text, int centre, int y, Tile tile)
{
    for (int x = centre - text_columns(text) / 2; *text;) {
        int32_t code = utf8_next(&text);
        int width = character_width(code);
        bool whole = place_of(canvas, x, y) >= 0 && place_of(canvas, x + width - 1, y) >= 0;
        for (int i = 0; i < width; i++, x++) {
            tile.code = !whole ? ' ' : i ? 0 : code;
            if (place_of(canvas, x, y) >= 0)
                canvas->tiles[place_of(canvas, x, y)] = tile;
        }
    }
}

/* Its corners, its sides and its two joints. The selected box is heavy, a fold double, and a node square. */
static const wchar_t *border_of(const Canvas *canvas, int index)
{
    BoxKind kind = canvas->diagram->captions[index].kind;
    return index == canvas->selected ? L"┏┓┗┛━┃┻┳"
           : kind == BOX_FOLD        ? L"╔╗╚╝═║╧╤"
           : kind == BOX_PORT        ? L"╭╮╰╯─│┴┬"
                                     : L"┌┐└┘─│┴┬";
}

static int32_t border_at(const Canvas *canvas, int index, int x, int y)
{
    const Box *box = &canvas->diagram->layout.boxes[index];
    const wchar_t *border = border_of(canvas, index);
    bool top = y == box->y, bottom = y == box->y + box->height - 1, left = x == box->x,
         right = x == box->x + box->width - 1;
    BoxKind kind = canvas->diagram->captions[index].kind;
    if (top && bottom)
        return left || right ? (kind == BOX_FOLD ? "{}" : kind == BOX_PORT ? "()" : "[]")[right] : ' ';
    if (top || bottom)
        return left || right                          ? border[2 * bottom + right]
               : canvas->ways[place_of(canvas, x, y)] ? border[6 + bottom]
                                                      : border[4];
    return left || right ? border[5] : ' ';
}

static void paint_box(const Canvas *canvas, int index)
{
    const Box *box = &canvas->diagram->layout.boxes[index];
    const Caption *caption = &canvas->diagram->captions[index];
    Window window = canvas->window;
    Tile tile = {0, PART_BORDER, index == canvas->selected, index};
    for (int y = box->y; y < box->y + box->height; y++) {
        for (int x = box->x > window.x ? box->x : window.x;
             x < box->x + box->width && place_of(canvas, x, y) >= 0; x++) {
            tile.code = border_at(canvas, index, x, y);
            canvas->tiles[place_of(canvas, x, y)] = tile;
        }
    }
    tile.part = PART_TITLE;
    paint_text(canvas, caption->title, box_centre(box), box->y + (box->height > 1), tile);
    tile.part = PART_DETAIL;
    paint_text(canvas, box->height > 3 ? caption->detail : "", box_centre(box), box->y + 2, tile);
}

static void paint_labels(const Canvas *canvas, const Box *box)
{
    const Net *nets = canvas->diagram->layout.nets;
    for (int i = box->first_net; i < box->first_net + box->net_count && nets[i].label_width; i++)
        paint_text(canvas, canvas->diagram->labels[i].text, nets[i].port_x, nets[i].label_y,
                   (Tile){0, PART_LABEL, is_lit(canvas, i), i});
}

const Tile *canvas_paint(Arena *arena, const Diagram *diagram, Window window, int selected)
{
    const Layout *layout = &diagram->layout;
    size_t count = (size_t)window.width * window.height;
    Canvas canvas = {diagram, window, selected, NEW_ARRAY(arena, Tile, count),
                     NEW_ARRAY(arena, uint8_t, count)};
    for (size_t i = 0; i < count; i++)
        canvas.tiles[i].code = ' ';
    if (!layout->box_count)
        return canvas.tiles;
    paint_segments(&canvas, layout->verticals, true);
    paint_segments(&canvas, layout->horizontals, false);
    for (int rank = layout_rank_at(layout, window.y);
         rank <= layout_rank_at(layout, window.y + window.height - 1); rank++) {
        /* A label may reach into the window from the box on either side of it. */
        int first = layout_place_at(layout, rank, window.x) - 1,
            last = layout_place_at(layout, rank, window.x + window.width) + 1;
        for (int i = first < layout->rank_starts[rank] ? first + 1 : first;
             i <= last && i < layout->rank_starts[rank + 1]; i++) {
            paint_box(&canvas, layout->by_place[i]);
            paint_labels(&canvas, &layout->boxes[layout->by_place[i]]);
        }
    }
    return canvas.tiles;
}
