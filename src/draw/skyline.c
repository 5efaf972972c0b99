#include "draw/skyline.h"

#include <limits.h>

/* The root is node 1, the children of n are 2n and 2n + 1, and place p is node size + p. */
Skyline skyline_create(Arena *arena, int size, int height)
{
    Skyline skyline = {1};
    while (skyline.size < size)
        skyline.size *= 2;
    skyline.floors = NEW_ARRAY(arena, int, 2 * skyline.size);
    skyline.highest = NEW_ARRAY(arena, int, 2 * skyline.size);
    for (int i = 0; i < 2 * skyline.size; i++)
        skyline.floors[i] = skyline.highest[i] = height;
    return skyline;
}

static void raise_to(int *value, int height)
{
    *value = *value > height ? *value : height;
}

/* A range is covered by a few nodes, all of whose ancestors lie above one of its two ends. */
void skyline_raise(const Skyline *skyline, int first, int last, int height)
{
    for (int low = first + skyline->size, high = last + skyline->size + 1; low < high;
         low = (low + 1) / 2, high /= 2) {
        for (int side = 0; side < 2; side++) {
            if ((side ? high : low) % 2) {
                raise_to(&skyline->floors[side ? high - 1 : low], height);
                raise_to(&skyline->highest[side ? high - 1 : low], height);
            }
        }
    }
    for (int low = first + skyline->size, high = last + skyline->size; low; low /= 2, high /= 2) {
        raise_to(&skyline->highest[low], height);
        raise_to(&skyline->highest[high], height);
    }
}

int skyline_highest(const Skyline *skyline, int first, int last)
{
    int height = INT_MIN;
    for (int low = first + skyline->size, high = last + skyline->size + 1; low < high;
         low = (low + 1) / 2, high /= 2) {
        raise_to(&height, low % 2 ? skyline->highest[low] : INT_MIN);
        raise_to(&height, high % 2 ? skyline->highest[high - 1] : INT_MIN);
    }
    for (int low = first + skyline->size, high = last + skyline->size; low; low /= 2, high /= 2) {
        raise_to(&height, skyline->floors[low]);
        raise_to(&height, skyline->floors[high]);
    }
    return height;
}
