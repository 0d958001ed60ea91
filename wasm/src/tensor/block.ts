import { ARRAYS, copyData, type DType, type TensorData } from './dtype.js';
import { OUT_OF_MEMORY, refuse } from '../error.js';
import { allocate, countOf } from './input.js';
import { heapTo, Kind, runtime } from '../native.js';

/** Cloudflare Workers have no such registry before the compatibility date 2025-05-05. */
const dropped =
  typeof FinalizationRegistry === 'function'
    ? new FinalizationRegistry<Resident>((resident) => {
        resident.free();
      })
    : undefined;

/** A C++ object that JavaScript owns. C++ reads the handle at the moment of use, so a stale one cannot reach it. */
export abstract class Resident {
  readonly kind = Kind.Resident;
  /** Why it can no longer be used, worded to follow the object's name. */
  fate = '';
  #awaitsCollection = false;

  constructor(public handle: number) {}

  /** Deletes the C++ object. */
  protected abstract delete(): void;

  /** Frees it once `owner` has been garbage-collected, if nothing has before. */
  freeWith(owner: object): void {
    dropped?.register(owner, this, this);
    this.#awaitsCollection = true;
  }

  free(fate = 'has been disposed'): void {
    this.release();
    this.fate ||= fate;
  }

  protected release(): void {
    if (!this.handle) return;
    this.delete();
    this.handle = 0;
    if (this.#awaitsCollection) dropped?.unregister(this);
  }
}

const NO_VALUES =
  'the tensor has no values, since it depends on an input of a function that compile() is tracing or has traced; ' +
  'a replay could not repeat what was done with them, so do this outside that function';

/** The elements of a scoped or pinned tensor. They are in WebAssembly memory until the user asks for their array. */
export class Block extends Resident {
  /** The user may write to it at any time, so from then on it is the only copy. */
  array: TensorData | undefined;
  /** The live blocks of the scope that it belongs to. */
  #scope: Set<Block> | undefined;
  /** A module's parameter is the module's to free. */
  isParameter = false;
  /** Whether a module has handed this parameter out, so that the user may hold it too. */
  isLent = false;
  /** How often its elements have been changed or moved. */
  changes = 0;

  constructor(
    handle: number,
    private address: number,
    readonly dtype: DType,
    readonly shape: readonly number[],
  ) {
    super(handle);
  }

  /** Takes elements of its own if they are shared, as those of a `reshape` are, and drops any packed copy of them. */
  prepareToWrite(caller: string): void {
    if (!this.handle) return;
    this.#requireValues(caller);
    this.changes++;
    this.address = runtime().native._elements_to_write(this.handle) >>> 0 || refuse(caller, OUT_OF_MEMORY);
  }

  /** Whether it is a placeholder that `compile` has handed out. */
  get isTraced(): boolean {
    return this.address === 0;
  }

  #requireValues(caller: string): void {
    if (this.isTraced) refuse(caller, NO_VALUES);
  }

  /** Valid until the next call into WebAssembly. */
  view(caller: string): TensorData {
    if (this.array) return this.array;
    this.#requireValues(caller);
    const count = countOf(this.shape);
    const Elements = ARRAYS[this.dtype];
    return new Elements(heapTo(this.address + count * Elements.BYTES_PER_ELEMENT).buffer, this.address, count);
  }

  /** Moves the elements into JavaScript's memory, if they are not there yet. */
  moveOut(caller: string): TensorData {
    this.array ??= allocate(caller, this.dtype, this.view(caller));
    this.release();
    return this.array;
  }

  /** Takes the elements of a block of the same type and shape, which is then freed. */
  takeElements(other: Block): void {
    this.changes++;
    if (this.array) {
      copyData(this.array, other.view('loadStateDict'));
    } else {
      [this.handle, other.handle] = [other.handle, this.handle];
      [this.address, other.address] = [other.address, this.address];
    }
    other.free();
  }

  get scope(): Set<Block> | undefined {
    return this.#scope;
  }

  joinScope(scope: Set<Block>): void {
    this.leaveScope();
    this.#scope = scope.add(this);
  }

  leaveScope(): void {
    this.#scope?.delete(this);
    this.#scope = undefined;
  }

  override free(fate?: string): void {
    super.free(fate);
    this.array = undefined;
    this.leaveScope();
  }

  protected delete(): void {
    this.changes++;
    runtime().native._release_tensor(this.handle);
  }
}
