/* The main graph's inputs and outputs. Those that are alike, such as a decoder's caches, share a row. */
#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "ui/dims/dim_editor.h"
#include "ui/panes/panes.h"
#include "ui/present.h"

enum { SMALLEST_GROUP = 3 };

/* A row's `index` is its group; a group's place is its first member's. */
typedef enum { ROW_SINGLE, ROW_GROUP, ROW_MEMBER } PortRowKind;

typedef struct {
    VECTOR(TensorId) members;
    bool is_output;
    const char *label;
} Group;

typedef struct {
    VECTOR(Group) groups;
    Map opened; /* The first members of the groups that are unfolded, to 1. */
    int name_width;
} PortList;

/* Numbered names with the same first word and the same known type are alike. NULL for any other. */
static const char *likeness(Editor *editor, TensorId id, bool is_output)
{
    const State *state = document_state(editor->document);
    const char *name = view_tensor(state->view, id)->name;
    const Fact *fact = analysis_fact(state->analysis, NULL, id);
    int word = 0;
    while (isalpha(name[word] & 0x7F))
        word++;
    if (!strpbrk(name, "0123456789") || !has_rank(fact->shape))
        return NULL;
    Text key = {.arena = editor->scratch};
    text_format(&key, "%d %.*s ", is_output, word, name);
    fact_print(&key, fact);
    return text_string(&key);
}

static void add_to_group(Editor *editor, Pane *pane, Map *keys, TensorId id, bool is_output)
{
    PortList *ports = pane->data;
    const char *key = likeness(editor, id, is_output);
    int group = key ? map_get(keys, key) : MAP_ABSENT;
    if (group == MAP_ABSENT) {
        group = ports->groups.count;
        PUSH(pane->arena, ports->groups, (Group){.is_output = is_output});
        if (key)
            map_put(keys, key, group);
    }
    PUSH(pane->arena, ports->groups.items[group].members, id);
}

/* What the names start and end with, and a star between. */
static const char *common_pattern(Arena *arena, const View *view, Ids members)
{
    const char *first = view_tensor(view, members.items[0])->name;
    int length = strlen(first), head = length, tail = length, shortest = length;
    for (int i = 1; i < members.count; i++) {
        const char *name = view_tensor(view, members.items[i])->name;
        int other = strlen(name);
        shortest = least(shortest, other);
        while (strncmp(first, name, head) != 0 || (first[head] & 0xC0) == 0x80)
            head--;
        for (tail = least(tail, other); strcmp(first + length - tail, name + other - tail) != 0;)
            tail--;
    }
    return arena_format(arena, "%.*s*%s", head, first, first + length - least(tail, shortest - head));
}

static bool is_opened(const PortList *ports, TensorId first)
{
    return map_get_bytes(&ports->opened, &first, sizeof first) == 1;
}

static void add_rows(Editor *editor, Pane *pane, int index)
{
    PortList *ports = pane->data;
    Group *group = &ports->groups.items[index];
    Ids members = {group->members.count, group->members.items};
    bool together = members.count >= SMALLEST_GROUP;
    if (together) {
        group->label = arena_format(pane->arena, "%s ×%d",
                                    common_pattern(pane->arena, editor_view(editor), members), members.count);
        ports->name_width = most(ports->name_width, text_width(pane->arena, group->label) + 2);
        pane_add(pane, (Row){{NO_ID, members.items[0], group->is_output}, ROW_GROUP, index});
    }
    for (int i = 0; i < members.count && (!together || is_opened(ports, members.items[0])); i++) {
        Place place = {NO_ID, members.items[i], group->is_output};
        ports->name_width =
            most(ports->name_width, text_width(pane->arena, place_name(editor, place)) + 2 * together);
        pane_add(pane, (Row){place, together ? ROW_MEMBER : ROW_SINGLE, index});
    }
}

static void build(Editor *editor, Pane *pane)
{
    PortList *ports = pane->data;
    *ports = (PortList){.opened = ports->opened};
    ports->opened.arena = pane->home;
    const View *view = document_state(editor->document)->view;
    Ids inputs = view_inputs(view, editor->scratch);
    ValueInfos outputs = view_scope(view, MAIN_SCOPE)->outputs;
    RESERVE(pane->arena, ports->groups, inputs.count + outputs.count);
    Map keys = {.arena = editor->scratch};
    for (int i = 0; i < inputs.count; i++)
        add_to_group(editor, pane, &keys, inputs.items[i], false);
    for (int i = 0; i < outputs.count; i++)
        add_to_group(editor, pane, &keys, outputs.items[i].tensor, true);
    for (int i = 0; i < ports->groups.count; i++)
        add_rows(editor, pane, i);
    for (int i = 0; editor->dims && i < pane->rows.count; i++)
        pane->rows.items[i].wraps = i == pane->cursor;
}

static void draw(Editor *editor, const Pane *pane, const Row *row, Line *line)
{
    const PortList *ports = pane->data;
    int width = least(ports->name_width, pane->rect.width * 2 / 5);
    line_add(line, INK_FAINT, row->place.is_output ? "out " : "in  ");
    if (row->kind != ROW_SINGLE) {
        line_add(line, INK_FAINT,
                 row->kind == ROW_MEMBER               ? "  "
                 : is_opened(ports, row->place.tensor) ? "▾ "
                                                       : "▸ ");
        width -= 2;
    }
    present_name(line, INK_PLAIN,
                 row->kind == ROW_GROUP ? ports->groups.items[row->index].label
                                        : place_name(editor, row->place),
                 "", width);
    line_add(line, INK_PLAIN, "  ");
    if (editor->dims && row == &pane->rows.items[pane->cursor]) {
        dim_editor_draw(editor, line);
        return;
    }
    present_tensor(editor, line, row->place.tensor);
    present_was(editor, line, row->place.tensor);
}

static void set_opened(Editor *editor, Pane *pane, int group, bool opened)
{
    PortList *ports = pane->data;
    map_put_bytes(&ports->opened, ports->groups.items[group].members.items, sizeof(TensorId), opened);
    while (pane->cursor > 0 && pane_row(pane).kind == ROW_MEMBER)
        pane->cursor--;
    pane->stale = true;
    editor_refresh(editor);
}

static bool act(Editor *editor, Pane *pane, Action action)
{
    Row row = pane_row(pane);
    if (action == ACTION_OPEN && row.kind == ROW_GROUP)
        set_opened(editor, pane, row.index, !is_opened(pane->data, row.place.tensor));
    else if ((action == ACTION_EXPAND || action == ACTION_COLLAPSE) && row.kind > ROW_SINGLE)
        set_opened(editor, pane, row.index, action == ACTION_EXPAND);
    else
        return false;
    return true;
}

const PaneKind PORTS_PANE = {"Inputs and outputs", IN_PORTS, build, draw, act, .data_size = sizeof(PortList)};

static Ids inputs_of(const Pane *pane, int index)
{
    const Row *row = &pane->rows.items[index];
    const Group *group = &((const PortList *)pane->data)->groups.items[row->index];
    if (row->kind == ROW_GROUP)
        return (Ids){group->is_output ? 0 : group->members.count, group->members.items};
    return (Ids){!group->is_output, &row->place.tensor};
}

Ids ports_select_inputs(Editor *editor, TensorId input)
{
    Pane *pane = &editor->panes[PANE_PORTS];
    for (int step = 0; step < pane->rows.count; step++) {
        int index = (pane->cursor + step) % pane->rows.count;
        Ids inputs = inputs_of(pane, index);
        for (int i = 0; i < inputs.count; i++) {
            if (input == NO_ID || inputs.items[i] == input) {
                pane_select(pane, index);
                return inputs;
            }
        }
    }
    return (Ids){0};
}

const char *ports_glob(Editor *editor, Ids inputs)
{
    const View *view = editor_view(editor);
    const char *pattern = common_pattern(editor->scratch, view, inputs);
    if (strpbrk(pattern, "?[\\") || strchr(pattern, '*') != strrchr(pattern, '*'))
        return NULL;
    Ids all = view_inputs(view, editor->scratch);
    int matched = 0;
    for (int i = 0; i < all.count; i++)
        matched += fnmatch(pattern, view_tensor(view, all.items[i])->name, 0) == 0;
    return matched == inputs.count ? pattern : NULL;
}
