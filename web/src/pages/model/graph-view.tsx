import type { TargetedKeyboardEvent } from 'preact';
import { useId, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { clamp } from '../../data/cells';
import { formatNumber } from '../../data/format';
import { NODE, type Graph, type GraphEdge } from './jobs/graph';

export interface GraphViewProps {
  graph: Graph;
  selected: number;
  /** By step, whether it agrees with its recorded result. */
  verdicts: ReadonlyMap<number, 'agrees' | 'differs' | 'first'>;
  onSelect: (index: number) => void;
}

const formatShare = (share: number): string =>
  share < 0.001 ? '≈ 0%' : `${formatNumber(Number((100 * share).toFixed(1)))}%`;

const VERDICTS = { agrees: '✓', differs: '≠', first: 'first ≠' };
const KEYS: Readonly<Record<string, number>> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

const pathOf = (edges: readonly GraphEdge[]): string => edges.map(({ points }) => `M${points.join('L')}`).join('');

/** The graph, in a box that scrolls. It is one Tab stop, and the arrow keys walk the steps in the order that they run. */
export function GraphView({ graph, selected, verdicts, onSelect, zoom }: GraphViewProps & { zoom: number }) {
  const { nodes, edges, width, height } = graph;
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const allEdges = useMemo(() => pathOf(edges), [edges]);
  const largest = Math.max(...nodes.map(({ share }) => share));

  // Not scrollIntoView, which would move the page as well.
  useLayoutEffect(() => {
    const [view, node] = [box.current, nodes[selected]];
    if (!view || !node) return;
    const reveal = (): void => {
      const [x, y] = [zoom * node.x - view.clientWidth / 2, zoom * node.y - view.clientHeight / 2];
      if (2 * Math.abs(x - view.scrollLeft) > view.clientWidth - zoom * NODE.width) view.scrollLeft = x;
      if (2 * Math.abs(y - view.scrollTop) > view.clientHeight - zoom * NODE.height) view.scrollTop = y;
    };
    // It is called at once, and again when the box follows the height of the card beside it.
    const observer = new ResizeObserver(reveal);
    observer.observe(view);
    return () => observer.disconnect();
  }, [graph, selected, zoom]);

  const walk = (event: TargetedKeyboardEvent<HTMLElement>): void => {
    const by = KEYS[event.key];
    if (by === undefined) return;
    event.preventDefault();
    onSelect(clamp(selected + by, 0, nodes.length - 1));
  };

  return (
    <div
      ref={box}
      class="graph"
      role="listbox"
      aria-label="Steps"
      aria-activedescendant={`${id}-${selected}`}
      tabIndex={0}
      onKeyDown={walk}
    >
      <div style={{ width: `${zoom * width}px`, height: `${zoom * height}px` }}>
        <div style={{ scale: String(zoom), '--width': `${NODE.width}px`, '--height': `${NODE.height}px` }}>
          <svg {...{ width, height }} aria-hidden="true">
            <path d={allEdges} />
            <path class="near" d={pathOf(edges.filter(({ from, to }) => from === selected || to === selected))} />
          </svg>
          {nodes.map(({ name, op, shape, share, hasNaN, x, y }, index) => {
            const verdict = verdicts.get(index);
            return (
              <div
                key={index}
                id={`${id}-${index}`}
                role="option"
                title={name}
                aria-selected={index === selected}
                data-verdict={verdict}
                style={{ left: `${x}px`, top: `${y}px`, '--share': share && share / largest }}
                onClick={() => onSelect(index)}
              >
                <b>{op}</b>
                <span>{op !== 'input' && largest > 0 && formatShare(share)}</span>
                <code>{shape.join('×') || 'scalar'}</code>
                <em>{hasNaN ? 'NaN' : verdict && VERDICTS[verdict]}</em>
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}
