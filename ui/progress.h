/* Long work without threads: it reports often, and each report looks at the keyboard. */
#ifndef ONNXED_UI_PROGRESS_H
#define ONNXED_UI_PROGRESS_H

#include "ui/editor.h"

/* For work that the user waits for. After a moment the status line shows `what` with a bar, and Esc stops it.
 */
const Progress *progress_shown(Editor *editor, const char *what);
/* For work that gives way to any key. */
const Progress *progress_yielding(Editor *editor);

#endif
