import { longJob } from '../state/notices';
import type { jobs } from './jobs';
import { JobError, type JobReply, type JobRequest, type OnProgress } from './protocol';

type Jobs = typeof jobs;
export type JobName = keyof Jobs;
export type JobInput<Name extends JobName> = Parameters<Jobs[Name]>[0];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<Jobs[Name]>>;

/** A worker that starts with its first job, and again after it has stopped. */
export function connect() {
  const waiting = new Map<number, (reply: JobReply) => void>();
  let worker: Worker | undefined;
  let lastId = 0;

  function stop(error = 'The background worker stopped. Try again.'): void {
    worker?.terminate();
    worker = undefined;
    for (const [id, settle] of waiting) settle({ id, error, side: 'a' });
  }

  function start(): Worker {
    const started = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    started.addEventListener('message', ({ data }: MessageEvent<JobReply>) => waiting.get(data.id)?.(data));
    started.addEventListener('error', () => stop());
    return started;
  }

  const run = <Name extends JobName>(name: Name, input: JobInput<Name>, onProgress?: OnProgress) =>
    new Promise<JobOutput<Name>>((resolve, reject) => {
      const id = ++lastId;
      waiting.set(id, (reply) => {
        if ('progress' in reply) onProgress?.(reply.progress);
        else if ('error' in reply) reject(new JobError(reply.error, reply.side));
        else resolve(reply.output as JobOutput<Name>);
        if (!('progress' in reply)) waiting.delete(id);
      });
      (worker ??= start()).postMessage({ id, name, input } satisfies JobRequest);
    });
  return { run, stop };
}

/** Runs one of `jobs` in the worker that the pages share. */
export const runJob = connect().run;

const STOPPED = 'was stopped.';

/** Whether a job's error is the visitor's own Stop. */
export const wasStopped = (message: string): boolean => message.endsWith(STOPPED);

/** Shows the progress of `work`, with a button that stops its worker. */
export async function showingProgress<Output>(
  label: string,
  stop: (error: string) => void,
  work: (onProgress: OnProgress) => Promise<Output>,
): Promise<Output> {
  const stopThis = (): void => stop(`${label} ${STOPPED}`);
  const show = (share: number): void => {
    longJob.value = { label, share, stop: stopThis };
  };
  show(0);
  try {
    return await work(show);
  } finally {
    // A later job may have taken the notice over.
    if (longJob.peek()?.stop === stopThis) longJob.value = null;
  }
}

/** Runs a long job in a worker of its own, so that the page stays live. It shows its progress, and can be stopped. */
export function runLongJob<Name extends JobName>(
  label: string,
  name: Name,
  input: JobInput<Name>,
): Promise<JobOutput<Name>> {
  const { run, stop } = connect();
  return showingProgress(label, stop, (show) => run(name, input, show)).finally(stop);
}
