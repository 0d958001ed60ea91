// Replays a data file on the package. It imports nothing, so that Node and a browser run the same code.
const arrayTypes = {
  float32: Float32Array,
  float64: Float64Array,
  int64: BigInt64Array,
  int32: Int32Array,
  uint8: Uint8Array,
  bool: Uint8Array,
};

function reviveTensor({ $tensor: [offset, length], dtype, shape }, bytes) {
  const stored = new arrayTypes[dtype](new Uint8Array(bytes.subarray(offset, offset + length)).buffer);
  const count = shape.reduce((product, side) => product * side, 1);
  return { data: stored.length === count ? stored : new arrayTypes[dtype](count).fill(stored[0]), shape, dtype };
}

/** The cases of one data file, from the text of its .json and the bytes of its .bin. */
export function parseCases(text, bytes) {
  return JSON.parse(text, (_key, value) => {
    if (value?.$tensor) return reviveTensor(value, bytes);
    return value?.$number ? Number(value.$number) : value;
  }).cases;
}

/** The largest error, as a share of the largest expected magnitude or of 1. Throws where it passes `tolerance`. */
function compareTensor(got, want, tolerance, path) {
  const { data } = got;
  if (got.dtype !== want.dtype || String(got.shape) !== String(want.shape) || data.length !== want.data.length) {
    throw new Error(`${path} is ${got.dtype}[${got.shape}], expected ${want.dtype}[${want.shape}]`);
  }
  const exact = tolerance === 0 || !want.dtype.startsWith('float');
  const scale = exact ? 1 : want.data.reduce((top, x) => (Number.isFinite(x) ? Math.max(top, Math.abs(x)) : top), 1);
  let largest = 0;
  want.data.forEach((expected, index) => {
    if (Object.is(data[index], expected)) return;
    const error = exact ? Infinity : Math.abs(data[index] - expected) / scale;
    if (!(error <= tolerance)) throw new Error(`${path}[${index}] is ${data[index]}, expected ${expected}`);
    largest = Math.max(largest, error);
  });
  return largest;
}

function compare(got, want, tolerance, path) {
  if (typeof want !== 'object') {
    if (!Object.is(got, want)) throw new Error(`${path} is ${got}, expected ${want}`);
    return 0;
  }
  if (!got) throw new Error(`${path} is missing`);
  if (Array.isArray(want) && got.length !== want.length) {
    throw new Error(`${path} has ${got.length} entries, expected ${want.length}`);
  }
  if (ArrayBuffer.isView(want.data)) return compareTensor(got, want, tolerance, path);
  return Math.max(
    0,
    ...Object.entries(want).map(([key, part]) => compare(got[key], part, tolerance, `${path}.${key}`)),
  );
}

/** The data holds an image as the uint8 tensor of [H, W, C] that C++ has for it. */
function invoke(kernlet, call, [first, ...rest]) {
  // It is only a method.
  if (call === 'to') return kernlet.tensor(first.data, first.shape, { dtype: first.dtype }).to(...rest);
  const takesImage = call === 'fromImageData' || call === 'warpImage';
  const image = takesImage && {
    data: new Uint8ClampedArray(first.data),
    height: first.shape[0],
    width: first.shape[1],
  };
  const result = kernlet[call](image || first, ...rest);
  if (call !== 'toImageData' && call !== 'warpImage') return result;
  return { data: result.data, shape: [result.height, result.width, 4], dtype: 'uint8' };
}

function checkRefusal(kernlet, { call, args }) {
  try {
    invoke(kernlet, call, args);
  } catch (error) {
    if (error instanceof kernlet.KernletError && error.message.startsWith(`${call}: `)) return;
    throw error;
  }
  throw new Error('returned, expected a KernletError');
}

/**
 * Gives a line for each case that fails, and the largest error for each function and data type.
 * `kernlet` is the package, after `init()`.
 */
export function replay(kernlet, cases) {
  const failures = [];
  const errors = {};
  for (const golden of cases) {
    const { call, name, args, result, tolerance } = golden;
    try {
      if (golden.refused) {
        checkRefusal(kernlet, golden);
        continue;
      }
      const error = compare(invoke(kernlet, call, args), result, tolerance, 'result');
      const key = `${call} ${args.flat().find((arg) => arg?.dtype)?.dtype ?? ''}`;
      errors[key] = Math.max(errors[key] ?? 0, error);
    } catch (error) {
      failures.push(`${call}/${name}: ${error}`);
    }
  }
  return { failures, errors };
}
