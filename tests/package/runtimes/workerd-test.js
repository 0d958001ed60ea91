// Calls the manual's Worker, after the ways of loading that workerd forbids.
import { convTranspose2d, full, init } from 'kernlet';
import bytes from './bytes';
import worker from './worker.js';

export default {
  async test() {
    const unaided = await init({ threads: 2 }).catch(String);
    const fromBytes = await init({ wasmBinary: bytes }).catch(String);
    const body = '[[[1, 2, 3, 4], [5, 6, 7, 8]]]';
    const pooled = await (await worker.fetch(new Request('http://localhost/', { method: 'POST', body }))).json();
    // This one looks for relaxed SIMD, whose loops cannot be compiled here.
    const sums = [...new Set(convTranspose2d(full([1, 16, 32, 32], 1), full([16, 16, 2, 2], 1), { stride: 2 }).data)];
    console.log(JSON.stringify({ unaided, fromBytes, pooled, sums }));
  },
};
