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
    VECTOR(int32_t) members; /* Places among the state's inputs, or its outputs. */
    bool is_output;
    const char *label;
} Group;

typedef struct {
    VECTOR(Group) groups;
    Map opened; /* The inner tensors of the first members of the groups that are unfolded, to 1. */
    int name_width;
} PortList;

const Endpoint *ports_endpoint(const State *state, PortChoice choice, int index)
{
    const Endpoints *endpoints = choice.is_output ? &state->interface.outputs : &state->interface.inputs;
    return &endpoints->items[choice.places.items[index]];
}

static PortChoice choice_of(const Group *group)
{
    return (PortChoice){group->is_output, {group->members.count, group->members.items}};
}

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

static void add_to_group(Editor *editor, Pane *pane, Map *keys, TensorId id, int place, bool is_output)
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
    PUSH(pane->arena, ports->groups.items[group].members, place);
}

/* What the names start and end with, and a star between. */
static const char *common_pattern(Arena *arena, const State *state, PortChoice members)
{
    const char *first = ports_endpoint(state, members, 0)->name;
    int length = strlen(first), head = length, tail = length, shortest = length;
    for (int i = 1; i < members.places.count; i++) {
        const char *name = ports_endpoint(state, members, i)->name;
        int other = strlen(name);
        shortest = least(shortest, other);
        while (strncmp(first, name, head) != 0 || (first[head] & 0xC0) == 0x80)
            head--;
        for (tail = least(tail, other); strcmp(first + length - tail, name + other - tail) != 0;)
            tail--;
    }
    return arena_format(arena, "%.*s*%s", head, first, first + length - least(tail, shortest - head));
}

static TensorId key_of(const Editor *editor, const Group *group)
{
    return ports_endpoint(editor->state, choice_of(group), 0)->inner;
}

static bool is_opened(const Editor *editor, const PortList *ports, int group)
{
    TensorId key = key_of(editor, &ports->groups.items[group]);
    return map_get_bytes(&ports->opened, &key, sizeof key) == 1;
}

static void add_rows(Editor *editor, Pane *pane, int index)
{
    PortList *ports = pane->data;
    Group *group = &ports->groups.items[index];
    PortChoice members = choice_of(group);
    int count = members.places.count;
    bool together = count >= SMALLEST_GROUP;
    if (together) {
        group->label =
            arena_format(pane->arena, "%s ×%d", common_pattern(pane->arena, editor->state, members), count);
        ports->name_width = most(ports->name_width, text_width(pane->arena, group->label) + 2);
        pane_add(pane, (Row){{NO_ID, ports_endpoint(editor->state, members, 0)->tensor, group->is_output},
                             ROW_GROUP,
                             index});
    }
    for (int i = 0; i < count && (!together || is_opened(editor, ports, index)); i++) {
        Place place = {NO_ID, ports_endpoint(editor->state, members, i)->tensor, group->is_output};
        ports->name_width =
            most(ports->name_width, text_width(pane->arena, place_name(editor, place)) + 2 * together);
        pane_add(pane, (Row){place, together ? ROW_MEMBER : ROW_SINGLE, index});
    }
}

/* A preview has the document's inputs and outputs in the same order, and the groups hold still while it
 * lasts. */
static void build(Editor *editor, Pane *pane)
{
    PortList *ports = pane->data;
    *ports = (PortList){.opened = ports->opened};
    ports->opened.arena = pane->home;
    Endpoints inputs = document_state(editor->document)->interface.inputs;
    Endpoints outputs = document_state(editor->document)->interface.outputs;
    RESERVE(pane->arena, ports->groups, inputs.count + outputs.count);
    Map keys = {.arena = editor->scratch};
    for (int i = 0; i < inputs.count; i++)
        add_to_group(editor, pane, &keys, inputs.items[i].tensor, i, false);
    for (int i = 0; i < outputs.count; i++)
        add_to_group(editor, pane, &keys, outputs.items[i].tensor, i, true);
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
                 row->kind == ROW_MEMBER                ? "  "
                 : is_opened(editor, ports, row->index) ? "▾ "
                                                        : "▸ ");
        width -= 2;
    }
    bool is_edited = editor->dims && row == &pane->rows.items[pane->cursor];
    if (!is_edited || !dim_editor_draw_name(editor, line, width))
        present_name(line, INK_PLAIN,
                     row->kind == ROW_GROUP ? ports->groups.items[row->index].label
                                            : place_name(editor, row->place),
                     "", width);
    line_add(line, INK_PLAIN, "  ");
    if (is_edited) {
        dim_editor_draw(editor, line, row->place.tensor);
        return;
    }
    present_tensor(editor, line, row->place.tensor);
    present_was(editor, line, row->place.tensor);
}

static void set_opened(Editor *editor, Pane *pane, int group, bool opened)
{
    PortList *ports = pane->data;
    TensorId key = key_of(editor, &ports->groups.items[group]);
    map_put_bytes(&ports->opened, &key, sizeof key, opened);
    while (pane->cursor > 0 && pane_row(pane).kind == ROW_MEMBER)
        pane->cursor--;
    pane->stale = true;
    editor_refresh(editor);
}

static bool act(Editor *editor, Pane *pane, Action action)
{
    Row row = pane_row(pane);
    if (action == ACTION_OPEN && row.kind == ROW_GROUP)
        set_opened(editor, pane, row.index, !is_opened(editor, pane->data, row.index));
    else if ((action == ACTION_EXPAND || action == ACTION_COLLAPSE) && row.kind > ROW_SINGLE)
        set_opened(editor, pane, row.index, action == ACTION_EXPAND);
    else
        return false;
    return true;
}

const PaneKind PORTS_PANE = {"Inputs and outputs", IN_PORTS, build, draw, act, .data_size = sizeof(PortList)};

/* The members of the row's group that the row stands for. */
static PortChoice choice_at(const Editor *editor, const Pane *pane, int index)
{
    const Row *row = &pane->rows.items[index];
    PortChoice choice = choice_of(&((const PortList *)pane->data)->groups.items[row->index]);
    for (int i = 0; row->kind != ROW_GROUP && i < choice.places.count; i++)
        if (ports_endpoint(editor->state, choice, i)->tensor == row->place.tensor)
            return (PortChoice){choice.is_output, {1, &choice.places.items[i]}};
    return choice;
}

PortChoice ports_select(Editor *editor, Place place)
{
    Pane *pane = &editor->panes[PANE_PORTS];
    for (int step = 0; step < pane->rows.count; step++) {
        int index = (pane->cursor + step) % pane->rows.count;
        PortChoice choice = choice_at(editor, pane, index);
        for (int i = 0; choice.is_output == place.is_output && i < choice.places.count; i++) {
            if (place.tensor == NO_ID || ports_endpoint(editor->state, choice, i)->tensor == place.tensor) {
                pane_select(pane, index);
                return choice;
            }
        }
    }
    return (PortChoice){0};
}

static int count_matches(const char *pattern, Endpoints endpoints)
{
    int count = 0;
    for (int i = 0; i < endpoints.count; i++)
        count += fnmatch(pattern, endpoints.items[i].name, 0) == 0;
    return count;
}

Notes ports_names(Editor *editor, PortChoice choice, bool among_inputs)
{
    const State *state = document_state(editor->document);
    const char *pattern = common_pattern(editor->scratch, state, choice);
    int matched = count_matches(pattern, state->interface.inputs) +
                  (among_inputs ? 0 : count_matches(pattern, state->interface.outputs));
    bool fits = choice.places.count > 1 && matched == choice.places.count && !strpbrk(pattern, "?[\\") &&
                strchr(pattern, '*') == strrchr(pattern, '*');
    Notes names = {0};
    for (int i = 0; i < (fits ? 1 : choice.places.count); i++)
        PUSH(editor->scratch, names, fits ? pattern : ports_endpoint(state, choice, i)->name);
    return names;
}
