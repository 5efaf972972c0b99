/* What the parts of the notation's compiler share. It builds protobuf-c's structures as it reads. */
#ifndef ONNXED_TESTS_SUPPORT_NOTATION_PARSER_H
#define ONNXED_TESTS_SUPPORT_NOTATION_PARSER_H

#include "graph/model.h"
#include "proto/onnx.pb-c.h"

typedef ProtobufCBinaryData Word;

typedef struct {
    Arena *arena;
    const char *text, *at;
    int brackets; /* Inside any, a line's end is a space. */
    Onnx__ModelProto *model;
    Onnx__GraphProto *graph;
    Onnx__FunctionProto *function; /* Or NULL. */
    const char *module;            /* Or NULL. */
    const char *namespace;         /* Or NULL. */
    Map counts;                    /* How many names have been made from each stem. */
    Map domains;                   /* Those that nodes use. */
    uint32_t random;
} Parser;

/* One of the two is set. */
typedef struct {
    Onnx__TensorProto *dense;
    Onnx__SparseTensorProto *sparse;
} Constant;

typedef struct {
    bool is_real;
    int64_t integer;
    double real;
} Number;

/* A message with its defaults. */
void *notation_message(Parser *parser, const ProtobufCMessageDescriptor *descriptor);
/* Room for one more item in a repeated field that only APPEND has filled. */
void *notation_grow(Parser *parser, void *items, size_t count, size_t size);

#define MESSAGE(parser, name) notation_message(parser, &onnx__##name##__descriptor)
#define SET(message, field, value) ((message)->has_##field = true, (message)->field = (value))
/* The value must not itself append to the same field. */
#define APPEND(parser, message, field, value)                                                     \
    ((message)->field =                                                                           \
         notation_grow(parser, (message)->field, (message)->n_##field, sizeof *(message)->field), \
     (message)->field[(message)->n_##field] = (value), (message)->n_##field++)

/* notation_scan.c. Each skips spaces first; those that return bool move only if they return true. */

_Noreturn void scan_fail(const Parser *parser, const char *expected);
char scan_peek(Parser *parser);
bool scan_accept(Parser *parser, const char *symbol);
void scan_expect(Parser *parser, const char *symbol);
/* The whole word, if it is not being assigned to. */
bool scan_keyword(Parser *parser, const char *keyword);
bool scan_at_name(Parser *parser);
/* Bare or quoted. Its bytes are followed by NUL. */
Word scan_name(Parser *parser);
bool scan_number(Parser *parser, Number *number);
int64_t scan_integer(Parser *parser);
/* For `for (int i = 0; scan_list(parser, "[]", i); i++)`: takes the brackets and commas around items. */
bool scan_list(Parser *parser, const char *brackets, int index);
Word word_of(Parser *parser, const char *string);
const char *word_string(Word word);

/* notation_value.c */

bool parse_element(Parser *parser, ElementType *element);
bool at_type(Parser *parser);
Onnx__TypeProto *parse_type(Parser *parser);
/* Whether a tensor that cannot be taken for a type follows. */
bool at_constant(Parser *parser);
Constant parse_constant(Parser *parser);

/* notation_attribute.c */

Onnx__AttributeProto *parse_attribute(Parser *parser, Word name);
Onnx__AttributeProto *constant_attribute(Parser *parser, Constant constant);

/* notation.c */

Onnx__GraphProto *parse_block(Parser *parser, Word name);

#endif
