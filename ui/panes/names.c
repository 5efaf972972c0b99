/* The named dims of the inputs, each with the axes that have it. */
#include "base/quote.h"
#include "ui/panes/panes.h"
#include "ui/present.h"
#include "ui/prompt.h"

enum { MOST_USES = 12 };

typedef struct {
    const char *name;
    bool follows; /* It is an expression over the others. */
    int uses;
    Text places;
} Name;

typedef VECTOR(Name) Names;

static void add_use(const Editor *editor, Pane *pane, Map *known, TensorId id, int axis)
{
    Names *names = pane->data;
    const Tensor *tensor = view_tensor(editor_view(editor), id);
    DeclaredDim dim = declared_dim_meaning(tensor->declared->dims[axis]);
    if (dim.kind != DECLARED_NAMED)
        return;
    if (map_get(known, dim.name) == MAP_ABSENT) {
        map_put(known, dim.name, names->count);
        Shape shape = editor_fact(editor, id)->shape;
        bool follows = axis < shape.rank && shape.sizes[axis].dim->kind != DIM_SYMBOL;
        PUSH(pane->arena, *names, (Name){dim.name, follows, 0, {.arena = pane->arena}});
    }
    Name *name = &names->items[map_get(known, dim.name)];
    if (name->uses++ < MOST_USES)
        text_format(&name->places, "%s%s[%d]", name->places.count ? ", " : "", tensor->name,
                    shown_axis(editor, tensor->declared->rank, axis));
}

static void add_row(Pane *pane, int index, int name_width)
{
    const Name *name = &((const Names *)pane->data)->items[index];
    Line *line = pane_line(pane, NOWHERE);
    pane->rows.items[pane->rows.count - 1].index = index;
    line_add(line, INK_NAMED, name->name);
    line_pad(line, most(line->width + 1, name_width));
    line->hang = name_width;
    line_add(line, INK_PLAIN, text_string(&name->places));
    if (name->uses > MOST_USES)
        line_format(line, INK_FAINT, " and %d more", name->uses - MOST_USES);
    line_add(line, INK_FAINT, name->follows ? " · follows its terms" : "");
}

static void build(Editor *editor, Pane *pane)
{
    Names *names = pane->data;
    *names = (Names){0};
    RESERVE(pane->arena, *names, 1);
    Map known = {.arena = pane->arena};
    Ids inputs = view_inputs(editor_view(editor), pane->arena);
    for (int i = 0; i < inputs.count; i++) {
        const Type *type = view_tensor(editor_view(editor), inputs.items[i])->declared;
        for (int axis = 0; type && axis < type->rank; axis++)
            add_use(editor, pane, &known, inputs.items[i], axis);
    }
    int width = 0;
    for (int i = 0; i < names->count; i++)
        width = most(width, text_width(pane->arena, names->items[i].name));
    for (int follows = 0; follows < 2; follows++)
        for (int i = 0; i < names->count; i++)
            if (names->items[i].follows == follows)
                add_row(pane, i, least(width, pane->rect.width / 3) + 2);
    if (!names->count)
        line_add(pane_line(pane, NOWHERE), INK_FAINT, "No input has a named dim.");
}

static bool act(Editor *editor, Pane *pane, Action action)
{
    const Names *names = pane->data;
    if ((action != ACTION_RENAME && action != ACTION_OPEN) || !names->count || !pane->rows.count)
        return false;
    const char *name = quoted_name(editor->scratch, names->items[pane_row(pane).index].name);
    prompt_command(editor, arena_format(editor->scratch, "dim %s=", name));
    return true;
}

const PaneKind NAMES_PAGE = {
    "Named dims", IN_NAMES, build, NULL, act, PLACED_MENU, .data_size = sizeof(Names)};
