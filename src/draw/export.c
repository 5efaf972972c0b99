#include "draw/export.h"

#include "base/escape.h"
#include "base/guard.h"
#include "base/limits.h"
#include "draw/canvas.h"

void diagram_print(Text *out, const Diagram *diagram)
{
    const Layout *layout = &diagram->layout;
    if ((int64_t)layout->width * layout->height > LIMIT_DRAWING_CELLS)
        guard_fail(
            "the drawing would be %d columns by %d rows, which is too large to write as text; fold more of "
            "it, or write it as DOT",
            layout->width, layout->height);
    Arena *scratch = arena_child(out->arena);
    const Tile *tiles = canvas_paint(scratch, diagram, (Window){0, 0, layout->width, layout->height}, -1);
    for (const Tile *row = tiles; row < tiles + (ptrdiff_t)layout->width * layout->height;
         row += layout->width) {
        int end = layout->width;
        while (end && row[end - 1].code == ' ')
            end--;
        for (int x = 0; x < end; x++)
            if (row[x].code)
                utf8_append(out, row[x].code);
        text_append_char(out, '\n');
    }
    if (diagram->legend)
        text_format(out, "%s\n", diagram->legend);
    arena_destroy(scratch);
}

/* Graphviz reads escapes such as \N in a label, and entities such as &lt; too. */
static void append_escaped(Text *out, const char *text)
{
    for (; *text; text++) {
        text_append(out, *text == '"' || *text == '\\' ? "\\" : "");
        text_append_char(out, *text);
        text_append(out, *text == '&' ? "amp;" : "");
    }
}

static void print_box(Text *out, const Caption *caption, int index)
{
    static const char *const fills[] = {[FAMILY_PRODUCT] = "#cfe2f3",
                                        [FAMILY_COMBINING] = "#d9ead3",
                                        [FAMILY_ELEMENTWISE] = "#fff2cc",
                                        [FAMILY_MOVING] = "#eeeeee"};
    text_format(out, "  n%d [label=\"", index);
    append_escaped(out, caption->title);
    text_append(out, *caption->detail ? "\\n" : "");
    append_escaped(out, caption->detail);
    if (caption->kind == BOX_NODE)
        text_format(out, "\", style=filled, fillcolor=\"%s\"", fills[caption->family]);
    else
        text_append(out, caption->kind == BOX_FOLD ? "\", peripheries=2" : "\", style=rounded");
    text_append(out, caption->severity_level ? ", color=red];\n" : "];\n");
}

void diagram_print_dot(Text *out, const Diagram *diagram)
{
    const Layout *layout = &diagram->layout;
    text_append(out, "digraph model {\n  node [shape=box, fontname=Helvetica];\n  edge [fontname=Helvetica, "
                     "fontsize=10];\n");
    if (diagram->legend)
        text_format(out, "  label=\"%s\";\n", diagram->legend);
    for (int i = 0; i < layout->box_count; i++)
        print_box(out, &diagram->captions[i], i);
    for (int i = 0; i < layout->net_count; i++) {
        for (int k = 0; k < layout->nets[i].target_count; k++) {
            text_format(out, "  n%d -> n%d [label=\"", layout->nets[i].source, layout->nets[i].targets[k]);
            append_escaped(out, diagram->labels[i].text);
            text_append(out, "\"];\n");
        }
    }
    text_append(out, "}\n");
}
