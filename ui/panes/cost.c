/* The costs, which the overview holds. */
#include "ui/panes/panes.h"

void cost_run(Editor *editor, const char *argument)
{
    if (*argument)
        guard_fail("example sizes are not read yet");
    editor_open(editor, &OVERVIEW_PAGE, NOWHERE);
}
