/* Every action, with its keys and what help says of it. */
#include "ui/keymap.h"

#include <string.h>
#include <strings.h>

enum {
    PANES = IN_PORTS | IN_GRAPH | IN_DRAWING | IN_DETAIL | IN_FINDINGS,
    PAGES = IN_TEXT | IN_PLACES | IN_REPAIRS | IN_REVIEW | IN_RECIPE | IN_NAMES | IN_WEIGHT | IN_COST,
    BROWSING = PANES | PAGES,
    LISTS = BROWSING | IN_CHOOSER,
    TYPING = IN_DIMS | IN_LINE,
    ANYWHERE = LISTS | TYPING | IN_QUESTION,
};

/* clang-format off */
static const ActionInfo ACTIONS[ACTION_COUNT] = {
    [ACTION_HELP] = {"help", "? F1", BROWSING, "Show the keys and commands", "help", BROWSING,
        .command = "help", .section = "General"},
    [ACTION_COMMAND] = {"command", ":", BROWSING, "Type a command"},
    [ACTION_CLOSE] = {"close", "Esc Ctrl-C", LISTS, "Close the page, end the filter, or stop long work",
        "close", PAGES | IN_CHOOSER},
    [ACTION_QUIT] = {"quit", "q", LISTS, "Close the page; with none open, quit", "quit", PANES},
    [ACTION_SUSPEND] = {"suspend", "Ctrl-Z", ANYWHERE, "Suspend to the shell"},
    [ACTION_REPAINT] = {"repaint", "Ctrl-L", ANYWHERE, "Draw the screen again"},

    [ACTION_UP] = {"up", "Up k", LISTS, "Up one row", .section = "Moving"},
    [ACTION_DOWN] = {"down", "Down j", LISTS, "Down one row"},
    [ACTION_PAGE_UP] = {"page-up", "PgUp Ctrl-B Ctrl-U", LISTS, "Up one page"},
    [ACTION_PAGE_DOWN] = {"page-down", "PgDn Ctrl-F Ctrl-D", LISTS, "Down one page"},
    [ACTION_FIRST] = {"first", "Home g", LISTS, "To the first row"},
    [ACTION_LAST] = {"last", "End G", LISTS, "To the last row"},
    [ACTION_NEXT_PANE] = {"next-pane", "Tab", PANES, "To the next pane", "pane", PANES},
    [ACTION_PREVIOUS_PANE] = {"previous-pane", "Shift-Tab", PANES, "To the pane before"},
    [ACTION_PRODUCER] = {"producer", "Left h H", PANES, "Follow an edge to its producer"},
    [ACTION_CONSUMER] = {"consumer", "Right l L", PANES, "Follow an edge to its consumer", "follow", IN_GRAPH},
    [ACTION_OPEN] = {"open", "Enter", BROWSING, "Open a fold, subgraph or weight; from a list, go there",
        "open", (PANES & ~IN_GRAPH) | IN_PLACES | IN_COST},
    [ACTION_LEAVE] = {"leave", "Backspace <", PANES, "Leave the subgraph or function", "out", PANES,
        WHEN_NESTED},
    [ACTION_BACK] = {"back", "[ Ctrl-O", PANES, "Back to before the last jump"},
    [ACTION_FORWARD] = {"forward", "]", PANES, "Forward again"},
    [ACTION_NEXT_FINDING] = {"next-finding", "!", PANES, "To the next finding"},
    [ACTION_NEXT_UNKNOWN] = {"next-unknown", "U", PANES, "To the next unknown shape"},

    [ACTION_EDIT] = {"edit", "e", BROWSING,
        "Edit the selected input or output: name, type, dims, layout", "edit",
        IN_PORTS | IN_GRAPH, .section = "Editing"},
    [ACTION_BATCH] = {"batch", "b", BROWSING, "Set the batch size of all inputs", "batch", IN_PORTS,
        .command = "batch "},
    [ACTION_DECLARE] = {"declare", "D", BROWSING, "Assert the type and shape of the selected tensor"},
    [ACTION_OUTPUT] = {"output", "O", BROWSING, "Make the selected tensor an output; on an output, drop it",
        "output", IN_GRAPH},
    [ACTION_BIND] = {"bind", "B", BROWSING, "Make the selected input a constant"},
    [ACTION_CUT] = {"cut", "C", BROWSING, "Cut the graph at the marks; with none, end it at the selected tensor",
        "cut", PANES, WHEN_MARKED, "cut"},
    [ACTION_REMEDY] = {"remedy", "a", IN_FINDINGS, "Make the edit that the finding proposes", "apply",
        IN_FINDINGS, WHEN_REMEDY},
    [ACTION_REPAIRS] = {"repairs", "r", BROWSING, "List the repairs, before and after", "repair",
        PANES | IN_REVIEW, WHEN_REPAIRABLE, "repairs"},
    [ACTION_REPAIR_ALL] = {"repair-all", "R", BROWSING, "Apply every repair that needs no answer",
        "apply all", IN_REPAIRS, WHEN_CERTAIN, "repair"},
    [ACTION_APPLY] = {"apply", "Enter", IN_REPAIRS, "Among the repairs: apply or answer the selected one",
        "apply or answer", IN_REPAIRS, WHEN_REPAIRABLE},
    [ACTION_KEEP] = {"keep", "K", IN_REPAIRS | IN_CHOOSER,
        "Answer the selected question: keep the node as it is", "keep as it is", IN_REPAIRS | IN_CHOOSER,
        WHEN_ASKED},
    [ACTION_RENAME] = {"rename", "Enter e", IN_NAMES, "Among the named dims: rename or fix one everywhere",
        "rename or fix", IN_NAMES},
    [ACTION_UNDO] = {"undo", "u", BROWSING, "Undo", "undo", PANES | IN_REPAIRS | IN_NAMES | IN_RECIPE,
        WHEN_EDITED, "undo"},
    [ACTION_REDO] = {"redo", "Ctrl-R", BROWSING, "Redo", .command = "redo"},
    [ACTION_REVIEW] = {"review", "w", BROWSING, "Review what saving will change, and save", "save",
        PANES | IN_REPAIRS | IN_NAMES, WHEN_EDITED, "review"},
    [ACTION_SAVE] = {"save", "w", IN_REVIEW, "In the review: save", "save", IN_REVIEW, .command = "w"},
    [ACTION_SAVE_AS] = {"save-as", "W", BROWSING, "Save under another name", "save as", IN_REVIEW},
    [ACTION_SAVE_RECIPE] = {"save-recipe", "w", IN_RECIPE, "In the recipe: write it to a file", "write",
        IN_RECIPE},

    [ACTION_SEARCH] = {"search", "/", BROWSING, "Search as you type, or paste a runtime's error message", "search",
        IN_GRAPH | IN_TEXT | IN_PLACES, .section = "Finding things"},
    [ACTION_NEXT_MATCH] = {"next-match", "n", BROWSING, "To the next match"},
    [ACTION_PREVIOUS_MATCH] = {"previous-match", "N", BROWSING, "To the match before"},
    [ACTION_FILTER] = {"filter", "f &", BROWSING, "Show only the rows that match", "filter", IN_PLACES},
    [ACTION_FOLD_ALL] = {"fold-all", "z", PANES, "Fold the graph into its modules, or unfold it all", "fold",
        IN_GRAPH | IN_DRAWING},
    [ACTION_COLLAPSE] = {"collapse", "-", PANES, "Fold the module or group around the cursor", "fold up", IN_DRAWING},
    [ACTION_EXPAND] = {"expand", "+ =", PANES, "Unfold the selected module or group"},
    [ACTION_HIDE] = {"hide", ".", PANES, "Hide or show constants, size arithmetic and quantisers", "hide", IN_GRAPH},

    [ACTION_WHY] = {"why", "x", BROWSING, "Explain where the selected sizes come from", "why",
        IN_GRAPH | IN_DETAIL | IN_FINDINGS, .command = "why", .section = "Looking closer"},
    [ACTION_SOLVE] = {"solve", "s", BROWSING, "What the graph requires of its inputs", "solve", IN_PORTS,
        .command = "solve"},
    [ACTION_DRAWING] = {"neighbours", "v", BROWSING, "Draw the graph as boxes and edges, or list it again", "draw/list",
        IN_GRAPH | IN_DRAWING, .command = "neighbours"},
    [ACTION_CHANGES] = {"changes", "c", BROWSING, "The shapes that the edits changed, old beside new",
        "all shapes", IN_REVIEW, .command = "changes"},
    [ACTION_TENSORS] = {"tensors", "t", BROWSING, "Every tensor's type and shape", .command = "tensors"},
    [ACTION_NAMES] = {"names", "d", BROWSING, "The named dims, and the inputs that use them", "named dims",
        IN_PORTS, .command = "dims"},
    [ACTION_WEIGHTS] = {"weights", "p", BROWSING, "The weights, largest first", .command = "weights"},
    [ACTION_OVERVIEW] = {"overview", "o", BROWSING, "The model at a glance: inputs, outputs, total cost and metadata",
        "overview", IN_GRAPH, .command = "info"},
    [ACTION_COST] = {"cost", "$", BROWSING, "Parameters, multiply-adds and memory by module, operator and node",
        .command = "cost"},
    [ACTION_EXPORT] = {"export", "E", BROWSING, "Write the selected weight as .npy", "export .npy",
        IN_WEIGHT},
    [ACTION_COPY] = {"copy", "y", BROWSING, "Ask the terminal to copy the selected name", "copy",
        IN_DETAIL | IN_WEIGHT},
    [ACTION_MARK] = {"mark", "m", BROWSING,
        "Mark the tensor as an end of the part to cut or extract; again, as a start"},
    [ACTION_EXTRACT] = {"extract", "M", BROWSING, "Save the part between the marks as a model"},
    [ACTION_RUN] = {"run", "X F5", BROWSING, "Run the model in ONNX Runtime and compare the shapes", "run",
        IN_REVIEW, .command = "run"},

    [ACTION_TO_PRODUCER] = {"to-producer", "Up k", IN_DRAWING, "Up along an edge; H offers all of them",
        .section = "In the drawing"},
    [ACTION_TO_CONSUMER] = {"to-consumer", "Down j", IN_DRAWING, "Down along an edge; L offers all of them", "follow",
        IN_DRAWING},
    [ACTION_BOX_LEFT] = {"box-left", "Left h", IN_DRAWING, "To the box on the left"},
    [ACTION_BOX_RIGHT] = {"box-right", "Right l", IN_DRAWING, "To the box on the right"},
    [ACTION_ZOOM] = {"zoom", "Z", IN_DRAWING, "Small boxes without shapes, or large ones again", "zoom", IN_DRAWING},

    [ACTION_EARLIER_VALUES] = {"earlier-values", "Left h", IN_WEIGHT, "The values before those shown",
        .section = "In a weight"},
    [ACTION_LATER_VALUES] = {"later-values", "Right l", IN_WEIGHT, "The values after those shown",
        "more values", IN_WEIGHT},
    [ACTION_VALUE_AT] = {"value-at", "@", IN_WEIGHT, "The values from an index on", "index", IN_WEIGHT,
        .command = "at "},

    [ACTION_COST_TABLE] = {"cost-table", "Tab", IN_COST, "By module, by operator or by node, in turn", "table",
        IN_COST, .section = "Among the costs"},
    [ACTION_COST_SORT] = {"cost-sort", "s", IN_COST, "Sort by the next column, or as in the graph", "sort", IN_COST},
    [ACTION_COST_SIZES] = {"cost-sizes", "e", IN_COST, "Change the example sizes of the named dims", "sizes",
        IN_COST},
    [ACTION_COST_DEEPER] = {"cost-deeper", "+ = Right l", IN_COST, "Show one more level of modules", "deeper",
        IN_COST},
    [ACTION_COST_SHALLOWER] = {"cost-shallower", "- Left h", IN_COST, "Show one level less"},

    [ACTION_CHOOSE] = {"choose", "Enter Right Left l h", IN_CHOOSER, "Take the selected one", "choose",
        IN_CHOOSER, .section = "In a chooser"},

    [ACTION_ACCEPT] = {"accept", "Enter", TYPING, "Accept", "accept", IN_DIMS, .section = "While typing"},
    [ACTION_CANCEL] = {"cancel", "Esc Ctrl-C", TYPING, "Cancel", "cancel", IN_DIMS},
    [ACTION_ERASE] = {"erase", "Backspace", TYPING, "Erase a character"},
    [ACTION_ERASE_WORD] = {"erase-word", "Ctrl-W", TYPING, "Erase a word"},
    [ACTION_ERASE_ALL] = {"erase-all", "Ctrl-U", TYPING, "Erase the field, or the line up to the cursor"},

    [ACTION_PREVIOUS_AXIS] = {"previous-axis", "Left Shift-Tab", IN_DIMS, "To the field before",
        .section = "In the dim editor"},
    [ACTION_NEXT_AXIS] = {"next-axis", "Right Tab", IN_DIMS, "To the next field: name, type, each axis, layout",
        "field", IN_DIMS},
    [ACTION_COMMA] = {"comma", ",", IN_DIMS, "To the next axis, which is added after the last"},
    [ACTION_KIND] = {"kind", "Ctrl-T", IN_DIMS, "Make the dim fixed, named or unknown, in turn", "kind",
        IN_DIMS, WHEN_ON_AXIS},
    [ACTION_ADD_AXIS] = {"add-axis", "Ctrl-A", IN_DIMS, "Add an axis after this one", "add", IN_DIMS,
        WHEN_ON_AXIS},
    [ACTION_INSERT_AXIS] = {"insert-axis", "Ctrl-O Insert", IN_DIMS, "Add an axis before this one"},
    [ACTION_REMOVE_AXIS] = {"remove-axis", "Del Ctrl-D", IN_DIMS, "Remove this axis", "remove", IN_DIMS,
        WHEN_ON_AXIS},
    [ACTION_LARGER] = {"larger", "Up", IN_DIMS, "The next larger size that the graph allows, or another type"},
    [ACTION_SMALLER] = {"smaller", "Down", IN_DIMS, "The next smaller size that the graph allows, or another type"},
    [ACTION_DEDUCE] = {"deduce", "=", IN_DIMS, "Take the rank and sizes that the graph forces",
        "take deduced", IN_DIMS, WHEN_DEDUCED},

    [ACTION_COMPLETE] = {"complete", "Tab", IN_LINE, "Complete a command, input, dim, tensor, answer or file",
        .section = "On the command line"},
    [ACTION_OLDER] = {"older", "Up Ctrl-P", IN_LINE, "An older line from the history"},
    [ACTION_NEWER] = {"newer", "Down Ctrl-N", IN_LINE, "A newer line from the history"},
    [ACTION_LEFT] = {"left", "Left Ctrl-B", IN_LINE, "Left one character"},
    [ACTION_RIGHT] = {"right", "Right Ctrl-F", IN_LINE, "Right one character"},
    [ACTION_HOME] = {"home", "Home Ctrl-A", IN_LINE, "To the start of the line"},
    [ACTION_END] = {"end", "End Ctrl-E", IN_LINE, "To the end of the line"},
    [ACTION_DELETE] = {"delete", "Del Ctrl-D", IN_LINE, "Erase the character under the cursor"},

    [ACTION_YES] = {"yes", "y Y", IN_QUESTION, "Yes", "yes", IN_QUESTION, .section = "At a question"},
    [ACTION_NO] = {"no", "n N", IN_QUESTION, "No", "no", IN_QUESTION},
    [ACTION_DISMISS] = {"dismiss", "Esc Ctrl-C", IN_QUESTION, "Leave everything as it is", "not now",
        IN_QUESTION},
};
/* clang-format on */

const ActionInfo *action_info(Action action)
{
    return &ACTIONS[action];
}

Action action_from_name(const char *name)
{
    for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++)
        if (strcasecmp(ACTIONS[action].name, name) == 0)
            return action;
    return ACTION_NONE;
}

void keymap_reset(Keymap *keymap)
{
    *keymap = (Keymap){0};
    for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        const char *at = ACTIONS[action].keys;
        for (int i = 0; *at && i < KEYS_PER_ACTION; i++) {
            char name[sizeof "Shift-Tab"] = {0};
            size_t length = strcspn(at, " ");
            memcpy(name, at, length < sizeof name ? length : 0);
            keymap->keys[action][i] = key_from_name(name);
            at += length + (at[length] == ' ');
        }
    }
}

static int breadth(Action action)
{
    return __builtin_popcount(ACTIONS[action].contexts);
}

static void unbind(Key *keys, Key key)
{
    Key *kept = keys;
    for (; *keys; keys++)
        if (*keys != key)
            *kept++ = *keys;
    *kept = PRESS_NONE;
}

void keymap_bind(Keymap *keymap, Action action, const Key *keys, int count)
{
    for (Action other = ACTION_NONE + 1; other < ACTION_COUNT; other++)
        if (ACTIONS[other].contexts & ACTIONS[action].contexts && breadth(other) <= breadth(action))
            for (int i = 0; i < count; i++)
                unbind(keymap->keys[other], keys[i]);
    for (int i = 0; i <= KEYS_PER_ACTION; i++)
        keymap->keys[action][i] = i < count && i < KEYS_PER_ACTION ? keys[i] : PRESS_NONE;
}

Action keymap_find(const Keymap *keymap, Context context, Key key)
{
    Action found = ACTION_NONE;
    for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++)
        for (const Key *at = keymap->keys[action]; *at && ACTIONS[action].contexts & context; at++)
            if (*at == key && (!found || breadth(action) < breadth(found)))
                found = action;
    return found;
}

static bool has_key(const Keymap *keymap, Context context, Action action)
{
    for (const Key *key = keymap->keys[action]; *key; key++)
        if (keymap_find(keymap, context, *key) == action)
            return true;
    return false;
}

/* The action that lacks a key for the user to get from there towards the end, or ACTION_NONE. */
static Action lacking_in(const Keymap *keymap, Context context)
{
    bool types_quit = has_key(keymap, context, ACTION_COMMAND) && has_key(keymap, IN_LINE, ACTION_ACCEPT) &&
                      !keymap_find(keymap, IN_LINE, 'q') && !keymap_find(keymap, IN_LINE, '!');
    if (context & TYPING)
        return has_key(keymap, context, ACTION_CANCEL) || has_key(keymap, context, ACTION_ACCEPT)
                   ? ACTION_NONE
                   : ACTION_CANCEL;
    if (context == IN_QUESTION)
        return has_key(keymap, context, ACTION_YES) || has_key(keymap, context, ACTION_NO) ||
                       has_key(keymap, context, ACTION_DISMISS)
                   ? ACTION_NONE
                   : ACTION_YES;
    if (types_quit || (!(context & PANES) && has_key(keymap, context, ACTION_CLOSE)))
        return ACTION_NONE;
    if (!has_key(keymap, context, ACTION_QUIT))
        return ACTION_QUIT;
    /* With unsaved edits, quitting asks first. */
    return has_key(keymap, IN_QUESTION, ACTION_YES) ? ACTION_NONE : ACTION_YES;
}

Action keymap_lacks_to_quit(const Keymap *keymap)
{
    Action lacking = ACTION_NONE;
    for (unsigned context = 1; !lacking && context & ANYWHERE; context <<= 1)
        lacking = lacking_in(keymap, context);
    return lacking;
}

const char *keymap_names(Arena *arena, const Keymap *keymap, Action action, int limit)
{
    Text text = {.arena = arena};
    for (int i = 0; i < limit && keymap->keys[action][i]; i++) {
        text_append(&text, i ? " " : "");
        key_print(&text, keymap->keys[action][i]);
    }
    return text_string(&text);
}
