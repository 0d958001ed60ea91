import { call } from '../call/call.js';
import { refuse } from '../error.js';
import { Resident } from '../tensor/block.js';

/** One of core/src/graph/handles.h, which the operator `free` ends. */
export class Handle extends Resident {
  readonly #free: string;

  constructor(handle: number, free: string) {
    super(handle);
    this.#free = free;
  }

  /** The handle, for a call that names its owner as `noun`. */
  live(caller: string, noun: string): number {
    return this.fate ? refuse(caller, `the ${noun} ${this.fate}`) : this.handle;
  }

  protected delete(): void {
    call(this.#free, { handle: this.handle });
  }
}
