"""Writes a network as ONNX, with batch norm folded in and filters stored in half precision."""

from pathlib import Path

import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval


class Graph:
    """A chain of operators, each fed by the one before."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.last = "input"

    def constant(self, values: Tensor) -> str:
        name = f"weights{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(values.detach().half().contiguous().numpy(), f"{name}_half"))
        self.nodes.append(helper.make_node("Cast", [f"{name}_half"], [name], to=TensorProto.FLOAT))
        return name

    def then(self, operator: str, *constants: Tensor, **attributes: list[int]) -> None:
        inputs = [self.last, *map(self.constant, constants)]
        self.last = f"{operator}{len(self.nodes)}"
        node = helper.make_node(operator, inputs, [self.last])
        node.attribute.extend(helper.make_attribute(name, value) for name, value in attributes.items())
        self.nodes.append(node)

    def save(self, name: str, takes: list[int], gives: list[int], also: list[onnx.ValueInfoProto], path: Path) -> None:
        source = helper.make_tensor_value_info("input", TensorProto.FLOAT, takes)
        answer = helper.make_tensor_value_info(self.last, TensorProto.FLOAT, gives)
        whole = helper.make_graph(self.nodes, name, [source], [answer, *also], self.constants)
        onnx.save(helper.make_model(whole, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), path)


def chain(model: nn.Sequential, factors: Tensor) -> Graph:
    """The last layer's outputs are multiplied by `factors`."""
    graph = Graph()
    layers = list(model.eval())
    for index, layer in enumerate(layers):
        if isinstance(layer, nn.Conv2d):
            norm = next(later for later in layers[index:] if isinstance(later, nn.BatchNorm2d))
            # Folding it in ahead of the pooling is exact only for positive scales.
            assert (norm.weight > 0).all()
            fused = fuse_conv_bn_eval(layer, norm)
            assert fused.bias is not None
            graph.then("Conv", fused.weight, fused.bias, pads=[1] * 4)
            graph.then("Relu")
        elif isinstance(layer, nn.MaxPool2d):
            graph.then("MaxPool", kernel_shape=[2, 2], strides=[2, 2])
        elif isinstance(layer, nn.AdaptiveAvgPool2d):
            graph.then("GlobalAveragePool")
        elif isinstance(layer, nn.Flatten):
            graph.then("Flatten")
        elif layer is layers[-1]:
            graph.then("Gemm", layer.weight.T * factors, layer.bias * factors)
        elif isinstance(layer, nn.Linear):
            graph.then("Gemm", layer.weight.T, layer.bias)
            graph.then("Relu")
    return graph
