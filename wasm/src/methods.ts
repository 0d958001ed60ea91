// The handwritten functions that are methods of tensors too. generated/functions.ts adds the rest.
import { addMethods, operator } from './call/call.js';
import { writeNpy } from './files.js';
import { toImageData, type PlatformImageData, type ToImageOptions } from './image.js';
import { pin } from './memory.js';
import type { DType } from './tensor/dtype.js';
import { Tensor } from './tensor/tensor.js';

declare module './tensor/tensor.js' {
  interface Tensor<D extends DType> {
    /** A copy that stays in WebAssembly memory until it is disposed of or collected. */
    pin(): Tensor<D>;
    /** The tensor as an image, for `putImageData`. */
    toImageData(options?: ToImageOptions): PlatformImageData;
    /** The bytes of a .npy file that `np.load` reads. */
    writeNpy(): Uint8Array<ArrayBuffer>;
  }
}

addMethods({ pin, toImageData, writeNpy });

// How a subpath reaches the running module. A shared chunk would cost every page one more round trip.
Object.defineProperty(Tensor, Symbol.for('kernlet.operator'), { value: operator });
