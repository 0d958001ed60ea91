// The libraries that run the models, in Chromium and natively. Kernlet comes first.
import path from 'node:path';

import { root } from '../../scripts/lib/process.mjs';
import { builtFile } from '../lib/build.ts';
import type { Chromium } from '../lib/chromium.ts';
import { startProgram, startPython } from '../lib/programs.ts';
import type { Contestant, Entrant } from '../lib/protocol.ts';
import { fileOf } from './generate.ts';
import type { Model } from './list.ts';

export interface Runtime extends Omit<Entrant<Model>, 'start'> {
  start(threads: number): Promise<Contestant>;
  /** Whether it builds its model from code, and so has no time or memory of loading to compare. */
  hasNoFile?: boolean;
}

export const PAGES = { kernlet: 'pages/model', onnxRuntime: 'peers/onnxruntime-model', liteRt: 'peers/litert-model' };

const addresses = (model: Model, form: string) => [
  fileOf(model, form === 'tflite' ? form : 'onnx'),
  fileOf(model, 'input.npy'),
];
const onnx = () => ['onnx'];

export function inChromium(chromium: Chromium): [Runtime, ...Runtime[]] {
  const runtime = (name: string, page: string, forms: Runtime['forms']): Runtime => ({
    name,
    forms,
    files: addresses,
    start: (threads) => chromium.open(page, { threads }),
  });
  return [
    runtime('Kernlet', PAGES.kernlet, onnx),
    runtime('onnxruntime-web', PAGES.onnxRuntime, onnx),
    runtime('LiteRT.js', PAGES.liteRt, ({ tflite }) => (tflite ? ['tflite'] : [])),
  ];
}

const files = (model: Model, form: string) => addresses(model, form).map((file) => path.join(root, file));

export const natively: [Runtime, ...Runtime[]] = [
  {
    name: 'Kernlet',
    forms: onnx,
    files,
    start: (threads) => startProgram(builtFile('native', 'kernlet_contestant'), [], threads),
  },
  { name: 'onnxruntime', forms: onnx, files, start: (threads) => startPython('onnx', 'onnxruntime_model.py', threads) },
  {
    name: 'PyTorch',
    forms: ({ published }) => (published ? [] : ['channels_last']),
    files,
    start: (threads) => startPython('onnx', 'torch_model.py', threads),
    hasNoFile: true,
  },
];
