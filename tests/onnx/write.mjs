// Writes small ONNX files, by the field numbers of onnx.proto, for the tests that no exporter's file would serve.

function varint(value) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return [...bytes, Number(rest)];
}

const integer = (field, value) => Buffer.from([...varint(field << 3), ...varint(value)]);

function message(field, ...parts) {
  const body = Buffer.concat(parts.flat().map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([...varint((field << 3) | 2), ...varint(body.length)]), body]);
}

export const [FLOAT, INT64, STRING] = [1, 7, 8];

/** Of text, an integer or integers. */
function attribute([name, value]) {
  const type = typeof value === 'string' ? 3 : Array.isArray(value) ? 7 : 2;
  const values = type === 3 ? message(4, value) : [value].flat().map((item) => integer(type === 7 ? 8 : 3, item));
  return message(5, message(1, name), values, integer(20, type));
}

/** `inputs` and `outputs` are names with spaces between them. */
export function node(op, inputs, outputs, attributes = {}) {
  const names = (field, list) => (list ? list.split(' ').map((name) => message(field, name)) : []);
  return message(1, names(1, inputs), names(2, outputs), message(4, op), Object.entries(attributes).map(attribute));
}

/** `data` is a Float32Array or a BigInt64Array, or the name of an external file. */
export function weight(name, shape, data) {
  const external = () => [message(13, message(1, 'location'), message(2, data)), integer(14, 1)];
  const sizes = shape.map((size) => integer(1, size));
  const type = integer(2, data instanceof BigInt64Array ? INT64 : FLOAT);
  return message(5, sizes, type, message(8, name), typeof data === 'string' ? external() : message(9, data.buffer));
}

/** A size is a number, a name or null. */
function valueInfo(field, name, shape, type = FLOAT) {
  const dim = (size) => message(1, size === null ? [] : typeof size === 'string' ? message(2, size) : integer(1, size));
  const tensorType = message(1, integer(1, type), shape ? message(2, shape.map(dim)) : []);
  return message(field, message(1, name), message(2, tensorType));
}

export const input = (...info) => valueInfo(11, ...info);
export const output = (...info) => valueInfo(12, ...info);

/** `parts` are what the functions above give. */
export const model = (parts, opset = 17) =>
  Buffer.concat([integer(1, 8), message(7, message(2, 'graph'), parts), message(8, integer(2, opset))]);
