import { init } from 'kernlet';
import { messageOf } from '../data/format';
import { jobs } from './jobs';
import { JobError, type JobReply, type JobRequest, type OnProgress } from './protocol';

/** The buffers in a job's output. They move to the page rather than being copied, so a job must not keep them. */
function buffersIn(value: unknown, found = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) {
    if (value.buffer instanceof ArrayBuffer) found.add(value.buffer);
  } else if (typeof value === 'object' && value !== null) {
    for (const part of Object.values(value)) buffersIn(part, found);
  }
  return found;
}

async function run({ id, name, input }: JobRequest): Promise<void> {
  try {
    await init();
    const job = jobs[name as keyof typeof jobs] as (input: unknown, onProgress: OnProgress) => unknown;
    const output = await job(input, (progress) => postMessage({ id, progress } satisfies JobReply));
    postMessage({ id, output } satisfies JobReply, { transfer: [...buffersIn(output)] });
  } catch (error) {
    postMessage({ id, error: messageOf(error), side: error instanceof JobError ? error.side : 'a' } satisfies JobReply);
  }
}

// One job at a time, so that none frees a photo that another is waiting for.
let queue = Promise.resolve();
addEventListener('message', ({ data }: MessageEvent<JobRequest>) => {
  queue = queue.then(() => run(data));
});
