// Large plain tensors go through WebAssembly memory a part at a time, if the operator treats their images or rows one
// by one. A part stays in the cache from its copy in to its copy out, and the heap need not grow to hold the whole.
import { ARRAYS, DTYPES, lengthOf, viewOf, type DType, type TensorData } from './dtype.js';
import { allocate, countOf, type PlainTensor } from './input.js';
import { Kind, runtime } from './native.js';
import type { Resident } from './resident.js';
import type { Composite, Snapshot } from './snapshot.js';
import { Tensor } from './tensor.js';

/** Of operands and results together, for each thread. Shorter copies into a new array are slower per byte. */
const PART_BYTES = 2 ** 21;
/** Each operand has a cost of its own in every part. */
const PART_BYTES_PER_OPERAND = 2 ** 17;
/** Less input than this many parts' worth stays in the cache anyway. */
const FEWEST_PARTS = 2;
/** Parts of single elements start where a block of the Poisson loss does, so that they round as the whole would. */
const FEWEST_ELEMENTS = 3072;
/** Whether a larger result can be had is for C++ to say. */
const MOST_RESULT_BYTES = 2 ** 30;

const allButTheImage = (rank: number): number => rank - 2;

/** How many leading dimensions a function treats one by one, given its tensors' rank and its first argument. */
const LEADING_DIMENSIONS: Partial<Record<string, (rank: number, first: Snapshot) => unknown>> = {
  adaptiveMaxPool2d: allButTheImage,
  adaptiveMaxPool2dWithIndices: allButTheImage,
  'AdaptiveMaxPool2d.forward': allButTheImage,
  'AdaptiveMaxPool2d.forwardWithIndices': allButTheImage,
  maxPool2d: allButTheImage,
  maxPool2dWithIndices: allButTheImage,
  gridSample: () => 1,
  poissonNllLoss: (rank) => rank,
  'PoissonNLLLoss.forward': (rank) => rank,
  quantizedConcat: (_, concatDim) => concatDim,
};

/** Calls C++ and gives its reply. The tensors in that are added to `results`, and left in WebAssembly memory. */
export type Run = (args: Composite, results: Tensor[]) => unknown;

const bytesOf = (dtype: DType, count: number): number => count * ARRAYS[dtype].BYTES_PER_ELEMENT;
const startsWith = (shape: number[], sizes: number[]): boolean => sizes.every((size, dim) => shape[dim] === size);
const restarted = (shape: number[], sizes: number[]): number[] => shape.map((size, dim) => sizes[dim] ?? size);

/** The entries of the leading dimensions, in order. */
class Rows {
  readonly total: number;

  constructor(readonly sizes: number[]) {
    this.total = countOf(sizes);
  }

  /** A part keeps the rank, and has all its rows in the first dimension. */
  sizesOfPart(count: number): number[] {
    return this.sizes.map((_, dim) => (dim ? 1 : count));
  }

  view(data: TensorData, first: number, count: number): TensorData {
    const length = lengthOf(data) / this.total;
    return viewOf(data, first * length, count * length);
  }

  /** `whole` with only these rows of each tensor in it. */
  cut(whole: Composite, first: number, count: number): Composite {
    const items = whole.items?.map((item): Snapshot => {
      if (typeof item !== 'object' || !item) return item;
      if (item.kind !== Kind.PlainTensor) return 'items' in item ? this.cut(item, first, count) : item;
      const data = this.view(item.data, first, count);
      return { ...item, data, shape: restarted(item.shape, this.sizesOfPart(count)), count: data.length };
    });
    return { ...whole, items };
  }
}

/** The rows that all operands have, if any. */
function rowsOf(name: string, args: Composite, operands: PlainTensor[]): Rows | undefined {
  const { length: rank } = operands[0]?.shape ?? [];
  const dimensions = LEADING_DIMENSIONS[name]?.(rank, args.items?.[0]);
  const sizes = operands[0]?.shape.filter((_, dim) => dim < Number(dimensions)) ?? [];
  const fits = ({ shape, data, count }: PlainTensor): boolean =>
    shape.length === rank && startsWith(shape, sizes) && lengthOf(data) === count;
  return sizes.length === dimensions && operands.every(fits) ? new Rows(sizes) : undefined;
}

/** Gives the reply, with plain tensors, or undefined if the call is to be made whole. `tensors` are those of `args`. */
export function callInParts(name: string, args: Composite, tensors: (PlainTensor | Resident)[], run: Run): unknown {
  let bytes = 0;
  let mostElements = 0;
  for (const tensor of tensors) {
    if (tensor.kind !== Kind.PlainTensor) return undefined;
    bytes += bytesOf(DTYPES[tensor.dtype] ?? 'uint8', tensor.count);
    mostElements = Math.max(mostElements, tensor.count);
  }
  const partBytes = Math.max(PART_BYTES * runtime().threads, PART_BYTES_PER_OPERAND * tensors.length);
  const rows = bytes >= FEWEST_PARTS * partBytes && rowsOf(name, args, tensors as PlainTensor[]);
  if (!rows) return undefined;
  const fewest = Math.ceil((FEWEST_ELEMENTS * rows.total) / mostElements);
  if (fewest >= rows.total) return undefined;

  const results: Tensor[] = [];
  let parts = results;
  try {
    // A small first part shows what the results are like, and its reply becomes that of the whole.
    const reply = run(rows.cut(args, 0, fewest), results);
    let resultBytes = 0;
    for (const { dtype, shape } of results) {
      if (!startsWith(shape, rows.sizesOfPart(fewest))) return undefined;
      resultBytes += bytesOf(dtype, countOf(restarted(shape, rows.sizes)));
    }
    if (resultBytes > MOST_RESULT_BYTES) return undefined;
    const wholes = results.map((result) => {
      const shape = restarted(result.shape, rows.sizes);
      return { result, shape, data: allocate(name, result.dtype, countOf(shape)) };
    });

    const step = fewest * Math.ceil((partBytes * rows.total) / (bytes + resultBytes) / fewest);
    for (let first = 0, count = fewest; count > 0; first += count, count = Math.min(step, rows.total - first)) {
      if (first > 0) run(rows.cut(args, first, count), (parts = []));
      for (const [index, { data }] of wholes.entries()) parts[index]?.read(rows.view(data, first, count));
      for (const part of parts) part.dispose();
    }
    for (const { result, shape, data } of wholes) Tensor.refill(result, data, shape);
    return reply;
  } catch {
    // The whole call will be refused as well, with its own shapes in the message.
    return undefined;
  } finally {
    for (const part of parts) part.dispose();
  }
}
