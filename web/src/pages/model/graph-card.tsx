import type { TargetedMouseEvent } from 'preact';
import { useState } from 'preact/hooks';
import { clamp } from '../../data/cells';
import { formatCount } from '../../data/format';
import { Card } from '../../ui/layout';
import { GraphView, type GraphViewProps } from './graph-view';

const ZOOMS = [0.25, 0.5, 0.75, 1];

/** A bar for the time of each step, from the first to the last. A click selects one. */
function Timeline({ graph: { nodes }, selected, onSelect }: GraphViewProps) {
  const largest = Math.max(...nodes.map(({ share }) => share)) || 1;
  const bars = nodes.map(({ share }, index) => `M${index} 1v${-Math.max(share / largest, 0.03)}h0.9V1z`);
  const pick = ({ currentTarget, clientX }: TargetedMouseEvent<SVGSVGElement>): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    onSelect(clamp(Math.floor(((clientX - left) / width) * nodes.length), 0, nodes.length - 1));
  };
  return (
    <svg
      class="timeline"
      viewBox={`0 0 ${nodes.length} 1`}
      preserveAspectRatio="none"
      aria-hidden="true"
      onClick={pick}
    >
      <path d={bars.join('')} />
      <line x1={selected + 0.45} x2={selected + 0.45} y2="1" />
    </svg>
  );
}

export function GraphCard(props: GraphViewProps & { busy: boolean }) {
  const { graph, selected, onSelect, busy } = props;
  const { nodes } = graph;
  const [zoom, setZoom] = useState(1);
  const [sought, seek] = useState('');
  const text = sought.trim().toLowerCase();
  const found = nodes.flatMap(({ name, op }, index) =>
    text && `${op} ${name}`.toLowerCase().includes(text) ? [index] : [],
  );
  const steps = nodes.filter(({ op }) => op !== 'input').length;
  const timed = nodes.some(({ share }) => share > 0);
  const slowest = nodes.reduce((best, { share }, index) => (share > (nodes[best]?.share ?? 0) ? index : best), 0);
  const firstNaN = nodes.findIndex(({ hasNaN }) => hasNaN);
  const zoomButton = (by: number, label: string, sign: string) => {
    const next = ZOOMS[ZOOMS.indexOf(zoom) + by];
    return (
      <button type="button" class="quiet" aria-label={label} disabled={!next} onClick={() => setZoom(next ?? zoom)}>
        {sign}
      </button>
    );
  };

  return (
    <Card
      title="Graph"
      busy={busy}
      hint={`${formatCount(steps)} ${steps === 1 ? 'step' : 'steps'}, ${timed ? 'each with its share of the time, unfused' : 'too quick for the browser’s clock'}.`}
    >
      <form
        class="actions graph-tools"
        onSubmit={(event) => {
          event.preventDefault();
          onSelect(found.find((index) => index > selected) ?? found[0] ?? selected);
        }}
      >
        <input
          type="text"
          aria-label="Find a step"
          placeholder="Find a step"
          enterkeyhint="search"
          value={sought}
          onInput={({ currentTarget }) => seek(currentTarget.value)}
        />
        {zoomButton(-1, 'Zoom out', '−')}
        {zoomButton(1, 'Zoom in', '+')}
      </form>
      {text && (
        <p class="hint" role="status">
          {found.length > 0 ? `${found.length} found. Enter goes to the next.` : 'No step has that operator or name.'}
        </p>
      )}
      <Timeline {...props} />
      <GraphView {...props} zoom={zoom} />
      <div class="actions">
        <button type="button" class="quiet small" disabled={!timed} onClick={() => onSelect(slowest)}>
          Slowest step
        </button>
        {firstNaN >= 0 ? (
          <button type="button" class="quiet small alarm" onClick={() => onSelect(firstNaN)}>
            NaN first appears at step {firstNaN}
          </button>
        ) : (
          <span class="hint">No step gives NaN.</span>
        )}
      </div>
    </Card>
  );
}
