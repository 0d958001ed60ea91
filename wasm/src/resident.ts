import { ARRAYS, type DataArrays, type DType } from './dtype.js';
import { heapTo, Kind, runtime } from './native.js';

/** A C++ object that JavaScript owns. C++ reads the handle at the moment of use, so a stale one cannot reach it. */
export class Resident {
  readonly kind = Kind.Resident;
  /** Why the handle is 0, worded to follow the object's name. */
  fate = '';

  constructor(public handle: number) {}
}

export const DISPOSED = 'has been disposed';

/** How many blocks have their elements at each address: `reshape`, for one, copies nothing. */
const owners = new Map<number, number>();

/** The elements of a tensor in WebAssembly memory. */
export class Block extends Resident {
  constructor(
    handle: number,
    readonly address: number,
    readonly dtype: DType,
    readonly count: number,
  ) {
    super(handle);
    owners.set(address, (owners.get(address) ?? 0) + 1);
  }

  get shared(): boolean {
    return owners.get(this.address) !== 1;
  }

  /** Valid until the next call into WebAssembly. */
  view(): DataArrays[DType] {
    const { address, count } = this;
    const Elements = ARRAYS[this.dtype];
    return new Elements(heapTo(address + count * Elements.BYTES_PER_ELEMENT).buffer, address, count);
  }

  free(fate = DISPOSED): void {
    if (!this.handle) return;
    runtime().native._release_tensor(this.handle);
    this.handle = 0;
    this.fate = fate;
    const others = (owners.get(this.address) ?? 1) - 1;
    if (others) owners.set(this.address, others);
    else owners.delete(this.address);
  }
}
