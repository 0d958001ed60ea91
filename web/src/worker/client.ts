import type { jobs } from './jobs';
import { JobError, type JobReply, type JobRequest } from './protocol';

type Jobs = typeof jobs;
export type JobName = keyof Jobs;
export type JobInput<Name extends JobName> = Parameters<Jobs[Name]>[0];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<Jobs[Name]>>;

const waiting = new Map<number, (reply: JobReply) => void>();
let worker: Worker | undefined;
let lastId = 0;

function settle(reply: JobReply): void {
  waiting.get(reply.id)?.(reply);
  waiting.delete(reply.id);
}

function start(): Worker {
  const started = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  started.addEventListener('message', ({ data }: MessageEvent<JobReply>) => settle(data));
  started.addEventListener('error', () => {
    started.terminate();
    worker = undefined;
    for (const id of waiting.keys()) settle({ id, error: 'The background worker stopped. Try again.', side: 'a' });
  });
  return started;
}

/** Runs one of `jobs` in the worker. */
export function runJob<Name extends JobName>(name: Name, input: JobInput<Name>): Promise<JobOutput<Name>> {
  return new Promise((resolve, reject) => {
    const id = ++lastId;
    waiting.set(id, (reply) => {
      if ('error' in reply) reject(new JobError(reply.error, reply.side));
      else resolve(reply.output as JobOutput<Name>);
    });
    (worker ??= start()).postMessage({ id, name, input } satisfies JobRequest);
  });
}
