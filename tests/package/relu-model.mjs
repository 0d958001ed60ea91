// An ONNX model of one Relu, from x to y, written by the field numbers of onnx.proto. Every length and number in it is
// below 128, so each is one byte.
const integer = (field, value) => Buffer.of(field << 3, value);

function message(field, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.of((field << 3) | 2, body.length), body]);
}

export function reluModel() {
  const floatTensor = (field, name) => message(field, message(1, name), message(2, message(1, integer(1, 1))));
  const node = message(1, message(1, 'x'), message(2, 'y'), message(4, 'Relu'));
  const graph = message(7, node, message(2, 'relu'), floatTensor(11, 'x'), floatTensor(12, 'y'));
  const [irVersion, opset] = [integer(1, 8), message(8, integer(2, 17))];
  return Buffer.concat([irVersion, graph, opset]);
}
