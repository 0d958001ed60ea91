// The browser's peers: what each can run, which of Kernlet's forms it is like, and how it is installed.
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';

import { root, run } from '../../scripts/lib/process.mjs';
import { runPython } from '../../scripts/lib/references.mjs';
import type { Form } from '../forms.ts';
import { writeInputs } from '../lib/build.ts';
import { digest, GENERATED, linkGenerated } from '../lib/generated.ts';
import type { Entrant } from '../lib/protocol.ts';
import { sides, type Workload } from '../workloads.ts';

const folder = path.join(root, 'bench', 'peers');

export interface Peer extends Omit<Entrant<Workload>, 'start'> {
  /** The page's source, from bench and without its extension. */
  page: string;
  /** Whether its tensors stay in WebAssembly memory. */
  resident: boolean;
  /** Whether it packs weights ahead of the call. */
  compiled: boolean;
}

export function likeForm({ resident, compiled }: Peer, { op }: Workload): Form {
  const tensors = resident ? 'pinned' : 'plain';
  return compiled && op === 'convTranspose2d' ? `module ${tensors}` : tensors;
}

/** The URL of a model, which changes with all that the model is made from. */
const modelUrl = (generator: string, extension: string) => (workload: Workload, form: string) => {
  const version = digest([`peers/${generator}`, 'workloads.ts'], JSON.stringify([workload, form]));
  return [`${GENERATED}/${workload.name}-${version}.${extension}`];
};

const isGlobalPool = (workload: Workload) =>
  workload.op === 'adaptiveMaxPool2d' && workload.options.outputSize.every((side) => side === 1);
const isConvolutionOrLoss = ({ op }: Workload) => op === 'convTranspose2d' || op === 'poissonNllLoss';

const onnxRuntime = {
  name: 'onnxruntime-web',
  page: 'peers/onnxruntime',
  resident: false,
  compiled: true,
  codeError: 1,
  files: modelUrl('onnx-models.ts', 'onnx'),
  forms(workload) {
    if (isGlobalPool(workload)) return ['GlobalMaxPool', 'ReduceMax'];
    if (workload.op !== 'adaptiveMaxPool2d' && workload.op !== 'adaptiveMaxPool2dWithIndices') return ['model'];
    const [[, , height, width], [rows, columns]] = [sides(workload.input), workload.options.outputSize];
    return height % rows === 0 && width % columns === 0 ? ['MaxPool', 'Gather'] : ['Gather'];
  },
} satisfies Peer;

const liteRt = {
  name: 'LiteRT.js',
  page: 'peers/litert',
  resident: true,
  compiled: true,
  files: modelUrl('tflite_models.py', 'tflite'),
  forms(workload) {
    if (isGlobalPool(workload)) return ['max_pool', 'reduce_max'];
    return isConvolutionOrLoss(workload) ? ['model'] : [];
  },
} satisfies Peer;

const tensorFlowJs: Peer = {
  name: 'TensorFlow.js',
  page: 'peers/tfjs',
  resident: true,
  compiled: false,
  forms(workload) {
    const rotates = 'pattern' in workload && workload.pattern === 'rotate' && workload.options.paddingMode === 'zeros';
    return rotates || isGlobalPool(workload) || isConvolutionOrLoss(workload) ? ['eager'] : [];
  },
};

const jaxJs: Peer = {
  name: 'jax-js',
  page: 'peers/jax',
  resident: true,
  compiled: true,
  forms: ({ name }) => (name === 'grid-flow' || name === 'grid-bicubic' ? ['jit'] : []),
};

export const peers: Peer[] = [onnxRuntime, liteRt, tensorFlowJs, jaxJs];

export async function installPeers(): Promise<void> {
  const stamp = path.join(folder, 'node_modules', `.installed-${digest(['peers/package-lock.json'])}`);
  if (existsSync(stamp)) return;
  await run('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: folder });
  writeFileSync(stamp, '');
}

export async function generateModels(workloads: Workload[]): Promise<void> {
  linkGenerated();
  const missing = (peer: Required<Pick<Peer, 'forms' | 'files'>>) =>
    workloads
      .flatMap((workload) => peer.forms(workload).map((form) => ({ workload, form })))
      .map(({ workload, form }) => ({ workload, form, to: path.join(root, ...peer.files(workload, form)) }))
      .filter(({ to }) => !existsSync(to));

  const onnxJobs = missing(onnxRuntime);
  if (onnxJobs.length > 0) await run('npx', ['tsx', path.join(folder, 'onnx-models.ts'), JSON.stringify(onnxJobs)]);

  const jobs = missing(liteRt).map((job) => ({ ...job, files: writeInputs(job.workload) }));
  if (jobs.length === 0) return;
  const env = { ...process.env, TF_CPP_MIN_LOG_LEVEL: '3' };
  await runPython('tensorflow', [path.join(folder, 'tflite_models.py'), JSON.stringify(jobs)], { env });
}
