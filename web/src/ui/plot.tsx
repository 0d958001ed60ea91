import { plot, type PlotOptions } from '@observablehq/plot';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useWidth } from './use-width';

/** Series colours, which follow the theme. */
export const INK = {
  main: 'var(--series-main)',
  second: 'var(--series-second)',
  third: 'var(--series-third)',
  mark: 'var(--mark)',
  strong: 'var(--text)',
  faint: 'var(--faint)',
} as const;

/** A plot is built anew each time, so in a drag it rests this long between drawings. */
const REST_MS = 100;

/** The swatch of a dashed line. */
export const dashed = (ink: string): string =>
  `repeating-linear-gradient(to right, ${ink} 0 35%, transparent 0 65%) center / 100% 3px no-repeat`;

interface PlotProps {
  /** What the plot shows, for those who cannot see it. */
  label: string;
  /** `options` is called again when the width changes. */
  options: (width: number) => PlotOptions;
  /** Colours, by the name of their series. */
  legend?: Readonly<Record<string, string>>;
}

/** An Observable Plot as wide as its place. */
export function Plot({ label, options, legend }: PlotProps) {
  const host = useRef<HTMLDivElement>(null);
  const width = useWidth(host);
  const drawn = useRef(-Infinity);
  useLayoutEffect(() => {
    if (width === 0) return undefined;
    const draw = (): void => {
      const drawing = plot({ width, height: 260, marginBottom: 40, marginTop: 28, ...options(width) });
      drawing.setAttribute('aria-hidden', 'true');
      host.current?.replaceChildren(drawing);
      drawn.current = performance.now();
    };
    const wait = drawn.current + REST_MS - performance.now();
    const timer = wait > 0 ? setTimeout(draw, wait) : undefined;
    if (wait <= 0) draw();
    return () => clearTimeout(timer);
  });
  return (
    <div class="plot">
      <div ref={host} role="img" aria-label={label} />
      <div class="legend">
        {Object.entries(legend ?? {}).map(([name, background]) => (
          <span key={name}>
            <i style={{ background }} />
            {name}
          </span>
        ))}
      </div>
    </div>
  );
}
