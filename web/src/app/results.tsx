import type { ComponentType } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { Cells } from '../data/cells';
import { messageOf } from '../data/format';
import type { Settings } from '../state/fields';
import type { Side } from '../state/link';
import { address, type Address } from '../state/location';
import { CellsEditor } from '../ui/cells-editor';
import { Card } from '../ui/layout';
import { useReport, type ViewProps } from './page';

interface Outcome<S, R> {
  /** Missing if no call has worked since the visitor came to this address. */
  readonly good: { readonly settings: S; readonly result: R } | undefined;
  readonly error?: string;
}

/** `compute(settings)`. If that is refused: the last outcome, with the error. */
export function useLastGood<S, R>(settings: S, compute: (settings: S) => R): Outcome<S, R> {
  const last = useRef<{ visit: Address; settings: S; result: R } | undefined>(undefined);
  return useMemo(() => {
    const visit = address.peek();
    try {
      return { good: (last.current = { visit, settings, result: compute(settings) }) };
    } catch (error) {
      return { good: last.current?.visit === visit ? last.current : undefined, error: messageOf(error) };
    }
  }, [settings]);
}

export interface ResultProps<S extends Settings, R> extends ViewProps<S> {
  /** The chosen side's settings as they are, even if refused. */
  readonly edited: S;
  /** The chosen side's last good result, and the settings that it came from. */
  readonly result: R;
  readonly settings: S;
  /** Both results, while comparing. */
  readonly sides: Readonly<Record<Side, R>> | null;
}

/** Stands in for a view whose call has never worked. It has the call's numbers, so that they can be mended. */
function NoResult<S extends Settings>({ edited, fields, set }: ViewProps<S> & { edited: S }) {
  const tensors = fields.filter(
    ({ name, type, help, sizedByOptions }) => type === 'tensor' && !help && !sizedByOptions && edited[name],
  );
  const hint = `This call is refused. Change its options${tensors.length > 0 ? ' or its numbers' : ''}.`;
  return (
    <Card title="No result" lead side="switch" hint={hint}>
      <div class="figures">
        {tensors
          .filter(({ nullable }) => !nullable)
          .map(({ name, fit }) => (
            <CellsEditor
              key={name}
              name={name}
              values={edited[name] as Cells}
              onChange={(cells) => set({ [name]: fit?.(cells) ?? cells } as Partial<S>)}
            />
          ))}
      </div>
      <div class="actions">
        {tensors
          .filter(({ nullable }) => nullable)
          .map(({ name }) => (
            <button key={name} type="button" class="quiet small" onClick={() => set({ [name]: null } as Partial<S>)}>
              Reset {name}
            </button>
          ))}
      </div>
    </Card>
  );
}

/** A view of small work, which runs for both sides on the page's own thread. */
export function withResults<S extends Settings, R>(
  compute: (settings: S) => R,
  Shown: ComponentType<ResultProps<S, R>>,
): ComponentType<ViewProps<S>> {
  return (props) => {
    const { a, b, side } = props;
    const first = useLastGood(a, compute);
    const second = useLastGood(b ?? undefined, (settings) => settings && compute(settings));
    const ofB = second.error !== undefined && (side === 'b' || first.error === undefined);
    const [goodA, goodB] = [first.good, second.good?.result ? (second.good as typeof first.good) : undefined];
    const [edited, chosen] = side === 'b' && b ? [b, goodB] : [a, goodA];
    const shown = goodA && (!b || goodB) ? chosen : undefined;
    useReport(props.report, ofB ? 'b' : 'a', ofB ? second.error : first.error, shown !== undefined);
    if (!shown) return <NoResult {...props} edited={edited} />;
    const sides = b && goodA && goodB ? { a: goodA.result, b: goodB.result } : null;
    return <Shown {...props} {...{ edited, sides }} settings={shown.settings} result={shown.result} />;
  };
}
