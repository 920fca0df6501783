"""Rewrites an ONNX graph with 8-bit weights.

ONNX Runtime's own quantizer scales a whole batch at once, which makes a text's vector depend on its neighbours.
Here each token is scaled by its own largest value, which is also more exact.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import onnxruntime
from onnx import NodeProto, TensorProto, helper, numpy_helper

from textsweep.compute.sparse import Array
from textsweep.features.transformer import session_options

_WEIGHT_LEVELS = 63  # a processor without VNNI adds pairs of products in 16 bits, which 127 would overflow
_LEVELS = 127
_LARGE_TABLE = 10**6  # numbers: the table of words, and not that of positions


def quantized(graph: bytes) -> bytes:
    model = _with_constants_folded(graph)
    [opset] = {own.version for own in model.opset_import if own.domain in ("", "ai.onnx")}
    rewriter = _Rewriter({own.name: own for own in model.graph.initializer}, opset)
    for node in model.graph.node:
        rewriter.add(node)
    used = {name for node in rewriter.nodes for name in node.input}
    constants = [tensor for name, tensor in sorted(rewriter.constants.items()) if name in used]
    inputs = [own for own in model.graph.input if own.name not in rewriter.constants]
    rewritten = helper.make_graph(rewriter.nodes, "quantized", inputs, model.graph.output, constants)
    opsets = [helper.make_opsetid("", opset), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(rewritten, opset_imports=opsets, ir_version=model.ir_version).SerializeToString()


def _with_constants_folded(graph: bytes) -> onnx.ModelProto:
    """So that each weight matrix goes straight into its product. This level of optimization suits any machine."""
    options = session_options()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    with TemporaryDirectory() as folder:
        options.optimized_model_filepath = str(Path(folder, "folded.onnx"))
        onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        return onnx.load(options.optimized_model_filepath)


class _Rewriter:
    def __init__(self, constants: dict[str, TensorProto], opset: int) -> None:
        self.constants, self._opset = constants, opset
        self.nodes: list[NodeProto] = []
        self._made: set[str] = set()

    def add(self, node: NodeProto) -> None:
        if node.op_type == "MatMul" and self._is_matrix(node.input[1]):
            self._add_product(node.input[0], node.input[1], node.output[0])
        elif node.op_type == "Gather" and self._is_table(node):
            self._add_lookup(node.input[0], node.input[1], node.output[0])
        else:
            self.nodes.append(node)

    def _is_matrix(self, name: str) -> bool:
        own = self.constants.get(name)
        return own is not None and len(own.dims) == 2 and own.data_type == TensorProto.FLOAT

    def _is_table(self, node: NodeProto) -> bool:
        by_row = not any(attribute.i for attribute in node.attribute)
        return (
            by_row
            and self._is_matrix(name := node.input[0])
            and np.prod(self.constants[name].dims) >= _LARGE_TABLE
        )

    def _add_product(self, tokens: str, weights: str, output: str) -> None:
        step, zero = self._constant("step", np.float32(1 / _LEVELS)), self._constant("zero", np.uint8(128))
        largest = self._largest(tokens)
        scaled = self._node("Div", [tokens, largest], f"{tokens}.scaled")
        codes = self._node("QuantizeLinear", [scaled, step, zero], f"{tokens}.codes")
        weight_codes, weight_steps = self._rounded(weights, 0, _WEIGHT_LEVELS)
        inputs = [codes, weight_codes, step, weight_steps, zero]
        product = self._node(
            "MatMulIntegerToFloat", inputs, f"{output}.scaled_product", domain="com.microsoft"
        )
        self._node("Mul", [product, largest], output)

    def _largest(self, tokens: str) -> str:
        sizes, name = self._node("Abs", [tokens], f"{tokens}.sizes"), f"{tokens}.largest"
        if self._opset < 18:
            return self._node("ReduceMax", [sizes], name, axes=[-1])
        return self._node("ReduceMax", [sizes, self._constant("last_axis", np.array([-1], np.int64))], name)

    def _add_lookup(self, table: str, ids: str, output: str) -> None:
        codes, steps = (
            self._node("Gather", [own, ids], f"{output}.{own}") for own in self._rounded(table, 1, _LEVELS)
        )
        self._node(
            "Mul", [self._node("Cast", [codes], f"{output}.floats", to=TensorProto.FLOAT), steps], output
        )

    def _rounded(self, name: str, axis: int, levels: int) -> tuple[str, str]:
        """The matrix as whole numbers, and the size of a step in each column (axis 0) or row (axis 1)."""
        values = numpy_helper.to_array(self.constants[name])
        largest = np.abs(values).max(1, keepdims=True) if axis else np.abs(values).max(0)
        steps = largest.clip(1e-12) / np.float32(levels)
        codes = np.rint(values / steps).astype(np.int8)
        return self._constant(f"{name}.codes{axis}", codes), self._constant(f"{name}.steps{axis}", steps)

    def _constant(self, name: str, values: Array | np.generic) -> str:
        name = f"quantized.{name}"
        self.constants[name] = numpy_helper.from_array(np.asarray(values), name)
        return name

    def _node(self, operator: str, inputs: list[str], output: str, **attributes: object) -> str:
        """Made once, since a layer's queries, keys and values share their input."""
        if output not in self._made:
            self._made.add(output)
            self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))  # type: ignore[arg-type]
        return output
