// What the drivers ask of a contestant, be it a page, a C++ program or a Python one.

/** What is timed: one of the 19 workloads, a model, a function or a frame. It travels as JSON. */
export interface Named {
  name: string;
}

export type Command<W extends Named = Named> =
  /** Loads the library. Answers with its version, if it is a peer that knows it. */
  | { action: 'start'; threads: number }
  /**
   * Sets up one form of a call under the name `slot`. `files` are what it cannot make itself: inputs, or a model.
   * For a model, answers with the milliseconds that loading it took.
   */
  | { action: 'prepare'; slot: string; workload: W; form: string; files: string[] }
  /** Sets up `amount` flops of multiply-adds, or a copy that reads and writes `amount` bytes in all. */
  | { action: 'limit'; slot: string; form: 'multiply-add' | 'copy'; amount: number }
  /** Calls once and writes the results, in PyTorch's layout, one after another as float32. */
  | { action: 'save'; slot: string; to: string }
  /** Answers with the milliseconds that so many calls took. */
  | { action: 'time'; slot: string; calls: number }
  | { action: 'clear' };

export interface Contestant {
  version: string | undefined;
  /** How long the library took to load, and to obey the commands that it was started with. */
  startMs: number;
  send(command: Command): Promise<unknown>;
  output(slot: string): Promise<Float32Array>;
  /** The most memory it has used, or NaN where the system does not tell. */
  peakBytes(): Promise<number>;
  close(): Promise<void>;
}

/** A library in a comparison. */
export interface Entrant<W extends Named> {
  name: string;
  start(first?: Command[]): Promise<Contestant>;
  /** The ways in which it can run a workload; none if it cannot. */
  forms(workload: W): string[];
  files?(workload: W, form: string): string[];
  /** How far its quantized codes may be from TensorFlow's. */
  codeError?: number;
}
