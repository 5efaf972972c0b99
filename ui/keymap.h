/* The one table of actions and keys. It feeds dispatch, help, the footer, config.yaml and the manual. */
#ifndef ONNXED_UI_KEYMAP_H
#define ONNXED_UI_KEYMAP_H

#include "ui/term/key.h"

/* Who takes the keys. */
typedef enum {
    IN_PORTS = 1 << 0,
    IN_GRAPH = 1 << 1,
    IN_DETAIL = 1 << 2,
    IN_FINDINGS = 1 << 3,
    IN_TEXT = 1 << 4,   /* A page to read. */
    IN_PLACES = 1 << 5, /* A page whose rows lead into the graph. */
    IN_REPAIRS = 1 << 6,
    IN_REVIEW = 1 << 7,
    IN_RECIPE = 1 << 8,
    IN_NAMES = 1 << 9,
    IN_WEIGHT = 1 << 10,
    IN_DRAWING = 1 << 11,
    IN_COST = 1 << 12,
    IN_CHOOSER = 1 << 13,
    IN_DIMS = 1 << 14,
    IN_LINE = 1 << 15,
    IN_QUESTION = 1 << 16,
} Context;

/* The graph pane is a list or a drawing. */
enum { IN_LIST_OR_DRAWING = IN_GRAPH | IN_DRAWING };

/* When the footer shows an action. */
typedef enum {
    WHEN_ALWAYS,
    WHEN_EDITED,
    WHEN_REPAIRABLE,
    WHEN_NESTED,
    WHEN_DEDUCED,
    WHEN_REMEDY,
    WHEN_ASKED,
    WHEN_CERTAIN,
    WHEN_MARKED,
    WHEN_ON_AXIS
} Occasion;

/* In the order of help and the manual. */
typedef enum {
    ACTION_NONE,
    ACTION_HELP,
    ACTION_COMMAND,
    ACTION_CLOSE,
    ACTION_QUIT,
    ACTION_SUSPEND,
    ACTION_REPAINT,
    ACTION_UP,
    ACTION_DOWN,
    ACTION_PAGE_UP,
    ACTION_PAGE_DOWN,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_NEXT_PANE,
    ACTION_PREVIOUS_PANE,
    ACTION_PRODUCER,
    ACTION_CONSUMER,
    ACTION_OPEN,
    ACTION_LEAVE,
    ACTION_BACK,
    ACTION_FORWARD,
    ACTION_NEXT_FINDING,
    ACTION_NEXT_UNKNOWN,
    ACTION_EDIT,
    ACTION_BATCH,
    ACTION_DECLARE,
    ACTION_OUTPUT,
    ACTION_BIND,
    ACTION_CUT,
    ACTION_REMEDY,
    ACTION_REPAIRS,
    ACTION_REPAIR_ALL,
    ACTION_APPLY,
    ACTION_KEEP,
    ACTION_RENAME,
    ACTION_UNDO,
    ACTION_REDO,
    ACTION_REVIEW,
    ACTION_SAVE,
    ACTION_SAVE_AS,
    ACTION_SAVE_RECIPE,
    ACTION_SEARCH,
    ACTION_NEXT_MATCH,
    ACTION_PREVIOUS_MATCH,
    ACTION_FILTER,
    ACTION_FOLD_ALL,
    ACTION_COLLAPSE,
    ACTION_EXPAND,
    ACTION_HIDE,
    ACTION_WHY,
    ACTION_SOLVE,
    ACTION_DRAWING,
    ACTION_CHANGES,
    ACTION_TENSORS,
    ACTION_NAMES,
    ACTION_WEIGHTS,
    ACTION_OVERVIEW,
    ACTION_COST,
    ACTION_EXPORT,
    ACTION_COPY,
    ACTION_MARK,
    ACTION_EXTRACT,
    ACTION_RUN,
    ACTION_TO_PRODUCER,
    ACTION_TO_CONSUMER,
    ACTION_BOX_LEFT,
    ACTION_BOX_RIGHT,
    ACTION_ZOOM,
    ACTION_EARLIER_VALUES,
    ACTION_LATER_VALUES,
    ACTION_VALUE_AT,
    ACTION_COST_TABLE,
    ACTION_COST_SORT,
    ACTION_COST_SIZES,
    ACTION_COST_DEEPER,
    ACTION_COST_SHALLOWER,

    ACTION_CHOOSE,
    ACTION_ACCEPT,
    ACTION_CANCEL,
    ACTION_ERASE,
    ACTION_ERASE_WORD,
    ACTION_ERASE_ALL,
    ACTION_PREVIOUS_AXIS,
    ACTION_NEXT_AXIS,
    ACTION_COMMA,
    ACTION_KIND,
    ACTION_ADD_AXIS,
    ACTION_INSERT_AXIS,
    ACTION_REMOVE_AXIS,
    ACTION_LARGER,
    ACTION_SMALLER,
    ACTION_DEDUCE,
    ACTION_COMPLETE,
    ACTION_OLDER,
    ACTION_NEWER,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_HOME,
    ACTION_END,
    ACTION_DELETE,
    ACTION_YES,
    ACTION_NO,
    ACTION_DISMISS,
    ACTION_COUNT
} Action;

typedef struct {
    const char *name; /* In config.yaml. */
    const char *keys; /* The built-in ones, with spaces between. */
    unsigned contexts;
    const char *help;
    const char *hint; /* Its word in the footer, in the contexts `hinted`. */
    unsigned hinted;
    Occasion occasion;
    const char *command; /* The : command that it runs or, if that ends in a space, starts to type. */
    const char *section; /* The heading that starts with this action. */
} ActionInfo;

enum { KEYS_PER_ACTION = 6 };

typedef struct {
    Key keys[ACTION_COUNT][KEYS_PER_ACTION + 1]; /* Each list ends with PRESS_NONE. */
} Keymap;

const ActionInfo *action_info(Action action);
/* ACTION_NONE if there is none. */
Action action_from_name(const char *name);

void keymap_reset(Keymap *keymap);
/* Gives the action just these keys, and takes them from the actions that would shadow it. */
void keymap_bind(Keymap *keymap, Action action, const Key *keys, int count);
/* Of the actions that have the key there, the one that works in the fewest contexts. */
Action keymap_find(const Keymap *keymap, Context context, Key key);
/* An action that needs a key for the editor to be left from every context; ACTION_NONE if it can be. */
Action keymap_lacks_to_quit(const Keymap *keymap);
/* The action's first `limit` keys, with spaces between. */
const char *keymap_names(Arena *arena, const Keymap *keymap, Action action, int limit);

#endif
