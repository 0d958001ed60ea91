// The real PyTorch, TensorFlow and ONNX, for making golden data and for benchmarks. The tests need none of them.
import path from 'node:path';
import { ensurePrefix } from './prefix.mjs';
import { run, ScriptError } from './process.mjs';

// One prefix each, because their dependencies conflict.
const references = [
  { name: 'torch', packages: ['pytorch-cpu=2.14.1', 'numpy', 'pillow', 'safetensors'] },
  { name: 'tensorflow', packages: ['tensorflow-cpu=2.19.1'] },
  // torchvision resolves only with an older PyTorch than the golden data's.
  {
    name: 'onnx',
    packages: ['pytorch-cpu=2.10.0', 'torchvision=0.25.0', 'onnx=1.21.0', 'onnxscript=0.5.6', 'onnxruntime=1.24.2'],
  },
];

/**
 * The path of a Python that has this reference, installed on first use.
 * @param {string} name 'torch', 'tensorflow' or 'onnx'.
 */
export async function referencePython(name) {
  const reference = references.find((candidate) => candidate.name === name);
  if (!reference) {
    throw new ScriptError(`Expected one of ${references.map((known) => known.name).join(', ')}; got "${name}".`);
  }
  return path.join(await ensurePrefix(reference), 'bin', 'python');
}

/**
 * Runs a Python file with a reference.
 * @param {string} name 'torch', 'tensorflow' or 'onnx'.
 * @param {readonly string[]} args The file and its arguments.
 * @param {import('node:child_process').SpawnOptions} [options]
 */
export async function runPython(name, args, options = {}) {
  // -s: the user's own site-packages must not shadow the pinned ones.
  await run(await referencePython(name), ['-s', ...args], options);
}
