// The model page's worker holds one run: the model, its inputs, and the result of every step.
import { loadOnnx, memory, scope, type OnnxModel, type Step, type Tensor, type ValueInfo } from 'kernlet';
import { meanTime } from '../../../data/timing';
import { fetchSource } from '../../../worker/photos';
import type { OnProgress } from '../../../worker/protocol';
import type { ModelSource, RunRequest } from '../request';
import { layOut, type Graph } from './graph';
import { readInput } from './inputs';

export interface Session {
  readonly id: number;
  readonly request: RunRequest;
  readonly model: OnnxModel;
  readonly inputs: Readonly<Record<string, Tensor>>;
  readonly outputs: Readonly<Record<string, Tensor>>;
  /** The inputs that get the photo, or a frame. */
  readonly pictures: readonly ValueInfo[];
  /** The inputs come first, as steps whose `op` is "input". */
  readonly steps: readonly Step[];
}

/** What the page knows of a run. */
export interface Run {
  readonly id: number;
  readonly request: RunRequest;
  readonly inputs: readonly ValueInfo[];
  readonly outputs: readonly string[];
  readonly graph: Graph;
  /** Of the compiled model. */
  readonly milliseconds: number;
  readonly bytes: number;
  readonly notices: readonly string[];
}

let current: Session | undefined;

export function sessionOf(id: number): Session {
  if (current?.id !== id) throw new Error('The model has been run again since.');
  return current;
}

export function stepOf(id: number, index: number): Step {
  const step = sessionOf(id).steps[index];
  if (!step) throw new Error(`The model has no step ${index}.`);
  return step;
}

async function load(source: ModelSource): Promise<OnnxModel> {
  const files = await Promise.all(source.data.map(async (file) => [file.name, await fetchSource(file)] as const));
  return loadOnnx(await fetchSource(source), { externalData: Object.fromEntries(files) });
}

/** Gives its inputs, or throws with all that is wrong with it. */
export const checkModel = async (source: ModelSource): Promise<ValueInfo[]> => (await load(source)).inputs;

const TIMING_MS = 600;
const BATCH_MS = 5;
const MOST_BATCHES = 12;

/** The quickest run. The first ones are slow while the browser optimises the kernels. */
function leastTime(run: () => unknown): number {
  const end = performance.now() + TIMING_MS;
  const times: number[] = [];
  do times.push(meanTime(() => scope(() => void run()), BATCH_MS));
  while (times.length < MOST_BATCHES && performance.now() < end);
  return Math.min(...times);
}

const INSPECTING_MS = 150;

/** A browser's clock ticks every 0.1 ms or so, so a quick model's steps get their mean times over several runs. */
function timedSteps(inspect: () => Step[]): Step[] {
  const end = performance.now() + INSPECTING_MS;
  const steps = inspect();
  const times = [steps.map(({ ms }) => ms)];
  while (performance.now() < end) times.push(inspect().map(({ ms }) => ms));
  return steps.map((step, at) => ({ ...step, ms: times.reduce((sum, run) => sum + (run[at] ?? 0), 0) / times.length }));
}

const asStep = ([name, output]: [string, Tensor]): Step => ({
  name,
  op: 'input',
  options: {},
  inputs: [],
  inputNames: [],
  output,
  ms: 0,
});

export async function runModel(
  { id, request }: { id: number; request: RunRequest },
  onProgress: OnProgress,
): Promise<Run> {
  const before = memory().bytes;
  const model = await load(request.model);
  onProgress(0.15);
  const read = await Promise.all(model.inputs.map(async (info) => ({ info, ...(await readInput(info, request)) })));
  const inputs = Object.fromEntries(read.map(({ info, tensor }) => [info.name, tensor]));
  onProgress(0.25);
  const outputs = model.run(inputs);
  const bytes = memory().bytes - before;
  onProgress(0.4);
  const milliseconds = leastTime(() => model.run(inputs));
  onProgress(0.55);
  const steps = [...Object.entries(inputs).map(asStep), ...timedSteps(() => model.inspect(inputs))];
  onProgress(0.85);
  const pictures = read.filter(({ isPhoto }) => isPhoto).map(({ info }) => info);
  current = { id, request, model, inputs, outputs, pictures, steps };
  const notices = read.map(({ notice }) => notice).filter(Boolean);
  const graph = await layOut(steps);
  return { id, request, inputs: model.inputs, outputs: Object.keys(outputs), graph, milliseconds, bytes, notices };
}
