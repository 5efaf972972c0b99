/* How a tensor's elements are laid out in a file. */
#ifndef ONNXED_FILE_PAYLOAD_H
#define ONNXED_FILE_PAYLOAD_H

#include "file/wire.h"

/* The field that holds elements when raw_data does not. */
typedef struct {
    uint32_t field; /* 0 for an unknown element type. */
    WireType type;  /* Of one entry. */
    int unit;       /* The bytes of raw_data that one entry stands for; 0 for strings. */
} Encoding;

Encoding payload_encoding(ElementType element);
/* The length that raw_data should have; -1 for strings, unknown types and impossible dims. */
int64_t payload_size(const Data *data);
/* Whether the TensorProto holds as many elements as its dims say. Reads only a short payload. */
bool payload_fits(const uint8_t *bytes, const Data *data);

/* The element at that place of raw_data. A float is cut to an integer, and saturates. */
int64_t payload_integer(ElementType element, const uint8_t *raw, int64_t index);
double payload_real(ElementType element, const uint8_t *raw, int64_t index);

#endif
