/*
 * What the parts of the saver share. Each function adds one field or list to the plan (file/splice.h): a copy
 * where the view agrees with the file, else the old message with only the fields that differ replaced.
 */
#ifndef ONNXED_FILE_SAVER_H
#define ONNXED_FILE_SAVER_H

#include "file/fields.h"
#include "file/save.h"
#include "file/splice.h"

typedef struct {
    const View *view;
    const Model *model;
    const SaveOptions *options;
    Arena *arena;
    Splice *splice;
    bool embed;     /* Whether external data that can be read goes into the file. */
    bool *recorded; /* By tensor: its scope has listed it. */
} Saver;

/* save_scope.c */

void save_model(Saver *saver);
void save_graph(Saver *saver, uint32_t number, ScopeId scope);
bool saver_renamed(const Saver *saver, TensorId id);
/* A raw string, for protobuf-c. */
ProtobufCBinaryData saver_text(const Saver *saver, const char *string);

/* save_node.c */

void save_node(Saver *saver, uint32_t number, NodeId id);

/* save_data.c */

/* Without a name it keeps the one that it has. `old` is the Data that it replaces, or NULL. */
void save_data(Saver *saver, uint32_t number, const Data *data, const char *name, const Data *old);

/* save_value_info.c */

/* Inputs and outputs come before the intermediate ValueInfos. */
void save_value_infos(Saver *saver, uint32_t number, ScopeId scope, ValueInfoRole role);
/* `old` is the TypeProto that it replaces. */
void save_type(Saver *saver, uint32_t number, const Type *type, Span old);

#endif
