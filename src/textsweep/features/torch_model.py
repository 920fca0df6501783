"""A pretrained model in PyTorch, and its way to ONNX. No code from the model's repository is run."""

import warnings
from typing import Any

import onnx
import torch
from transformers import AutoModel, AutoTokenizer

from textsweep.features.pretrained import Pretrained

_OPSET = 20  # the first with Gelu


def load_model(files: Pretrained) -> Any:
    """In evaluation mode, so without dropout. On a CPU, plain attention is the fastest to train."""
    files.fetch_weights()
    return AutoModel.from_pretrained(
        files.folder, attn_implementation="eager", dtype=torch.float32, trust_remote_code=False
    ).eval()


def convert_tokenizer(files: Pretrained) -> str:
    files.fetch_weights()
    return AutoTokenizer.from_pretrained(files.folder, trust_remote_code=False).backend_tokenizer.to_str()


class _TokenStates(torch.nn.Module):
    """It takes no mask, because the texts of a batch have one length."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        return self.model(input_ids=input_ids)[0]


def export_graph(model: Any) -> bytes:
    """Not optimized, so that each weight keeps its name and shape. ONNX Runtime optimizes it when it loads it."""
    example, shapes = (torch.full((2, 8), 5),), ({0: "texts", 1: "tokens"},)
    with warnings.catch_warnings(action="ignore"):  # of what PyTorch deprecates in its own code
        program = torch.onnx.export(
            _TokenStates(model).eval(),
            example,
            dynamic_shapes=shapes,
            opset_version=_OPSET,
            optimize=False,
            verbose=False,
        )
    assert program
    proto = program.model_proto
    for item in proto, proto.graph, *proto.graph.node, *proto.graph.value_info:
        del item.metadata_props[:]  # stack traces, with the paths of this machine
    return proto.SerializeToString()


def with_weights_of(model: Any, graph: bytes) -> bytes:
    """That model's exported graph, with the weights that it has now. Exporting it again would take seconds."""
    proto, weights = onnx.load_from_string(graph), _TokenStates(model).state_dict()
    for tensor in proto.graph.initializer:
        if tensor.name in weights:
            tensor.raw_data = weights[tensor.name].numpy().tobytes()
    return proto.SerializeToString()
