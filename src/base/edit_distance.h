/* How far a typed word is from a known one, for "did you mean". */
#ifndef ONNXED_BASE_EDIT_DISTANCE_H
#define ONNXED_BASE_EDIT_DISTANCE_H

enum { FAR_APART = 96 };

/* Letters added, dropped, replaced or swapped, in any case. Beyond 2 it may just give FAR_APART. */
int edit_distance(const char *a, const char *b);

#endif
