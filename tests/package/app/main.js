import { firstCall } from './first-call.js';

const threads = Number(new URLSearchParams(location.search).get('threads') ?? 1);
const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
const inWorker = new Promise((resolve) => {
  worker.onmessage = ({ data }) => resolve(data);
  worker.onerror = () => resolve('the worker did not start');
  worker.postMessage(threads);
});

Promise.all([firstCall(threads).catch(String), inWorker]).then(([page, fromWorker]) => {
  document.querySelector('output').textContent = JSON.stringify({ page, worker: fromWorker });
});
