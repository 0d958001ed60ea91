"""Models of many unconnected nodes with seeded random attributes, which exporters seldom write."""

import random

import numpy as np
from cases import answer_of, session_of
from onnx import helper, numpy_helper

SHAPE = (1, 2, 5, 6)


def values(rng, *shape):
    return np.array([rng.randint(-8, 8) / 8 for _ in range(int(np.prod(shape)))], np.float32).reshape(shape)


def window(rng, opset):
    op = rng.choice(["Conv", "ConvTranspose", "MaxPool", "AveragePool"])
    kernel, strides = ([rng.randint(1, 3) for _ in range(2)] for _ in range(2))
    attributes = {"kernel_shape": kernel, "strides": strides}
    if rng.random() < 0.3:
        attributes["auto_pad"] = rng.choice(["VALID", "SAME_UPPER", "SAME_LOWER"])
        # With a stride above the kernel's side, onnxruntime's convolutions depart from ONNX's reference, and its newer
        # AveragePool gives zeros.
        if op.startswith("Conv") or (op == "AveragePool" and opset >= 19):
            attributes["strides"] = strides = [min(pair) for pair in zip(kernel, strides, strict=True)]
    else:
        attributes["pads"] = [rng.randrange(side) for side in kernel * 2]
        if rng.random() < 0.3:
            attributes["dilations"] = [rng.randint(1, 2), rng.randint(1, 2)]
    if op.endswith("Pool"):
        if opset >= 10 and "pads" in attributes:
            attributes["ceil_mode"] = rng.randint(0, 1)
        # onnxruntime counts other cells than the specification in ceil mode, and with uneven padding.
        if op == "AveragePool" and not attributes.get("ceil_mode") and len(set(attributes.get("pads", []))) == 1:
            attributes["count_include_pad"] = 1
        return op, [], attributes
    attributes["group"] = group = rng.randint(1, 2)
    if op == "ConvTranspose" and rng.random() < 0.5:
        attributes["output_padding"] = [rng.randrange(stride) for stride in strides]
    if op == "ConvTranspose" and rng.random() < 0.2:
        attributes["output_shape"] = [side * stride for side, stride in zip(SHAPE[2:], strides, strict=True)]
    return op, [values(rng, 2, 2 // group, *kernel), values(rng, 2)], attributes


def resize(rng, opset):
    scales = np.array([1, 1, *(rng.choice([0.3, 0.5, 0.75, 1, 1.5, 1.7, 2]) for _ in range(2))], np.float32)
    if opset < 11:
        return "Upsample" if opset == 9 else "Resize", [scales], {"mode": rng.choice(["nearest", "linear"])}
    rules = ["half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric", "tf_crop_and_resize"]
    rules += ["half_pixel_symmetric"] * (opset >= 19) + ["tf_half_pixel_for_nn"] * (opset < 13)
    rule = rng.choice(rules)
    mode = rng.choice(["nearest", "linear", "cubic"])
    attributes = {"mode": mode, "coordinate_transformation_mode": rule}
    if mode == "nearest":
        attributes["nearest_mode"] = rng.choice(["round_prefer_floor", "round_prefer_ceil", "floor", "ceil"])
    elif opset >= 18 and rule == "half_pixel":
        attributes["antialias"] = rng.randint(0, 1)
    if mode == "cubic":
        attributes |= {"cubic_coeff_a": rng.choice([-0.5, -0.75]), "exclude_outside": rng.randint(0, 1)}
    roi = np.array([0, 0, rng.uniform(-0.2, 0.4), rng.uniform(0, 0.4), 1, 1, 0.8, rng.uniform(0.6, 1.2)], np.float32)
    if rule == "tf_crop_and_resize":
        attributes["extrapolation_value"] = 3.0
    elif rng.random() < 0.5:
        return "Resize", [roi, scales], attributes
    # onnxruntime does not crop a side whose size stays.
    choices = [1, 2, 3, 4, 7, 8, 9] if rule == "tf_crop_and_resize" else range(1, 10)
    sizes = np.array([*SHAPE[:2], rng.choice(choices), rng.choice(choices)])
    return "Resize", [roi, np.zeros(0, np.float32), sizes], attributes


def rearrange(rng, opset):
    if rng.random() < 0.5:
        mode = rng.choice(["constant", "reflect", "edge", "wrap"])
        pads = [rng.randint(-1 if mode == "constant" else 0, 3) * (dim % 4 > 1) for dim in range(8)]
        return ("Pad", [], {"mode": mode, "pads": pads}) if opset < 11 else ("Pad", [np.array(pads)], {"mode": mode})
    starts, ends = ([rng.choice([rng.randint(-7, 7), 2**62, -(2**62)]) for _ in range(2)] for _ in range(2))
    if opset < 10:
        return "Slice", [], {"starts": starts, "ends": ends, "axes": [3, 2]}
    steps = [rng.choice([1, 2, -1, -3]) for _ in range(2)]
    return "Slice", [np.array(given) for given in (starts, ends, [-1, 2], steps)], {}


def model_of(calls, opset):
    nodes, constants = [], []
    for index, (op, arrays, attributes) in enumerate(calls):
        own = [numpy_helper.from_array(array, f"{index}.{place}") for place, array in enumerate(arrays)]
        nodes.append(helper.make_node(op, ["x", *(tensor.name for tensor in own)], [f"{op}{index}"], **attributes))
        constants += own
    outputs = [helper.make_tensor_value_info(node.output[0], 1, None) for node in nodes]
    graph = helper.make_graph(nodes, "sweep", [helper.make_tensor_value_info("x", 1, SHAPE)], outputs, constants)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=10)


def sweep(path, make_call, opset, count):
    """Writes a model of `count` nodes that onnxruntime accepts, and gives inputs for it."""
    rng = random.Random(opset)
    inputs = {"x": values(rng, *SHAPE)}
    calls = []
    while len(calls) < count:
        call = make_call(rng, opset)
        try:
            answer_of(session_of(model_of([call], opset).SerializeToString()), inputs)
        except Exception:  # Its errors have no common class.
            continue
        calls.append(call)
    path.write_bytes(model_of(calls, opset).SerializeToString())
    return [inputs]
