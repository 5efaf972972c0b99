/* The signals that matter while the editor holds the terminal. */
#ifndef ONNXED_UI_TERM_SIGNALS_H
#define ONNXED_UI_TERM_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

enum { CAUGHT_SIGNALS = 10 };

typedef struct {
    struct sigaction before[CAUGHT_SIGNALS];
} Signals;

/* From now on a crash restores the terminal first, and the other signals only raise the flags below. */
void signals_catch(Signals *signals);
/* Asks the terminal to bracket what is pasted, or to stop. It is here because a crash must stop it too. */
bool signals_mark_pastes(bool on);
void signals_release(const Signals *signals);

/* The signal that asked the program to end, or 0. */
int signals_ending(void);
/* Each clears its flag. */
bool signals_take_resize(void);
bool signals_take_stop(void);

/* Waits for input or a flag. Returns whether there is input; a dropped line counts as SIGHUP. */
bool signals_wait(int descriptor, int milliseconds);
/* Stops the process group, as Ctrl-Z does. */
void signals_stop(void);

#endif
