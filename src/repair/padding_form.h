/* The ways in which a graph pads a tensor, read and written as one list: all beginnings, then all ends. */
#ifndef ONNXED_REPAIR_PADDING_FORM_H
#define ONNXED_REPAIR_PADDING_FORM_H

#include "repair/node_edit.h"

typedef enum {
    PAD_NODE,
    WINDOW_PADS, /* The attribute of a convolution or a pool. */
    FUSED_PAD,   /* What a Conv pads beyond its kernel's needs: a Pad that an optimiser has merged into it. */
    JOINED_ZEROS, /* A Concat of the tensor and zeros. */
} PaddingForm;

typedef struct {
    PaddingForm form;
    List pads;
    int first, count; /* The axes of the first operand that the list is for. */
    bool empty;       /* A Pad whose entries are all 0. */
} Padding;

/* Of a Pad, a Conv or a pool. False if it is not known. */
bool read_padding(const Visit *visit, Padding *padding);
/* Of a Concat along that axis. False unless it only puts zeros after its first operand. */
bool read_joined_zeros(const Visit *visit, int axis, Padding *padding);

/* In these, `index` counts from the first axis of the list. */
const Dim *unpadded_size(const Visit *visit, const Padding *padding, int index);
const Dim *padded_size(const Visit *visit, const Padding *padding, int index);

/* As write_list. The last two forms get a Pad. */
const char *write_padding(Visit *visit, const Padding *padding, const Dim *const *changed);

#endif
