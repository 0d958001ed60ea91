import { signal } from '@preact/signals';
import { useEffect, useRef, useState } from 'preact/hooks';
import { workloads } from '../../../../bench/workloads.ts';
import { messageOf } from '../../data/format';
import { ErrorText } from '../../ui/control';
import { CopyButton } from '../../ui/inputs';
import { runJob } from '../../worker/client';
import { FAMILIES, FamilyCard } from './family-card';
import { loadReference, type Reference, type Times } from './reference';

/** Kept while the visitor is on other pages. */
const measured = signal<Times>({});

export function SpeedPage() {
  const times = measured.value;
  const [current, setCurrent] = useState<string>();
  const [error, setError] = useState<string>();
  const [reference, setReference] = useState<Reference>();
  const runs = useRef(0);
  const stop = (): void => {
    runs.current++;
    setCurrent(undefined);
  };
  useEffect(() => stop, []);
  useEffect(() => {
    loadReference().then(setReference, (thrown: unknown) => setError(messageOf(thrown)));
  }, []);

  const start = async (): Promise<void> => {
    const run = ++runs.current;
    measured.value = {};
    setError(undefined);
    try {
      for (const { name } of workloads) {
        setCurrent(name);
        const time = await runJob('measureWorkload', name);
        if (run !== runs.current) return;
        measured.value = { ...measured.value, [name]: time };
      }
    } catch (thrown) {
      setError(messageOf(thrown));
    }
    if (run === runs.current) stop();
  };
  const done = Object.keys(times).length;
  const table = (): string =>
    ['workload\tmilliseconds', ...Object.entries(times).map((row) => row.join('\t'))].join('\n');

  return (
    <div class="speed-page" data-busy={(reference ?? error) ? undefined : ''}>
      <header class="hero">
        <h1>How fast is it on this machine?</h1>
        <p>
          The benchmark’s {workloads.length} workloads, on one thread, with their tensors already in WebAssembly memory.
          Each time is a median after a warm-up. Keep this tab in front while it runs.
        </p>
      </header>
      <div class="actions">
        <button type="button" onClick={current ? stop : () => void start()}>
          {current ? 'Stop' : 'Run the benchmark'}
        </button>
        <progress aria-label="Workloads measured" value={done} max={workloads.length} />
        <span class="hint" role="status">
          {done} of {workloads.length}
          {current && `, now ${current}`}
        </span>
        {done > 0 && !current && <CopyButton label="Copy the times" text={table} />}
      </div>
      <ErrorText text={error} />
      <div class="legend speed-key">
        <span>
          <i class="here" />
          here
        </span>
        <span>
          <i class="reference" />
          reference{reference && `: ${reference.machine}`}
        </span>
        <a href="#/manual/performance?at=operators-in-the-browser">
          Performance: the method, and other libraries’ times
        </a>
      </div>
      {FAMILIES.map((family) => (
        <FamilyCard key={family.title} family={family} times={times} reference={reference?.times ?? {}} />
      ))}
    </div>
  );
}
