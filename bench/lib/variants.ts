// Workloads derived from the 19: tiny ones, batches of one, neighbouring shapes and tenfold sizes.
import { count, geometry, outputShape, sides, work, type Workload, workloads } from '../workloads.ts';

export function named(name: string): Workload {
  const workload = workloads.find((candidate) => candidate.name === name);
  if (!workload) throw new Error(`There is no workload "${name}".`);
  return workload;
}

const changed = (workload: Workload, name: string, changes: object): Workload => ({ ...workload, ...changes, name });

export const tinyConvolution = changed(named('deconv-unet'), 'tiny-deconv', {
  input: [1, 2, 4, 4],
  weight: [2, 2, 2, 2],
});
const tinyConcat = changed(named('qconcat-skip'), 'tiny-qconcat', { values: Array(2).fill([1, 2, 2, 4]) });

/** One of each operator, so small that the call is all that is timed. */
export const tinyWorkloads = [
  tinyConvolution,
  changed(named('grid-photo'), 'tiny-grid', { input: [1, 1, 4, 4], grid: [1, 4, 4, 2] }),
  changed(named('pool-pyramid'), 'tiny-pool', { input: [1, 1, 4, 4], options: { outputSize: [2, 2] } }),
  changed(named('poisson-log'), 'tiny-poisson', { input: [4, 4] }),
  tinyConcat,
];

export const gradientWorkloads = workloads
  .filter(({ op }) => op !== 'quantizedConcat')
  .map((workload) => ({ ...workload, backward: true }));

/** The workload with the height and width of its images changed. */
function resized(workload: Workload, resize: (side: number) => number): object {
  const at = (shape: number[], first: number) =>
    shape.map((side, axis) => (axis === first || axis === first + 1 ? resize(side) : side));
  if (workload.op === 'quantizedConcat') return { values: workload.values.map((shape) => at(shape, 1)) };
  const input = at(workload.input, workload.input.length - 2);
  return workload.op === 'gridSample' ? { input, grid: at(workload.grid, 1) } : { input };
}

function convolutionChanges(workload: Workload & { op: 'convTranspose2d' }): Record<string, object> {
  const { stride, groups, dilation } = geometry(workload);
  const [inputs, outputs, kernel] = sides(workload.weight);
  const channels = (from: number, to: number, newGroups = groups) => ({
    input: workload.input.with(1, from * newGroups),
    weight: [from * newGroups, to, kernel, kernel],
    options: { ...workload.options, groups: newGroups },
  });
  const changes: Record<string, object> = {
    'input channels +1': channels(inputs / groups + 1, outputs),
    'output channels +1': channels(inputs / groups, outputs + 1),
    [`output channels ${outputs > 1 ? '-1' : '+2'}`]: channels(inputs / groups, outputs > 1 ? outputs - 1 : 3),
    [`dilation ${dilation + 1}`]: { options: { ...workload.options, dilation: dilation + 1 } },
  };
  if (groups > 1) changes[`groups ${groups - 1}`] = channels(inputs / groups, outputs, groups - 1);
  for (const side of [kernel - 1, kernel + 1]) changes[`kernel ${side}`] = { weight: [inputs, outputs, side, side] };
  for (const step of [stride - 1, stride + 1].filter((candidate) => candidate > 0)) {
    changes[`stride ${step}`] = { options: { ...workload.options, stride: step, outputPadding: 0 } };
  }
  return changes;
}

function operatorChanges(workload: Workload): Record<string, object> {
  if (workload.op === 'convTranspose2d') return convolutionChanges(workload);
  if (workload.op === 'poissonNllLoss') return { 'rows of 3': { input: [Math.round(count(workload.input) / 3), 3] } };
  if (workload.op === 'quantizedConcat') {
    const channels = (more: number) => ({
      values: workload.values.map((shape) => shape.with(3, sides(shape)[3] + more)),
    });
    return { 'channels -1': channels(-1), 'channels +1': channels(1), 'channels +7': channels(7) };
  }
  const changes: Record<string, object> = {};
  const channels = sides(workload.input)[1];
  for (const other of [channels - 1, channels + 1].filter((candidate) => candidate > 0)) {
    changes[`channels ${other}`] = { input: workload.input.with(1, other) };
  }
  if (workload.op === 'gridSample') return changes;
  const [size] = workload.options.outputSize;
  for (const side of new Set([size - 1, size + 1, Math.ceil(size / 1.5)])) {
    if (side > 0 && side !== size) changes[`output ${side}`] = { options: { outputSize: [side, side] } };
  }
  return changes;
}

/** Shapes one step away, named after the step. */
export function neighbours(workload: Workload): Workload[] {
  const changes = {
    'sides -1': resized(workload, (side) => side - 1),
    'sides +1': resized(workload, (side) => side + 1),
    'sides +3': resized(workload, (side) => side + 3),
    ...operatorChanges(workload),
  };
  return Object.entries(changes).map(([step, change]) => changed(workload, `${workload.name}, ${step}`, change));
}

/** About ten times the area. Pooling windows keep their size, unless one covers the whole image. */
export function tenfold(workload: Workload): Workload {
  const grow = (side: number, factor = Math.sqrt(10)) => Math.round(side * factor);
  const name = `${workload.name} ×10`;
  if ('options' in workload && 'outputSize' in workload.options && workload.options.outputSize[0] > 1) {
    const [size] = workload.options.outputSize;
    const images = resized(workload, (side) => grow(side, grow(size) / size));
    return changed(workload, name, { ...images, options: { outputSize: [grow(size), grow(size)] } });
  }
  return changed(workload, name, resized(workload, grow));
}

/** As many bytes as `tenfold` in the workload's own shapes, which shows what leaving a cache costs by itself. */
export function tenfoldBatch(workload: Workload): Workload {
  const grow = (shape: number[]) => shape.map((side, axis) => (axis === 0 ? 10 * side : side));
  const name = `${workload.name}, batch ×10`;
  if (workload.op === 'quantizedConcat') return changed(workload, name, { values: workload.values.map(grow) });
  const input = grow(workload.input);
  return changed(workload, name, workload.op === 'gridSample' ? { input, grid: grow(workload.grid) } : { input });
}

/** What a workload's time should be proportional to. */
export function units(workload: Workload): number {
  // Sampling need not read its whole input.
  if (workload.op === 'gridSample') return count(outputShape(workload)) + count(workload.grid);
  // A core does about two flops in the time that it moves a byte.
  const { flops, bytes } = work(workload);
  return flops + 2 * bytes;
}
