/* The numbers of the fields of proto/onnx.proto that are found by walking the wire. */
#ifndef ONNXED_FILE_FIELDS_H
#define ONNXED_FILE_FIELDS_H

#include "graph/model.h"

enum {
    IN_MODEL_IR_VERSION = 1,
    IN_MODEL_GRAPH = 7,
    IN_MODEL_OPSET = 8,
    IN_MODEL_METADATA = 14,
    IN_MODEL_TRAINING = 20,
    IN_MODEL_FUNCTION = 25,
};

enum {
    IN_FUNCTION_NAME = 1,
    IN_FUNCTION_INPUT = 4,
    IN_FUNCTION_OUTPUT = 5,
    IN_FUNCTION_NODE = 7,
    IN_FUNCTION_OPSET = 9,
    IN_FUNCTION_DOMAIN = 10,
    IN_FUNCTION_DEFAULT = 11,
    IN_FUNCTION_VALUE_INFO = 12,
    IN_FUNCTION_OVERLOAD = 13,
};

enum {
    IN_GRAPH_NODE = 1,
    IN_GRAPH_NAME = 2,
    IN_GRAPH_INITIALIZER = 5,
    IN_GRAPH_INPUT = 11,
    IN_GRAPH_OUTPUT = 12,
    IN_GRAPH_VALUE_INFO = 13,
    IN_GRAPH_ANNOTATION = 14,
    IN_GRAPH_SPARSE = 15,
};

enum {
    IN_NODE_INPUT = 1,
    IN_NODE_OUTPUT = 2,
    IN_NODE_NAME = 3,
    IN_NODE_OP_TYPE = 4,
    IN_NODE_ATTRIBUTE = 5,
    IN_NODE_DOMAIN = 7,
    IN_NODE_OVERLOAD = 8,
    IN_NODE_PROPERTY = 9,
    IN_NODE_DEVICES = 10,
};

enum {
    IN_ATTRIBUTE_NAME = 1,
    IN_ATTRIBUTE_FLOAT = 2,
    IN_ATTRIBUTE_INT = 3,
    IN_ATTRIBUTE_STRING = 4,
    IN_ATTRIBUTE_TENSOR = 5,
    IN_ATTRIBUTE_GRAPH = 6,
    IN_ATTRIBUTE_FLOATS = 7,
    IN_ATTRIBUTE_INTS = 8,
    IN_ATTRIBUTE_STRINGS = 9,
    IN_ATTRIBUTE_TENSORS = 10,
    IN_ATTRIBUTE_GRAPHS = 11,
    IN_ATTRIBUTE_TYPE = 14,
    IN_ATTRIBUTE_TYPES = 15,
    IN_ATTRIBUTE_KIND = 20,
    IN_ATTRIBUTE_REFERENCE = 21,
    IN_ATTRIBUTE_SPARSE_TENSOR = 22,
    IN_ATTRIBUTE_SPARSE_TENSORS = 23,
};

enum {
    IN_TENSOR_DIMS = 1,
    IN_TENSOR_ELEMENT = 2,
    IN_TENSOR_FLOATS = 4,
    IN_TENSOR_INT32S = 5,
    IN_TENSOR_STRINGS = 6,
    IN_TENSOR_INT64S = 7,
    IN_TENSOR_NAME = 8,
    IN_TENSOR_RAW = 9,
    IN_TENSOR_DOUBLES = 10,
    IN_TENSOR_UINT64S = 11,
    IN_TENSOR_EXTERNAL = 13,
    IN_TENSOR_LOCATION = 14,
};

enum { IN_SPARSE_VALUES = 1, IN_SPARSE_INDICES = 2, IN_SPARSE_DIMS = 3 };
enum { IN_VALUE_INFO_NAME = 1, IN_VALUE_INFO_TYPE = 2 };
enum { IN_ANNOTATION_TENSOR = 1, IN_ANNOTATION_PARAMETER = 2 };
enum { IN_TRAINING_ALGORITHM = 2, IN_TRAINING_INITIAL_BINDING = 3, IN_TRAINING_UPDATE_BINDING = 4 };
enum { IN_DEVICES_SHARDING = 2 };
enum { IN_SHARDING_TENSOR = 1, IN_SHARDING_AXIS = 4 };
enum { IN_AXIS_SPLIT = 2 };
enum { IN_ENTRY_KEY = 1, IN_ENTRY_VALUE = 2 };

enum {
    IN_TYPE_TENSOR = 1,
    IN_TYPE_SEQUENCE = 4,
    IN_TYPE_MAP = 5,
    IN_TYPE_OPAQUE = 7,
    IN_TYPE_SPARSE = 8,
    IN_TYPE_OPTIONAL = 9,
};

enum { IN_TENSOR_TYPE_ELEMENT = 1, IN_TENSOR_TYPE_SHAPE = 2 };
enum { IN_HOLDER_INNER = 1 };
enum { IN_MAP_KEY = 1, IN_MAP_INNER = 2 };
enum { IN_SHAPE_DIM = 1 };
enum { IN_DIM_SIZE = 1, IN_DIM_NAME = 2 };

/* The value of a tensor's data_location that means another file. */
enum { LOCATION_EXTERNAL = 1 };

/* The field that holds that kind of value; 0 for the unknown kind. */
uint32_t type_field(TypeKind kind);
uint32_t attribute_field(AttributeKind kind);
/* The reverse; unknown for any other field. */
TypeKind type_kind_of_field(uint32_t number);
AttributeKind attribute_kind_of_field(uint32_t number);

#endif
