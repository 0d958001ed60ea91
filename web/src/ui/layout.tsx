import type { ComponentChildren } from 'preact';
import { useId, useRef } from 'preact/hooks';
import { formatNumber, formatShape } from '../data/format';
import { RefusalNote, useStale } from './refusal';
import { SideLabel } from './side';

interface CardProps {
  title: string;
  /** A sentence on how to read or use it. */
  hint?: ComponentChildren;
  actions?: ComponentChildren;
  busy?: boolean;
  /** Whether it is the view's first card, where a refusal is explained. */
  lead?: boolean;
  /** For a card that shows one side of a comparison: how it says which. */
  side?: 'switch' | 'tag';
  children: ComponentChildren;
}

export function Card({ title, hint, actions, busy, lead, side, children }: CardProps) {
  const id = useId();
  const stale = useStale();
  return (
    <section class="card" aria-labelledby={id} data-busy={busy ? '' : undefined} data-stale={stale ? '' : undefined}>
      <header>
        <div>
          <div class="card-title">
            <h2 id={id}>{title}</h2>
            {side && <SideLabel kind={side} />}
          </div>
          {hint && <p class="hint">{hint}</p>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </header>
      {children}
      {lead && <RefusalNote />}
    </section>
  );
}

interface FigureProps {
  title: string;
  shape?: readonly number[];
  onDrop?: ((event: DragEvent) => void) | undefined;
  children: ComponentChildren;
}

export function Figure({ title, shape, onDrop, children }: FigureProps) {
  return (
    <figure aria-label={title} onDrop={onDrop}>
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

/** What the marks on a grid mean, by kind of mark. Those that are `false` are not on it. */
export function MarkLegend({ marks }: { marks: Readonly<Record<string, string | false>> }) {
  return (
    <div class="legend">
      {Object.entries(marks).map(
        ([mark, meaning]) =>
          meaning && (
            <span key={mark}>
              <i data-marks={mark} />
              {meaning}
            </span>
          ),
      )}
    </div>
  );
}

interface ExplanationProps {
  title: string;
  steps: Readonly<Record<string, ComponentChildren>>;
  /** Keeps it from shrinking, so that what is being dragged below it stays under the pointer. */
  held?: boolean;
}

/** The arithmetic behind one output cell, a step to a line. */
export function Explanation({ title, steps, held }: ExplanationProps) {
  const box = useRef<HTMLDivElement>(null);
  const minHeight = held ? `${box.current?.offsetHeight ?? 0}px` : undefined;
  return (
    <div ref={box} class="explanation" role="group" aria-label="Arithmetic" style={{ minHeight }}>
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
      ))}{' '}
      <span class="term">
        = <b>{formatNumber(total)}</b>
      </span>
    </>
  );
}
