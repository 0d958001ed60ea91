import { signal } from '@preact/signals';
import { useLayoutEffect } from 'preact/hooks';
import { messageOf } from '../../data/format';
import { connect, showingProgress, type JobInput, type JobName } from '../../worker/client';
import { useJob } from '../../worker/use-job';
import type { Run } from './jobs/session';
import type { RunRequest } from './request';

const worker = connect();

/** Asks the worker that holds the run. */
export const askModel = worker.run;
export const useModelJob = <Name extends JobName>(name: Name, input: JobInput<Name>) => useJob(name, input, askModel);

/** It outlasts the page, so that Back from an operator's page finds the run as it was. */
const latest = signal<{ key?: string; run?: Run | undefined; error?: string }>({});
let running: number | undefined;
let lastId = 0;

function cancel(): void {
  running = undefined;
  worker.stop();
  latest.value = { run: latest.peek().run };
}

async function start(request: RunRequest, key: string): Promise<void> {
  // Each run gets a new worker, as WebAssembly never gives memory back.
  cancel();
  const id = (running = ++lastId);
  const outcome = await showingProgress(`Running ${request.model.name}`, worker.stop, (onProgress) =>
    askModel('runModel', { id, request }, onProgress),
  ).then(
    (run) => ({ run }),
    (error: unknown) => ({ error: messageOf(error) }),
  );
  if (running !== id) return;
  running = undefined;
  latest.value = { key, ...outcome };
}

/** Keeps the model run on `request`. While it is `busy`, `run` is an earlier one, which the worker no longer has. */
export function useRun(request: RunRequest) {
  const key = JSON.stringify(request);
  useLayoutEffect(() => {
    if (latest.peek().key !== key) void start(request, key);
    return () => {
      if (running) cancel();
    };
  }, [key]);
  const busy = latest.value.key !== key;
  return {
    run: latest.value.run,
    error: busy ? undefined : latest.value.error,
    busy,
    again: () => void start(request, key),
  };
}

/** Gives nothing for a frame that a newer run cut short. */
export const askFrame = (input: JobInput<'viewFrame'>) =>
  askModel('viewFrame', input).catch((error: unknown) => {
    if (input.id === lastId) throw error;
    return undefined;
  });
