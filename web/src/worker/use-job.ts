import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../data/format';
import { encodeValue } from '../state/fields';
import { address, type Address } from '../state/location';
import { useDragging } from '../ui/use-dragging';
import { runJob, type JobInput, type JobName, type JobOutput } from './client';
import { JobError } from './protocol';

export interface JobState<Output> {
  /** The latest output. A refusal leaves it in place, unless a link led to the refusal. */
  readonly output: Output | undefined;
  readonly error: JobError | undefined;
  /** Whether a newer output is on its way. */
  readonly busy: boolean;
}

/** The least time between two requests. More pictures than this would cost a slow machine its frames. */
const PACE_MS = 25;

// JSON alone would make NaN and the infinities all null.
const keyOf = (input: unknown): string =>
  JSON.stringify(input, (_, value: unknown) => (typeof value === 'number' ? encodeValue(value) : value));

/**
 * Keeps a job's output up to date with `input`, which is small plain data. One request is in the worker at a time;
 * of those made meanwhile, only the newest is sent. `run` chooses the worker.
 */
export function useJob<Name extends JobName>(
  name: Name,
  input: JobInput<Name>,
  run = runJob,
): JobState<JobOutput<Name>> {
  const key = keyOf(input);
  const [done, setDone] = useState<{ key?: string; output?: JobOutput<Name>; visit?: Address; error?: JobError }>({});
  const line = useRef<{ running: boolean; next?: { key: string; input: JobInput<Name> } | undefined }>({
    running: false,
  });

  useLayoutEffect(() => {
    const requests = line.current;
    requests.next = { key, input };
    const drain = async (): Promise<void> => {
      requests.running = true;
      for (let request = requests.next; request; request = requests.next) {
        requests.next = undefined;
        const [{ key }, visit] = [request, address.peek()];
        const paced = new Promise((resolve) => setTimeout(resolve, PACE_MS));
        try {
          setDone({ key, visit, output: await run(name, request.input) });
        } catch (thrown) {
          const error = thrown instanceof JobError ? thrown : new JobError(messageOf(thrown), 'a');
          setDone((previous) => ({ ...(previous.visit === visit && previous), key, error }));
        }
        await paced;
      }
      requests.running = false;
    };
    if (!requests.running) void drain();
    return () => {
      requests.next = undefined;
    };
  }, [name, key]);

  return { output: done.output, error: done.error, busy: done.key !== key };
}

/** Time for the browser to optimise a kernel that has just run for the first time. */
const OPTIMISE_MS = 250;

/**
 * As `useJob`, for a job that can answer with a preview. It is told of a drag, and run again when that pauses. A `cold`
 * answer is shown at once, and asked for again to get a true time.
 */
export function useDraggedJob<Name extends JobName>(
  name: Name,
  input: JobInput<Name> & object,
): JobState<JobOutput<Name>> {
  const dragging = useDragging(keyOf(input));
  const [round, setRound] = useState(0);
  const job = useJob(name, { ...input, dragging, round });
  const output: unknown = job.output;
  const cold = !job.error && output instanceof Object && 'cold' in output && output.cold === true;
  useLayoutEffect(() => {
    const timer = cold ? setTimeout(() => setRound(round + 1), OPTIMISE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [output]);
  return { ...job, busy: job.busy || dragging || cold };
}
