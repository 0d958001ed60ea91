import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';
import { COLOUR_MAPS, css, INFINITY_COLOUR, MINUS_INFINITY_COLOUR, NAN_COLOUR, type Scale } from '../data/colours';
import { formatNumber, formatShape } from '../data/format';

interface CardProps {
  title: string;
  /** A sentence on how to read or use it. */
  hint?: ComponentChildren;
  actions?: ComponentChildren;
  busy?: boolean;
  children: ComponentChildren;
}

export function Card({ title, hint, actions, busy, children }: CardProps) {
  const id = useId();
  return (
    <section class="card" aria-labelledby={id} data-busy={busy ? '' : undefined}>
      <header>
        <div>
          <h2 id={id}>{title}</h2>
          {hint && <p class="hint">{hint}</p>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

interface FigureProps {
  title: string;
  shape?: readonly number[];
  children: ComponentChildren;
}

export function Figure({ title, shape, children }: FigureProps) {
  return (
    <figure aria-label={title}>
      <figcaption>
        <strong>{title}</strong> {shape && <span class="shape">{formatShape(shape)}</span>}
      </figcaption>
      {children}
    </figure>
  );
}

/** Named figures in a row. */
export function Facts({ facts }: { facts: Readonly<Record<string, string | number>> }) {
  return (
    <dl class="facts">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name} data-fact={name}>
          <dt>{name}</dt>
          <dd>{typeof value === 'number' ? formatNumber(value) : value}</dd>
        </div>
      ))}
    </dl>
  );
}

const MARKED = { NaN: NAN_COLOUR, '∞': INFINITY_COLOUR, '−∞': MINUS_INFINITY_COLOUR };

interface ColourScaleProps {
  scale: Scale;
  /** Whose it is, where there are several. */
  name?: string | undefined;
  /** Leaves out the colours of NaN and the infinities, which are the same on every scale. */
  bare?: boolean;
}

export function ColourScale({ scale, name, bare }: ColourScaleProps) {
  const stops = COLOUR_MAPS[scale.map].filter((_, level) => level % 17 === 0).map(css);
  return (
    <div class="legend colour-scale">
      {name && <b>{name}</b>}
      <span>
        {formatNumber(scale.extent[0], 3)}
        <i class="ramp" style={{ background: `linear-gradient(to right, ${stops.join()})` }} />
        {formatNumber(scale.extent[1], 3)}
      </span>
      {Object.entries(bare ? {} : MARKED).map(([value, colour]) => (
        <span key={value}>
          <i style={{ background: css(colour) }} />
          {value}
        </span>
      ))}
    </div>
  );
}

/** What the marks on a grid mean, by kind of mark. */
export function MarkLegend({ marks }: { marks: Readonly<Record<string, string>> }) {
  return (
    <div class="legend">
      {Object.entries(marks).map(([mark, meaning]) => (
        <span key={mark}>
          <i data-marks={mark} />
          {meaning}
        </span>
      ))}
    </div>
  );
}

/** The arithmetic behind one output cell, a step to a line. */
export function Explanation({ title, steps }: { title: string; steps: Readonly<Record<string, ComponentChildren>> }) {
  return (
    <div class="explanation" role="group" aria-label="Arithmetic">
      <h3>{title}</h3>
      <dl>
        {Object.entries(steps).map(
          ([name, working]) =>
            working && (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{working}</dd>
              </div>
            ),
        )}
      </dl>
    </div>
  );
}

/** `terms` with plus signs between them; a line breaks only there. */
export function Sum({ terms, total }: { terms: readonly string[]; total: number }) {
  return (
    <>
      {terms.map((term, index) => (
        <span key={index}>
          {index > 0 && ' + '}
          <span class="term">{term}</span>
        </span>
      ))}
      {' = '}
      <b>{formatNumber(total)}</b>
    </>
  );
}
