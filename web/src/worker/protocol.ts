import type { Side } from '../state/link';

export interface JobRequest {
  readonly id: number;
  readonly name: string;
  readonly input: unknown;
}

export type JobReply =
  | { readonly id: number; readonly output: unknown }
  | { readonly id: number; readonly error: string; readonly side: Side };

/** A job's refusal, and the side of a comparison whose options caused it. */
export class JobError extends Error {
  readonly side: Side;

  constructor(message: string, side: Side) {
    super(message);
    this.side = side;
  }
}
