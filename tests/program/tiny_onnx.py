"""Writes ONNX files of one or two operators, in protobuf's wire format. It needs no library."""

import numpy as np

TYPES = {"float32": 1, "uint8": 2, "int64": 7, "float64": 11}


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def value_info(name, dtype, shape=None):
    axes = b"".join(field(1, field(2 if isinstance(n, str) else 1, n)) for n in shape or ())
    tensor = field(1, TYPES[dtype]) + (field(2, axes) if shape else b"")
    return field(1, name) + field(2, field(1, tensor))


def constant(name, array):
    axes = b"".join(field(1, n) for n in array.shape)
    return axes + field(2, TYPES[array.dtype.name]) + field(8, name) + field(9, array.tobytes())


def node(operator, inputs, output, attribute=b""):
    return (
        b"".join(field(1, one) for one in inputs)
        + field(2, output)
        + field(4, operator)
        + attribute
    )


def write(path, weights, shape, dtype="float32", more_inputs=()):
    """tanh(x @ weights), of each input as a flat row. `shape` includes any batch axis."""
    to_float = field(5, field(1, "to") + field(3, 1) + field(20, 2))
    nodes = [
        node("Cast", ["x"], "floats", to_float),
        node("Reshape", ["floats", "rows"], "flat"),
        node("MatMul", ["flat", "weights"], "product"),
        node("Tanh", ["product"], "y"),
    ]
    constants = {
        "rows": np.array([-1, len(weights)], "int64"),
        "weights": weights.astype("float32"),
    }
    graph = b"".join(field(1, one) for one in nodes) + field(2, "tiny")
    graph += b"".join(field(5, constant(*one)) for one in constants.items())
    graph += b"".join(field(11, value_info(name, dtype, shape)) for name in ("x", *more_inputs))
    graph += field(12, value_info("y", "float32"))
    with open(path, "wb") as file:
        file.write(field(1, 8) + field(7, graph) + field(8, field(2, 13)))
