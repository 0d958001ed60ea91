import type { Side } from '../state/link';

/** Is told the share of a job that is done, from 0 to 1. */
export type OnProgress = (share: number) => void;

export interface JobRequest {
  readonly id: number;
  readonly name: string;
  readonly input: unknown;
}

export type JobReply =
  | { readonly id: number; readonly progress: number }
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
