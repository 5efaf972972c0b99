"""Prints table.c from the schemas of ONNX and the schemas and CPU kernels of ONNX Runtime.

Run it in a Python that has the packages onnx and onnxruntime:

    python src/schema/generate.py > src/schema/table.c

table.h describes the notation of the rows.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import onnx
import onnxruntime
from onnxruntime.capi import _pybind_state as runtime

Schema = Any  # The two libraries have a class each, with the same fields under other names.
Types = frozenset[str]
Kernel = tuple[Types, ...]  # What it takes for each of the schema's type variables.

OPEN_END = 2**31 - 1
NO_KERNEL = ("Could not find an implementation", "Kernel not found", "Encountered following errors")
CONTAINERS = {"seq": "TYPE_SEQUENCE", "optional": "TYPE_OPTIONAL", "map": "TYPE_MAP"}

# The schemas give the words that a string may be only in prose. A key names the attribute, and may name
# its operator and that one's version.
WORDS = {
    "aggregate_function": "AVERAGE SUM MIN MAX",
    "approximate": "none tanh",
    "auto_pad": "NOTSET SAME_UPPER SAME_LOWER VALID",
    "case_change_action": "LOWER UPPER NONE",
    "direction": "forward reverse bidirectional",
    "keep_aspect_ratio_policy": "stretch not_larger not_smaller",
    "kernel_type": "LINEAR POLY RBF SIGMOID",
    "nearest_mode": "round_prefer_floor round_prefer_ceil floor ceil simple",
    "norm": "MAX L1 L2",
    "padding_mode": "zeros border reflection",
    "pixel_format": "RGB BGR Grayscale",
    "post_transform": "NONE SOFTMAX LOGISTIC SOFTMAX_ZERO PROBIT",
    "round_mode": "up down nearest",
    "BitShift.direction": "LEFT RIGHT",
    "CausalConvWithState.activation": "silu swish none",
    "DepthToSpace.mode": "DCR CRD",
    "GridSample-16.mode": "bilinear nearest bicubic",
    "GridSample.mode": "linear nearest cubic",
    "LinearAttention.update_rule": "linear gated delta gated_delta",
    "NegativeLogLikelihoodLoss.reduction": "none sum mean",
    "Pad.mode": "constant reflect edge wrap",
    "Resize.coordinate_transformation_mode": "half_pixel half_pixel_symmetric pytorch_half_pixel "
    "align_corners asymmetric tf_half_pixel_for_nn tf_crop_and_resize",
    "Resize.mode": "nearest linear cubic",
    "RoiAlign.coordinate_transformation_mode": "half_pixel output_half_pixel",
    "RoiAlign.mode": "avg max",
    "ScatterElements.reduction": "none add mul max min",
    "ScatterND.reduction": "none add mul max min",
    "SoftmaxCrossEntropyLoss.reduction": "none sum mean",
    "TensorScatter.mode": "linear circular",
    "TfIdfVectorizer.mode": "TF IDF TFIDF",
    "Upsample.mode": "nearest linear bilinear",
}

# ONNX Runtime's own operators that it can expand into others. Its Python module does not tell.
RUNTIME_FUNCTIONS = {"BiasGelu", "FastGelu", "Gelu", "LayerNormalization", "QuickGelu"}


class TypeSets:
    """Numbers the distinct sets of types."""

    def __init__(self) -> None:
        self.places: dict[str, int] = {}

    def place(self, types: Types) -> int:
        names = sorted(name.removeprefix("tensor(").rstrip(")") for name in types if name.startswith("tensor("))
        bits = sum(1 << onnx.TensorProto.DataType.Value(name.upper()) for name in names)
        kinds = [f"1U << {kind}" for word, kind in CONTAINERS.items() if any(t.startswith(word) for t in types)]
        return self.places.setdefault(f"{{{bits:#09x}, {' | '.join(kinds) or 0}}}", len(self.places))

    def spell(self, sets: Iterable[Types]) -> str:
        return " ".join(str(self.place(types)) for types in sets)


def is_standard(schema: Schema) -> bool:
    return isinstance(schema, onnx.defs.OpSchema)


def variable_of(schema: Schema, formal: Any) -> str:
    """The type variable of an input or output; for one of a fixed type, that type."""
    return str(formal.type_str if is_standard(schema) else formal.typeStr)


def variables_of(schema: Schema) -> dict[str, Types]:
    allowed = {each.type_param_str: frozenset(each.allowed_type_strs) for each in schema.type_constraints}
    used = [variable_of(schema, formal) for formal in [*schema.inputs, *schema.outputs]]
    return {name: allowed.get(name, frozenset([name])) for name in used}


def spell_formals(schema: Schema, formals: Iterable[Any]) -> str:
    variables = list(variables_of(schema))
    words = []
    for formal in formals:
        alike = formal.is_homogeneous if is_standard(schema) else formal.isHomogeneous
        mark = {"Single": "", "Optional": "?", "Variadic": "+" if alike else "*"}[formal.option.name]
        letter = ascii_uppercase[variables.index(variable_of(schema, formal))]
        words.append(f"{formal.name.replace(' ', '_')}:{letter}{mark}")
    return " ".join(words)


def spell_attributes(schema: Schema) -> str:
    words = []
    for name, attribute in sorted(schema.attributes.items()):
        word = f"{name}:{attribute.type.name.lower()}{'!' if attribute.required else ''}"
        keys = [f"{schema.name}-{schema.since_version}.{name}", f"{schema.name}.{name}", name]
        choices = next((WORDS[key] for key in keys if key in WORDS), None)
        if choices and is_standard(schema) and attribute.type.name == "STRING":
            word += "=" + choices.replace(" ", "|")
        words.append(word)
    return " ".join(words)


def merge_kernels(kernels: set[Kernel]) -> list[Kernel]:
    """Joins those that differ in one variable only."""
    for place in range(max(map(len, kernels), default=0)):
        groups: dict[Kernel, Types] = {}
        for kernel in kernels:
            rest = kernel[:place] + kernel[place + 1:]
            groups[rest] = groups.get(rest, frozenset()) | kernel[place]
        kernels = {rest[:place] + (types,) + rest[place:] for rest, types in groups.items()}
    return sorted(kernels, key=lambda kernel: [sorted(types) for types in kernel])


def kernels_of(schema: Schema, definitions: Iterable[Any]) -> list[Kernel]:
    """A kernel serves the version that it starts at, and later ones only up to a stated end."""
    found = set()
    for definition in definitions:
        first, last = definition.version_range
        if (definition.domain, definition.op_name) != (schema.domain, schema.name):
            continue
        if first != schema.since_version and not first < schema.since_version <= last < OPEN_END:
            continue
        # A constraint names a type variable, or else an operand.
        by_operand = {formal.name: variable_of(schema, formal) for formal in [*schema.inputs, *schema.outputs]}
        taken = variables_of(schema)
        for name, types in definition.type_constraints.items():
            variable = name if name in taken else by_operand.get(name)
            if variable:
                taken[variable] &= frozenset(types)
        found.add(tuple(taken.values()))
    return merge_kernels(found)


def loading_error(model: onnx.ModelProto) -> str:
    """Empty if ONNX Runtime loads the model."""
    try:
        onnxruntime.InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    except Exception as error:  # Its exceptions have no narrower base.
        return str(error)
    return ""


def takes_any_attribute(schema: Schema) -> bool:
    """Neither module tells, so ONNX Runtime is given a node with an attribute that no operator has."""
    helper = onnx.helper
    inputs = [f"x{i}" for i in range(schema.min_input)]
    outputs = [f"y{i}" for i in range(max(schema.min_output, 1))]
    node = helper.make_node(schema.name, inputs, outputs, domain=schema.domain, made_up=1)
    declared = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in inputs]
    graph = helper.make_graph([node], "probe", declared, [onnx.ValueInfoProto(name="y0")])
    opsets = {"": 21, schema.domain: schema.since_version}
    model = helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid(*o) for o in opsets.items()])
    return "Unrecognized attribute" not in loading_error(model)


def expands_from(schema: Schema) -> int:
    """The first opset at which the operator can be replaced with others, or 0."""
    if not is_standard(schema):
        return int(schema.name in RUNTIME_FUNCTIONS)
    return min([*schema.function_opset_versions, *schema.context_dependent_function_opset_versions], default=0)


@cache
def samples() -> dict[str, list[onnx.ModelProto]]:
    """ONNX's own tests that have one node, by operator."""
    found: dict[str, list[onnx.ModelProto]] = {}
    for path in sorted(Path(onnx.__file__).parent.glob("backend/test/data/node/*/model.onnx")):
        model = onnx.load(path)
        if len(model.graph.node) == 1 and not model.graph.node[0].domain:
            found.setdefault(model.graph.node[0].op_type, []).append(model)
    return found


def lacks_kernel(schema: Schema, opset: int, variable: str, tensor_type: str) -> bool:
    """Whether no sample loads with that type for the variable, and some fail for want of a kernel."""
    element = onnx.TensorProto.DataType.Value(tensor_type.removeprefix("tensor(").rstrip(")").upper())
    lacks = False
    for sample in samples().get(schema.name, []):
        node = sample.graph.node[0]
        names = {name for name, formal in zip(node.input, schema.inputs) if name and formal.type_str == variable}
        if not names:
            continue
        graph = onnx.helper.make_graph([node], "probe", sample.graph.input, [onnx.ValueInfoProto(name=node.output[0])])
        for value in graph.input:
            if value.name in names:
                value.type.tensor_type.elem_type = element
        opsets = [onnx.helper.make_opsetid("", opset)]
        error = loading_error(onnx.helper.make_model(graph, ir_version=10, opset_imports=opsets))
        if not error:
            return False
        lacks |= any(words in error for words in NO_KERNEL)
    return lacks


def spell_gaps(schema: Schema, latest_opset: int, sets: TypeSets) -> str:
    """An expansion needs kernels too, and ONNX Runtime drops it at an opset that changes an operator in it."""
    if not is_standard(schema) or schema.domain or not expands_from(schema):
        return ""
    variables = variables_of(schema)
    words = []
    earlier = [Types() for _ in variables]
    for opset in range(max(schema.since_version, expands_from(schema)), latest_opset + 1):
        if onnx.defs.get_schema(schema.name, opset).since_version != schema.since_version:
            break
        gaps = [
            Types(each for each in types if each.startswith("tensor(") and lacks_kernel(schema, opset, name, each))
            for name, types in variables.items()
        ]
        if gaps != earlier:
            words.append(f"{opset}:{sets.spell(gaps)}")
        earlier = gaps
    return "|".join(words)


def spell_flags(schema: Schema, in_runtime: bool) -> str:
    flags = {
        "STANDARD": is_standard(schema),
        "RUNTIME": in_runtime,
        "REMOVED": schema.deprecated,
        "LENIENT": in_runtime and not schema.deprecated and takes_any_attribute(schema),
    }
    return " | ".join(flag for flag, is_set in flags.items() if is_set)


def by_version(schemas: Iterable[Schema]) -> dict[tuple[str, str, int], Schema]:
    # ONNX Runtime's schemas of TensorRT's plugins are not those plugins' own.
    return {(s.domain, s.name, s.since_version): s for s in schemas if not s.name.endswith("_TRT")}


def main() -> None:
    onnxruntime.set_default_logger_severity(4)
    in_runtime = by_version(runtime.get_all_operator_schema())
    schemas = in_runtime | by_version(onnx.defs.get_all_schemas_with_history())
    definitions = [each for each in runtime.get_all_opkernel_def() if each.provider == "CPUExecutionProvider"]
    sets = TypeSets()

    print(f"/* Made by generate.py from ONNX {onnx.__version__} and ONNX Runtime {onnxruntime.__version__}. */")
    print('#include "schema/table.h"\n\n/* clang-format off */\nconst SchemaRow SCHEMA_ROWS[] = {')
    rows = {
        key: [
            spell_formals(schema, schema.inputs),
            spell_formals(schema, schema.outputs),
            spell_attributes(schema),
            sets.spell(variables_of(schema).values()),
            "|".join(sets.spell(kernel) for kernel in kernels_of(schema, definitions)),
        ]
        for key, schema in sorted(schemas.items())
    }
    latest = max(version for domain, _, version in in_runtime if not domain)
    for key, texts in rows.items():
        schema = schemas[key]
        if gaps := spell_gaps(schema, latest, sets):
            texts.append(gaps)
        quoted = ", ".join(f'"{text}"' for text in texts)
        flags = spell_flags(schema, key in in_runtime)
        print(f'{{"{key[0]}", "{key[1]}", {key[2]}, {expands_from(schema)}, {flags}, {quoted}}},')
    print("};\nconst int SCHEMA_ROW_COUNT = COUNT_OF(SCHEMA_ROWS);\n\nconst Types SCHEMA_TYPES[] = {")
    for text, place in sets.places.items():
        print(f"[{place}] = {text},")
    print("};\n\nconst Opset SCHEMA_DOMAINS[] = {")
    for domain in sorted({key[0] for key in schemas}):
        print(f'{{"{domain}", {max(key[2] for key in schemas if key[0] == domain)}}},')
    print("{0},\n};\n/* clang-format on */")


if __name__ == "__main__":
    main()
