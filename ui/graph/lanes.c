/* Lanes are assigned once for the whole list, in bit sets, so that any row can be drawn on its own. */
#include "ui/graph/lanes.h"

typedef struct {
    uint16_t above, below; /* The lanes that enter the row, and that leave it. */
    uint16_t read;         /* Those that its node reads. */
    uint8_t column;        /* Where its node stands, and its own lane starts. */
    bool bundled;          /* Its edges run in the shared lane. */
    int last_reader;       /* 0 if it has none. */
} LaneRow;

struct Lanes {
    Edges edges;
    LaneRow *rows;
    int shared, count;
};

/*
 * Wherever too many edges overlap, gives up the one that reaches farthest, which keeps the most. Returns the
 * lanes that the rest need, or with `dry_run` -1 as soon as one would have to be given up.
 */
static int choose_bundled(Lanes *lanes, bool dry_run)
{
    int open[MOST_LANES + 1], count = 0, needed = 1;
    for (int row = 0; row < lanes->edges.row_count; row++) {
        int kept = 0, farthest = 0;
        for (int i = 0; i < count; i++)
            if (lanes->rows[open[i]].last_reader > row)
                open[kept++] = open[i];
        count = kept;
        lanes->rows[row].bundled = !dry_run && lanes->edges.minor[row];
        if (lanes->rows[row].last_reader && !lanes->rows[row].bundled)
            open[count++] = row;
        needed = clamp(count, needed, lanes->shared);
        if (count <= lanes->shared)
            continue;
        if (dry_run)
            return -1;
        for (int i = 1; i < count; i++)
            if (lanes->rows[open[i]].last_reader > lanes->rows[open[farthest]].last_reader)
                farthest = i;
        lanes->rows[open[farthest]].bundled = true;
        open[farthest] = open[--count];
    }
    return needed;
}

const Lanes *lanes_assign(Arena *arena, Edges edges, int limit)
{
    Lanes *lanes = NEW(arena, Lanes);
    LaneRow *rows = NEW_ARRAY(arena, LaneRow, edges.row_count);
    *lanes = (Lanes){edges, rows, clamp(limit, 1, MOST_LANES), 1};
    for (int row = 0; row < edges.row_count; row++)
        for (int i = edges.first[row]; i < edges.first[row + 1]; i++)
            rows[edges.sources[i]].last_reader = row;
    if (choose_bundled(lanes, true) < 0)
        lanes->shared = choose_bundled(lanes, false);
    int ends[MOST_LANES + 1] = {0};
    unsigned open = 0, shared = 1U << lanes->shared;
    for (int row = 0; row < edges.row_count; row++) {
        LaneRow *here = &rows[row];
        here->above = open;
        for (int i = edges.first[row]; i < edges.first[row + 1]; i++)
            here->read |= 1U << rows[edges.sources[i]].column;
        for (int lane = 0; lane <= lanes->shared; lane++)
            open &= ends[lane] == row ? ~(1U << lane) : ~0U;
        unsigned ended = here->above & ~open & ~shared, vacant = ~open | shared;
        here->column = here->bundled ? lanes->shared : __builtin_ctz(ended ? ended : vacant);
        ends[here->column] = most(ends[here->column], here->last_reader);
        open |= here->last_reader ? 1U << here->column : 0;
        here->below = open;
        lanes->count = most(lanes->count, here->column + 1);
    }
    return lanes;
}

int lanes_width(const Lanes *lanes)
{
    return 2 * lanes->count;
}

bool lanes_join(const Lanes *lanes, int a, int b)
{
    int upper = least(a, b), lower = most(a, b);
    for (int i = lanes->edges.first[lower]; i < lanes->edges.first[lower + 1]; i++)
        if (lanes->edges.sources[i] == upper)
            return true;
    return false;
}

/* The lanes of `row` that carry an edge of the row `selected`. */
static unsigned lit_lanes(const Lanes *lanes, int row, int selected)
{
    const LaneRow *chosen = &lanes->rows[selected];
    unsigned lit = row >= selected && row <= chosen->last_reader ? 1U << chosen->column : 0;
    for (int i = lanes->edges.first[selected]; row <= selected && i < lanes->edges.first[selected + 1]; i++)
        if (lanes->edges.sources[i] <= row)
            lit |= 1U << lanes->rows[lanes->edges.sources[i]].column;
    return lit;
}

static const char *glyph(const LaneRow *row, int lane, bool left, bool right, bool shared)
{
    unsigned bit = 1U << lane;
    if (!(row->above & bit))
        return left && right ? "─" : " ";
    if (!(row->read & bit))
        return shared ? "┊" : "│";
    if (row->below & bit)
        return left && right ? "┼" : left ? "┤" : "├";
    return left && right ? "┴" : left ? "╯" : "╰";
}

void lanes_draw(const Lanes *lanes, int row, int selected, const Line *mark, Line *line)
{
    const LaneRow *here = &lanes->rows[row];
    unsigned reach = here->read | 1U << here->column, lit = lit_lanes(lanes, row, selected);
    unsigned lit_reach = row >= selected && (row == selected || lanes_join(lanes, row, selected))
                             ? (here->read & lit) | 1U << here->column
                             : 0;
    for (int lane = 0; lane < lanes->count; lane++) {
        unsigned bit = 1U << lane, up_to = (bit << 1) - 1;
        bool left = reach & (bit - 1), right = reach & ~up_to, on_bar = reach & up_to && right;
        bool lit_bar = lit_reach & up_to && lit_reach & ~up_to;
        if (lane == here->column)
            line_append(line, mark);
        else
            line_add(line, (here->above & bit ? lit & bit : lit_bar) ? INK_EDGE : INK_LANE,
                     glyph(here, lane, left, right, lane == lanes->shared));
        line_add(line, lit_bar ? INK_EDGE : INK_LANE, on_bar ? "─" : " ");
    }
}
