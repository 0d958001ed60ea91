import { useEffect, useRef, useState } from 'preact/hooks';
import { work, workloads, type Workload } from '../../../../tests/bench/workloads.ts';
import { formatNumber, formatTime, messageOf } from '../../data/format';
import { ErrorText } from '../../ui/control';
import { CopyButton } from '../../ui/inputs';
import { Card } from '../../ui/layout';
import { runJob } from '../../worker/client';

type Times = Readonly<Record<string, number>>;

const FAMILIES = [
  {
    title: 'Convolutions',
    unit: 'GFLOP/s',
    amount: 'flops',
    members: workloads.filter((workload) => work(workload).flops > 0),
  },
  {
    title: 'Sampling, pooling, loss and concatenation',
    unit: 'GB/s',
    amount: 'bytes',
    members: workloads.filter((workload) => work(workload).flops === 0),
  },
] as const;

function FamilyCard({
  family: { title, unit, amount, members },
  times,
}: {
  family: (typeof FAMILIES)[number];
  times: Times;
}) {
  const rateOf = (workload: Workload): number => work(workload)[amount] / (times[workload.name] ?? Infinity) / 1e6;
  const fastest = Math.max(...members.map(rateOf));
  return (
    <Card title={title}>
      <table class="speeds">
        <thead>
          <tr>
            <th scope="col">Workload</th>
            <th scope="col">Time</th>
            <th scope="col">{unit}</th>
          </tr>
        </thead>
        <tbody>
          {members.map((workload) => {
            const time = times[workload.name];
            return (
              <tr key={workload.name}>
                <th scope="row">
                  {workload.name} <span class="hint">{workload.about}</span>
                </th>
                <td>{time === undefined ? '–' : formatTime(time)}</td>
                <td>
                  <span class="rate" style={{ '--share': time === undefined ? 0 : rateOf(workload) / fastest }}>
                    {time === undefined ? '–' : formatNumber(rateOf(workload), 3)}
                  </span>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </Card>
  );
}

export function SpeedPage() {
  const [times, setTimes] = useState<Times>({});
  const [current, setCurrent] = useState<string>();
  const [error, setError] = useState<string>();
  const runs = useRef(0);
  const stop = (): void => {
    runs.current++;
    setCurrent(undefined);
  };
  useEffect(() => stop, []);

  const start = async (): Promise<void> => {
    const run = ++runs.current;
    setTimes({});
    setError(undefined);
    try {
      for (const { name } of workloads) {
        setCurrent(name);
        const time = await runJob('measureWorkload', name);
        if (run !== runs.current) return;
        setTimes((earlier) => ({ ...earlier, [name]: time }));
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
    <div class="speed-page">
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
      {FAMILIES.map((family) => (
        <FamilyCard key={family.title} family={family} times={times} />
      ))}
    </div>
  );
}
