/* One level of a grid or a count, as an offset for each channel, plus a step for each channel and axis. */
#ifndef ONNXED_TABLE_LINE_H
#define ONNXED_TABLE_LINE_H

#include "table/ruler.h"

typedef struct {
    const Level *level;
    AxisSet used;
    Dense *offsets, *tolerance, *steps[MOST_LEVEL_AXES];
    const Expression *positions[MOST_LEVEL_AXES];
    bool round_steps, round_offsets;
} Line;

/* For each channel, how far rounding may have moved its values. */
Dense *line_tolerance(const Fitter *fitter, const Level *level);
/* Fills in a line that has its level, the axes in use and the tolerance. `before` is the last level's, or
 * NULL. */
bool line_measure(const Fitter *fitter, Line *line, const Line *before, Ruler ruler);
const Expression *line_formula(const Fitter *fitter, const Line *line, const Expression *offsets);

bool line_steps_along(const Line *line, int axis, int64_t channel);
/* The last axis along which the channel steps, or -1 if it is the same everywhere. */
int line_axis_of(const Line *line, int64_t channel);
/* Whether that many of the input's pixels make one cell of the axis. */
bool is_stride(const Fitter *fitter, LevelAxis axis, double number);

#endif
