/*
 * Reading versions 1.0 to 3.0 of NumPy's format: the magic string, the version, the header's length (two
 * bytes in 1.0, later four), the header, and the elements. The header is a Python literal:
 *
 *     {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
 */
#include "file/npy.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "file/transpose.h"

typedef struct {
    Arena *arena;
    const char *path;
    FILE *file;
    const char *next; /* In the header. */
    bool big_endian, fortran_order;
    Data data;
} Reader;

/* Returns how many bytes there were. */
static size_t read_bytes(const Reader *reader, void *bytes, size_t length)
{
    size_t got = fread(bytes, 1, length, reader->file);

    if (ferror(reader->file))
        guard_fail("cannot read %s: %s", reader->path, strerror(errno));
    return got;
}

/* ---- The header ---- */

static void require(const Reader *reader, bool holds)
{
    if (!holds)
        guard_fail("%s has a damaged header; write it again with numpy.save", reader->path);
}

static const char *read_header_text(const Reader *reader)
{
    enum { MAJOR = sizeof NPY_MAGIC - 1, MINOR, START_BYTES, NEWEST = 3 };
    uint8_t start[START_BYTES] = {0}, digits[4] = {0};
    size_t got = read_bytes(reader, start, sizeof start), length = 0;

    if (memcmp(start, "PK", 2) == 0)
        guard_fail("%s is an archive, such as .npz; write the one array with numpy.save", reader->path);
    if (memcmp(start, NPY_MAGIC, MAJOR) != 0)
        guard_fail("%s is %s; write the array with numpy.save", reader->path, got ? "no .npy file" : "empty");
    require(reader, got == sizeof start);
    if (!start[MAJOR] || start[MAJOR] > NEWEST || start[MINOR])
        guard_fail("%s has version %d.%d of the .npy format; only 1.0, 2.0 and 3.0 are known", reader->path,
                   start[MAJOR], start[MINOR]);
    size_t width = start[MAJOR] == 1 ? 2 : 4;
    require(reader, read_bytes(reader, digits, width) == width);
    while (width)
        length = length << 8 | digits[--width];
    require(reader, length <= LIMIT_NPY_HEADER_BYTES);
    char *text = NEW_ARRAY(reader->arena, char, length + 1);
    require(reader, read_bytes(reader, text, length) == length && strlen(text) == length);
    return text;
}

/* Skips white space, and then the token if it comes next. */
static bool take(Reader *reader, const char *token)
{
    reader->next += strspn(reader->next, " \t\r\n");
    bool found = starts_with(reader->next, token);
    reader->next += found ? strlen(token) : 0;
    return found;
}

static const char *take_string(Reader *reader)
{
    require(reader, take(reader, "'") || take(reader, "\""));
    const char *start = reader->next, *end = strchr(start, start[-1]);
    require(reader, end != NULL);
    reader->next = end + 1;
    return arena_substring(reader->arena, start, end - start);
}

/* After an item: takes the comma, and says whether the closing bracket was next. */
static bool take_end(Reader *reader, const char *bracket)
{
    bool comma = take(reader, ","), closed = take(reader, bracket);

    require(reader, comma || closed);
    return closed;
}

static _Noreturn void refuse_elements(const Reader *reader, const char *what)
{
    guard_fail("%s holds %s; only plain numbers and booleans can be read, so convert it with astype",
               reader->path, what);
}

static void take_description(Reader *reader)
{
    if (take(reader, "["))
        refuse_elements(reader, "records");
    const char *description = take_string(reader);
    const char *code = description + (description[0] && strchr("<>|=", description[0]));
    reader->big_endian = description[0] == '>';
    for (ElementType element = 0; element < ELEMENT_COUNT; element++)
        if (npy_description(element) && strcmp(npy_description(element) + 1, code) == 0)
            reader->data.element = element;
    if (!reader->data.element)
        refuse_elements(reader, code[0] == 'O' ? "pickled Python objects"
                                : code[0] == 'U' || code[0] == 'S'
                                    ? "strings"
                                    : arena_format(reader->arena, "elements of type '%.20s'", description));
}

static void take_order(Reader *reader)
{
    reader->fortran_order = take(reader, "True");
    require(reader, reader->fortran_order || take(reader, "False"));
}

static void take_shape(Reader *reader)
{
    int64_t *dims = NEW_ARRAY(reader->arena, int64_t, LIMIT_RANK);

    require(reader, take(reader, "("));
    for (bool closed = take(reader, ")"); !closed; closed = take_end(reader, ")")) {
        char *end = NULL;
        if (reader->data.rank == LIMIT_RANK)
            guard_fail("%s has more than %d axes, which is the limit", reader->path, LIMIT_RANK);
        errno = 0;
        dims[reader->data.rank++] = strtoll(reader->next, &end, 10);
        require(reader, isdigit((unsigned char)*reader->next) && !errno);
        /* Python 2 wrote long integers as 3L. */
        reader->next = end + (*end == 'L');
    }
    reader->data.dims = dims;
}

static void read_header(Reader *reader)
{
    static const struct {
        const char *key;
        void (*take_value)(Reader *reader);
    } ENTRIES[] = {{"descr", take_description}, {"fortran_order", take_order}, {"shape", take_shape}};
    bool seen[COUNT_OF(ENTRIES)] = {0};

    reader->next = read_header_text(reader);
    require(reader, take(reader, "{"));
    for (int left = COUNT_OF(ENTRIES); left > 0; left--) {
        const char *key = take_string(reader);
        int i = 0;
        while (i < COUNT_OF(ENTRIES) - 1 && strcmp(key, ENTRIES[i].key) != 0)
            i++;
        require(reader, strcmp(key, ENTRIES[i].key) == 0 && !seen[i] && take(reader, ":"));
        seen[i] = true;
        ENTRIES[i].take_value(reader);
        require(reader, take_end(reader, "}") == (left == 1));
    }
    require(reader, take(reader, "") && !*reader->next);
}

/* ---- The elements ---- */

static int64_t count_elements(const Reader *reader)
{
    int64_t count = 1;
    bool empty = false;

    for (int axis = 0; axis < reader->data.rank; axis++) {
        int64_t size = reader->data.dims[axis];
        empty |= !size;
        if (size && (__builtin_mul_overflow(count, size, &count) || count > LIMIT_RUN_ELEMENTS))
            guard_fail("%s has a shape of more than %d elements, which is the limit", reader->path,
                       LIMIT_RUN_ELEMENTS);
    }
    return empty ? 0 : count;
}

static void require_length(const Reader *reader, int64_t length)
{
    if (length < reader->data.length)
        guard_fail("%s is cut short: it has %" PRId64 " of the %" PRId64 " bytes that its elements take",
                   reader->path, length, reader->data.length);
    if (length > reader->data.length)
        guard_fail("%s goes on after its array; give each array a file of its own", reader->path);
}

/* The two parts of a complex number are each a number of their own. */
static void swap_bytes(uint8_t *bytes, const Data *data)
{
    bool is_complex = data->element == ELEMENT_COMPLEX64 || data->element == ELEMENT_COMPLEX128;
    int width = element_bits(data->element) / (is_complex ? 16 : 8);

    for (uint8_t *number = bytes; number < bytes + data->length; number += width)
        for (int low = 0, high = width - 1; low < high; low++, high--) {
            uint8_t byte = number[low];
            number[low] = number[high];
            number[high] = byte;
        }
}

/* Fortran's order is C's for the same axes in reverse. */
static Data in_c_order(Arena *arena, Data data)
{
    int64_t dims[LIMIT_RANK];
    int order[LIMIT_RANK];

    for (int axis = 0; axis < data.rank; axis++) {
        order[axis] = data.rank - 1 - axis;
        dims[axis] = data.dims[order[axis]];
    }
    data.dims = dims;
    return data_transposed(arena, &data, order);
}

static void read_array(void *context)
{
    Reader *reader = context;
    Data *data = &reader->data;
    struct stat status;

    read_header(reader);
    data->count = count_elements(reader);
    data->length = data->count * (element_bits(data->element) / 8);
    /* A file's size refutes a false header before any memory is taken. */
    if (fstat(fileno(reader->file), &status) == 0 && S_ISREG(status.st_mode))
        require_length(reader, status.st_size - ftello(reader->file));
    uint8_t *bytes = NEW_ARRAY(reader->arena, uint8_t, data->length + 1);
    require_length(reader, read_bytes(reader, bytes, data->length + 1));
    if (reader->big_endian)
        swap_bytes(bytes, data);
    for (int64_t i = 0; data->element == ELEMENT_BOOL && i < data->count; i++)
        bytes[i] = bytes[i] != 0;
    data->bytes = bytes;
    if (reader->fortran_order)
        *data = in_c_order(reader->arena, *data);
}

const Data *npy_read(Arena *arena, const char *path)
{
    Reader reader = {arena, path, fopen(path, "rbe"), .data = {DATA_IN_MEMORY}};
    Error error = {0};

    if (!reader.file)
        guard_fail("cannot open %s: %s", path, strerror(errno));
    bool whole = guard_run(read_array, &reader, &error);
    fclose(reader.file);
    if (!whole)
        guard_pass_on(&error);
    return COPY_ARRAY(arena, Data, &reader.data, 1);
}
