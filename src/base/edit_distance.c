#include "base/edit_distance.h"

#include <string.h>
#include <strings.h>

static int least(int a, int b)
{
    return a < b ? a : b;
}

int edit_distance(const char *a, const char *b)
{
    int table[FAR_APART][FAR_APART];
    size_t rows = strlen(a), columns = strlen(b);

    if (rows >= FAR_APART || columns >= FAR_APART || rows > columns + 2 || columns > rows + 2)
        return FAR_APART;
    for (size_t i = 0; i <= rows; i++)
        for (size_t k = 0; k <= columns; k++) {
            int distance = i + k;
            if (i && k)
                distance = least(least(table[i - 1][k], table[i][k - 1]) + 1,
                                 table[i - 1][k - 1] + (strncasecmp(a + i - 1, b + k - 1, 1) != 0));
            if (i > 1 && k > 1 && !strncasecmp(a + i - 1, b + k - 2, 1) &&
                !strncasecmp(a + i - 2, b + k - 1, 1))
                distance = least(distance, table[i - 2][k - 2] + 1);
            table[i][k] = distance;
        }
    return table[rows][columns];
}
