#include "draw/diagram.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "analyze/initials.h"
#include "base/escape.h"

/* A box with more results than this has no room for their shapes. */
enum { WIDEST_TEXT = 30, WIDEST_LABEL = 40, MOST_LABELS = 3 };

/* Outside a UTF-8 locale the widths are not known. */
int character_width(int32_t code)
{
    int width = code < 0x80 ? 1 : wcwidth(code);
    return width < 0 ? 1 : width;
}

int text_columns(const char *text)
{
    int columns = 0;
    while (*text)
        columns += character_width(utf8_next(&text));
    return columns;
}

/* The end of a name says more than its start. */
static const char *fitted(Arena *arena, const char *raw, int width, bool keeps_end)
{
    Text safe = {.arena = arena};
    escape_for_terminal(&safe, raw);
    const char *text = text_string(&safe), *at = text;
    int columns = text_columns(text);
    if (columns <= width)
        return text;
    for (int passed = 0; keeps_end ? columns - passed >= width : passed < width - 2;)
        passed += character_width(utf8_next(&at));
    return keeps_end ? arena_format(arena, "…%s", at) : arena_format(arena, "%.*s…", (int)(at - text), text);
}

/* The name of a module that is little more than this one layer: "q_proj". */
static const char *layer_name(const Listing *listing, const int *module_sizes, NodeId node)
{
    enum { MOST_NODES = 3 };
    const View *view = listing->request.analysis->view;
    int module = module_sizes && layer_weight(view, node) != NO_ID
                     ? module_of(listing->request.modules, view, node)
                     : ROOT_MODULE;
    const Module *around =
        module && module_sizes[module] <= MOST_NODES ? &listing->request.modules->all.items[module] : NULL;
    return around && !around->is_found && strspn(around->name, "0123456789") < strlen(around->name)
               ? around->name
               : "";
}

static Caption caption_of(Arena *arena, Arena *scratch, const Listing *listing, const int *module_sizes,
                          int index)
{
    const ListingRequest *request = &listing->request;
    Entry entry = listing->entries.items[index];
    Caption caption = {index};
    if (entry.module && request->modules) {
        const Module *module = &request->modules->all.items[entry.module];
        caption.kind = BOX_FOLD;
        caption.severity_level = listing->folds[entry.module].severity_level;
        caption.title = module_title(scratch, request->modules, entry.module, false);
        caption.detail = strcmp(module->name, listing->folds[entry.module].summary)
                             ? listing->folds[entry.module].summary
                             : "";
    } else if (entry.place.node != NO_ID) {
        Site site = site_at(request->analysis, request->frame, entry.place.node);
        const char *name = layer_name(listing, module_sizes, entry.place.node);
        caption.family = operator_family(&site);
        caption.severity_level = request->severity_levels ? request->severity_levels[entry.place.node] : 0;
        caption.title = *name && strlen(name) + strlen(site.node->op_type) < WIDEST_TEXT
                            ? arena_format(scratch, "%s %s", site.node->op_type, name)
                            : site.node->op_type;
        caption.detail = node_brief(scratch, &site);
    } else {
        const Fact *fact = analysis_fact(request->analysis, request->frame, entry.place.tensor);
        const char *type = element_short_name(fact->element);
        caption.kind = BOX_PORT;
        caption.title = view_tensor(request->analysis->view, entry.place.tensor)->name;
        caption.title =
            entry.alike ? arena_format(scratch, "%s ×%d", caption.title, entry.alike + 1) : caption.title;
        caption.detail =
            arena_format(scratch, "%s %s", entry.place.is_output ? "output" : "input", type ? type : "");
    }
    caption.title = fitted(scratch, caption.title, WIDEST_TEXT, caption.kind != BOX_NODE);
    caption.title = arena_format(arena, "%s%s",
                                 !caption.severity_level                        ? ""
                                 : caption.severity_level - 1 == SEVERITY_ERROR ? "✗ "
                                                                                : "! ",
                                 caption.title);
    caption.detail = fitted(arena, caption.detail, WIDEST_TEXT, false);
    return caption;
}

static const char *label_text(Arena *scratch, const Listing *listing, TensorId tensor, Initials *initials)
{
    const Analysis *analysis = listing->request.analysis;
    const Fact *fact = analysis_fact(analysis, listing->request.frame, tensor);
    const char *quantized = element_short_name(listing_quantization(listing, analysis, tensor));
    Text text = analysis_text(analysis, scratch);
    if (fact->kind == TYPE_TENSOR)
        initials_print_shape(&text, initials, fact->shape);
    else
        fact_print(&text, fact);
    if (quantized)
        text_format(&text, " as %s", quantized);
    return text_string(&text);
}

/* If one label would be cut, all have initials for the names of dims. */
static void write_labels(Arena *arena, Arena *scratch, Diagram *diagram, const Listing *listing)
{
    Label *labels = diagram->labels;
    bool is_cut = false;
    for (int i = 0; i < diagram->layout.net_count; i++) {
        labels[i].text = label_text(scratch, listing, labels[i].tensor, NULL);
        is_cut |= text_columns(labels[i].text) > WIDEST_LABEL;
    }
    Initials *initials = is_cut && !diagram->compact ? initials_of(arena, listing->request.analysis) : NULL;
    diagram->legend = initials ? initials_legend(initials) : NULL;
    for (int i = 0; i < diagram->layout.net_count; i++)
        labels[i].text = fitted(
            arena, initials ? label_text(scratch, listing, labels[i].tensor, initials) : labels[i].text,
            WIDEST_LABEL, false);
}

typedef struct {
    int source, target;
    TensorId tensor;
} Edge;

static int compare_edges(const void *first, const void *second)
{
    const Edge *a = first, *b = second;
    return a->source != b->source   ? a->source - b->source
           : a->tensor != b->tensor ? a->tensor - b->tensor
                                    : a->target - b->target;
}

static void add_nets(Arena *arena, Arena *scratch, Diagram *diagram, const Listing *listing)
{
    Layout *layout = &diagram->layout;
    VECTOR(Edge) edges = {0};
    for (int box = 0; box < layout->box_count; box++) {
        int entry = diagram->captions[box].entry;
        for (int i = listing->first_link[entry]; i < listing->first_link[entry + 1]; i++)
            if (diagram->boxes[listing->links[i].source] >= 0)
                PUSH(scratch, edges,
                     (Edge){diagram->boxes[listing->links[i].source], box, listing->links[i].tensor});
    }
    if (!edges.count)
        return;
    qsort(edges.items, edges.count, sizeof(Edge), compare_edges);
    int *targets = NEW_ARRAY(arena, int, edges.count), *results = NEW_ARRAY(scratch, int, layout->box_count);
    layout->nets = NEW_ARRAY(arena, Net, edges.count);
    diagram->labels = NEW_ARRAY(arena, Label, edges.count);
    for (int i = 0; i < edges.count; i++) {
        Edge edge = edges.items[i];
        if (!i || edge.source != edges.items[i - 1].source || edge.tensor != edges.items[i - 1].tensor) {
            diagram->labels[layout->net_count] = (Label){edge.tensor};
            layout->nets[layout->net_count++] = (Net){edge.source, .targets = targets + i};
            results[edge.source]++;
        }
        targets[i] = edge.target;
        layout->nets[layout->net_count - 1].target_count++;
    }
    write_labels(arena, scratch, diagram, listing);
    for (int i = 0; i < layout->net_count && !diagram->compact; i++)
        if (results[layout->nets[i].source] <= MOST_LABELS)
            layout->nets[i].label_width = text_columns(diagram->labels[i].text);
}

const Diagram *diagram_make(Arena *arena, const Listing *listing, const bool *shown, bool compact)
{
    Arena *scratch = arena_child(arena);
    int count = listing->entries.count;
    Diagram *diagram = NEW(arena, Diagram);
    *diagram = (Diagram){compact,
                         {.boxes = NEW_ARRAY(arena, Box, count)},
                         NEW_ARRAY(arena, Caption, count),
                         .boxes = NEW_ARRAY(arena, int, count)};
    const Modules *modules = listing->request.modules;
    const int *module_sizes =
        modules ? listing_module_sizes(scratch, listing, listing->request.analysis->view, modules) : NULL;
    for (int entry = 0; entry < count; entry++) {
        int box = diagram->boxes[entry] = !shown || shown[entry] ? diagram->layout.box_count++ : -1;
        if (box < 0)
            continue;
        Caption *caption = &diagram->captions[box];
        *caption = caption_of(arena, scratch, listing, module_sizes, entry);
        int title = text_columns(caption->title), detail = compact ? 0 : text_columns(caption->detail);
        diagram->layout.boxes[box] =
            (Box){(title > detail ? title : detail) + (compact ? 2 : 4), compact  ? 1
                                                                         : detail ? 4
                                                                                  : 3};
    }
    add_nets(arena, scratch, diagram, listing);
    arena_destroy(scratch);
    layout_make(arena, &diagram->layout);
    return diagram;
}
