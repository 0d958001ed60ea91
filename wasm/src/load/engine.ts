// Tests the engine's features, and refuses one that cannot run the binary or would run it wrongly.

const HEADER = [0, 97, 115, 109, 1, 0, 0, 0];
/** `(func (result v128) (i8x16.splat (i32.const 0)))` */
const SIMD = [1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];
/** `(func (param v128) (result v128) (f32x4.relaxed_madd (local.get 0) (local.get 0) (local.get 0)))` */
const RELAXED_SIMD = [1, 6, 1, 96, 1, 123, 1, 123, 3, 2, 1, 0, 10, 13, 1, 11, 0, 32, 0, 32, 0, 32, 0, 253, 133, 2, 11];
/** `(global i32 (i32.add (i32.const 0) (i32.const 0)))` */
const SUM_IN_A_CONSTANT = [6, 9, 1, 127, 0, 65, 0, 65, 0, 106, 11];

const accepts = (sections: number[]): boolean => WebAssembly.validate(new Uint8Array([...HEADER, ...sections]));

export const hasRelaxedSimd = (): boolean => typeof WebAssembly === 'object' && accepts(RELAXED_SIMD);

/**
 * Before Safari 17.2, WebKit's optimising compiler corrupts vectors (its bugs 257842 and 258302). That starts only once
 * a function has run for a while, so no trial sum at load time would show it. What does show is WebKit, whose errors
 * alone have a `line`, without the first WebAssembly feature that came after the fixes, in Safari 17.4.
 */
const mayMiscompileSimd = (): boolean => 'line' in new Error() && !accepts(SUM_IN_A_CONSTANT);

export function checkEngine(): void {
  if (typeof WebAssembly !== 'object' || !accepts(SIMD)) {
    throw new Error('this engine lacks WebAssembly SIMD; use Chrome 95, Firefox 100, Safari 17.4, Node 20 or later');
  }
  if (typeof TextDecoder !== 'function' || typeof TextEncoder !== 'function') {
    throw new Error('TextDecoder or TextEncoder is missing; under jsdom, copy both from node:util to globalThis');
  }
  if (mayMiscompileSimd()) {
    throw new Error(
      'this version of WebKit may compute WebAssembly SIMD wrongly; update to Safari or iOS 17.4 or later',
    );
  }
}
