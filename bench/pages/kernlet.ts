// The package as a contestant, and the limits of WebAssembly on this core.
import { prepare } from '../calls.ts';
import type { Form } from '../forms.ts';
import type { Workload } from '../workloads.ts';
import { harness, type Library } from './harness.ts';
import { start } from './start.ts';

// V8 optimises a WebAssembly function between calls, never during one.
const FLOPS_PER_CALL = 4e6;

async function multiplyAdd(flops: number): Promise<() => void> {
  const { instance } = await WebAssembly.instantiateStreaming(fetch('/build/bench-wasm/bench/multiply_add.wasm'));
  const spin = instance.exports.multiply_add as (flops: number, factor: number) => number;
  return () => {
    for (let left = flops; left > 0; left -= FLOPS_PER_CALL) spin(Math.min(left, FLOPS_PER_CALL), 0.5);
  };
}

function copy(bytes: number): () => void {
  const half = Math.floor(bytes / 2);
  const memory = new Uint8Array(2 * half).fill(1);
  return () => void memory.copyWithin(half, 0, half);
}

export const library: Library<Workload> = {
  start,
  prepare(workload, form) {
    const prepared = prepare(workload, form as Form);
    return { ...prepared, read: () => prepared.results().map(({ data }) => data) };
  },
  limit: async (form, amount) => (form === 'copy' ? copy(amount) : multiplyAdd(amount)),
};

export default harness(library);
