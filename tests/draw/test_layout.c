/* Random graphs are laid out and painted, and then read from the characters alone, as an eye would. */
#include <string.h>
#include <wchar.h>

#include "draw/canvas.h"
#include "tests/support/core.h"

enum { GRAPHS = 400, MOST_BOXES = 40, MOST_NETS = 3 };
enum { UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8 };

static int pick(uint64_t *seed, int count)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (int)(*seed >> 33) % count;
}

/* One graph in eight has edges that lead back, as folds that read from each other do. */
static Diagram random_diagram(Arena *arena, uint64_t seed)
{
    int count = 1 + pick(&seed, MOST_BOXES), reach = 1 + pick(&seed, count);
    bool compact = !pick(&seed, 4), has_cycles = !pick(&seed, 8);
    Diagram diagram = {compact,
                       {count, 0, NEW_ARRAY(arena, Box, count), NEW_ARRAY(arena, Net, count * MOST_NETS)},
                       NEW_ARRAY(arena, Caption, count),
                       NEW_ARRAY(arena, Label, count * MOST_NETS)};
    Layout *layout = &diagram.layout;
    for (int box = 0; box < count; box++) {
        layout->boxes[box] = (Box){5 + pick(&seed, 20), compact ? 1 : 3 + pick(&seed, 2)};
        diagram.captions[box] = (Caption){box, .title = "op", .detail = ""};
        for (int nets = pick(&seed, 4) ? 1 : pick(&seed, MOST_NETS + 1); nets; nets--) {
            int *targets = NEW_ARRAY(arena, int, count), found = 0;
            for (int other = 0; other < count; other++)
                if (other > box ? other - box <= reach && pick(&seed, reach + 1) < 2
                                : other < box && has_cycles && !pick(&seed, count))
                    targets[found++] = other;
            int width = compact ? 0 : 1 + pick(&seed, 24);
            diagram.labels[layout->net_count].text = arena_format(arena, "%0*d", width, 0);
            if (found)
                layout->nets[layout->net_count++] = (Net){box, width, found, targets};
        }
    }
    layout_make(arena, layout);
    return diagram;
}

typedef struct {
    const Layout *layout;
    const Tile *tiles;
    uint8_t *seen; /* By tile: the directions in which it was entered. */
    bool *reached; /* By box. */
} Eye;

static void follow(const Eye *eye, int x, int y, int way)
{
    static const wchar_t lines[] = L"   │ ╯╮┤ ╰╭├─┴┬┼";
    x += (way == RIGHT) - (way == LEFT);
    y += (way == DOWN) - (way == UP);
    assert_in_range(x, 0, eye->layout->width - 1);
    assert_in_range(y, 0, eye->layout->height - 1);
    Tile tile = eye->tiles[y * eye->layout->width + x];
    uint8_t *seen = &eye->seen[y * eye->layout->width + x];
    if (*seen & way)
        return;
    *seen |= way;
    assert_int_not_equal(tile.part, PART_NOTHING);
    if (tile.part >= PART_BORDER) {
        assert_int_equal(way, DOWN);
        eye->reached[tile.owner] = true;
        return;
    }
    /* A label stands on its edge, and an upright line may pass over a level one. */
    if (tile.part == PART_LABEL || (tile.code == L'│' && way >= LEFT)) {
        assert_true(tile.part == PART_EDGE || way == DOWN);
        follow(eye, x, y, way);
        return;
    }
    const wchar_t *line = tile.code == L' ' ? NULL : wcschr(lines, tile.code);
    int ways = line ? (int)(line - lines) : 0, back = way == UP     ? DOWN
                                                      : way == DOWN ? UP
                                                                    : LEFT + RIGHT - way;
    assert_true(ways & back);
    for (int next = UP; next <= RIGHT; next *= 2)
        if (ways & next & ~back)
            follow(eye, x, y, next);
}

static void no_two_boxes_overlap(void **state)
{
    for (int seed = 0; seed < GRAPHS; seed++) {
        Arena *arena = arena_child(*state);
        Layout layout = random_diagram(arena, seed).layout;
        for (const Box *a = layout.boxes; a < layout.boxes + layout.box_count; a++) {
            assert_true(a->x >= 0 && a->x + a->width <= layout.width);
            assert_true(a->y >= 0 && a->y + a->height <= layout.height);
            for (const Box *b = layout.boxes; b < a; b++)
                assert_true(a->x + a->width <= b->x || b->x + b->width <= a->x || a->y + a->height <= b->y ||
                            b->y + b->height <= a->y);
        }
        arena_destroy(arena);
    }
}

static void each_edge_leads_to_its_readers_and_nowhere_else(void **state)
{
    for (int seed = 0; seed < GRAPHS; seed++) {
        Arena *arena = arena_child(*state);
        Diagram diagram = random_diagram(arena, seed);
        const Layout *layout = &diagram.layout;
        const Tile *tiles = canvas_paint(arena, &diagram, (Window){0, 0, layout->width, layout->height}, -1);
        for (int i = 0; i < layout->net_count; i++) {
            const Net *net = &layout->nets[i];
            const Box *source = &layout->boxes[net->source];
            Eye eye = {layout, tiles, NEW_ARRAY(arena, uint8_t, layout->width * layout->height),
                       NEW_ARRAY(arena, bool, layout->box_count)};
            assert_in_range(net->port_x, source->x, source->x + source->width - 1);
            follow(&eye, net->port_x, source->y + source->height - 1, DOWN);
            for (int box = 0, next = 0; box < layout->box_count; box++) {
                bool reads = next < net->target_count && net->targets[next] == box;
                if (eye.reached[box] != reads)
                    fail_msg("seed %d: net %d and box %d", seed, i, box);
                next += reads;
            }
        }
        arena_destroy(arena);
    }
}

static void a_window_shows_its_part_of_the_whole(void **state)
{
    for (uint64_t graph = 0, seed = 1; graph < GRAPHS; graph++) {
        Arena *arena = arena_child(*state);
        Diagram diagram = random_diagram(arena, graph);
        int width = diagram.layout.width, height = diagram.layout.height;
        const Tile *whole = canvas_paint(arena, &diagram, (Window){0, 0, width, height}, 0);
        Window window = {pick(&seed, width), pick(&seed, height), 30, 12};
        const Tile *part = canvas_paint(arena, &diagram, window, 0);
        for (int y = window.y; y < window.y + window.height; y++)
            for (int x = window.x; x < window.x + window.width; x++, part++)
                assert_int_equal(part->code, x < width && y < height ? whole[y * width + x].code : ' ');
        arena_destroy(arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(no_two_boxes_overlap),
        ARENA_TEST(each_edge_leads_to_its_readers_and_nowhere_else),
        ARENA_TEST(a_window_shows_its_part_of_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
