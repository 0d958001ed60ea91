import { plot, type PlotOptions } from '@observablehq/plot';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** Series colours, which follow the theme. */
export const INK = {
  main: 'var(--series-main)',
  second: 'var(--series-second)',
  third: 'var(--series-third)',
  mark: 'var(--mark)',
  faint: 'var(--faint)',
} as const;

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
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (host.current) {
      setWidth(host.current.clientWidth);
      observer.observe(host.current);
    }
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (width === 0) return;
    const drawing = plot({ width, height: 260, marginBottom: 40, marginTop: 28, ...options(width) });
    drawing.setAttribute('aria-hidden', 'true');
    host.current?.replaceChildren(drawing);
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
