import { work, workloads, type Workload } from '../../../../bench/workloads.ts';
import { Card } from '../../ui/layout';
import type { Times } from './reference';

export const FAMILIES = [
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

interface FamilyCardProps {
  family: (typeof FAMILIES)[number];
  times: Times;
  reference: Times;
}

const MOST_DECIMALS = 4;

/** Three digits, as in the manual. Unseen zeros follow them, so that a column's decimal points line up. */
function TimeCell({ time }: { time: number | undefined }) {
  const text = time === undefined ? '–' : time < 100 ? time.toPrecision(3) : time.toFixed(1);
  const decimals = text.split('.')[1]?.length ?? MOST_DECIMALS;
  return <td data-padding={'0'.repeat(Math.max(0, MOST_DECIMALS - decimals))}>{text}</td>;
}

export function FamilyCard({ family: { title, unit, amount, members }, times, reference }: FamilyCardProps) {
  const rateOf = (workload: Workload, from: Times): number =>
    work(workload)[amount] / (from[workload.name] ?? Infinity) / 1e6;
  const fastest = Math.max(...members.flatMap((workload) => [rateOf(workload, times), rateOf(workload, reference)]));
  const bar = (rate: number, whose: string) => (
    <span class={`rate ${whose}`} style={{ '--share': rate / fastest }}>
      {rate > 0 && rate.toFixed(1)}
    </span>
  );
  return (
    <Card title={title}>
      <table class="speeds">
        <thead>
          <tr>
            <th scope="col">Workload</th>
            <th scope="col">Here, ms</th>
            <th scope="col">Reference, ms</th>
            <th scope="col">{unit}</th>
          </tr>
        </thead>
        <tbody>
          {members.map((workload) => (
            <tr key={workload.name}>
              <th scope="row">
                {workload.name} <span class="hint">{workload.about}</span>
              </th>
              <TimeCell time={times[workload.name]} />
              <TimeCell time={reference[workload.name]} />
              <td>
                {bar(rateOf(workload, times), 'here')}
                {bar(rateOf(workload, reference), 'reference')}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
