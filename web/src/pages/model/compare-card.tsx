import { useLayoutEffect, useRef } from 'preact/hooks';
import { ListingsCard } from '../../code/listings-card';
import { formatCount, formatNumber, formatShape } from '../../data/format';
import { ErrorText } from '../../ui/control';
import { FileButton } from '../../ui/inputs';
import { SaveButton } from '../../ui/save';
import type { Comparison, Match } from './jobs/compare';
import type { Run } from './jobs/session';
import { inputFile, recordingCode } from './snippets';
import { askModel } from './use-run';

interface VerdictProps {
  run: Run;
  comparison: Comparison;
  /** The first match that is out of tolerance. */
  first: Match | undefined;
  onShow: (match: Match) => void;
  onClear: () => void;
}

const counted = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

function sentenceOf({ run: { graph, inputs }, comparison, first }: VerdictProps): string {
  const { matches, reachesOutputs } = comparison;
  const node = first && graph.nodes[first.index];
  if (!first || !node) {
    const compared = matches.filter(({ index }) => graph.nodes[index]?.op !== 'input').length;
    if (compared === 0) return 'No recorded result could be matched to a step, so nothing was compared.';
    if (!reachesOutputs) {
      return `The model’s output could not be compared, so it may differ. Look after step ${matches.at(-1)?.index}, the last of ${counted(compared, 'step')} that agreed.`;
    }
    const worst = formatNumber(Math.max(...matches.map(({ error }) => error)), 2);
    return `No difference in the ${counted(compared, 'step')} that could be compared. The largest error is ${worst}.`;
  }
  const by = first.otherShape
    ? `in shape: ${formatShape(node.shape)} here, and ${formatShape(first.otherShape)} recorded`
    : Number.isFinite(first.error)
      ? `by ${formatNumber(first.error, 2)} of the recorded result’s largest size`
      : 'beyond measure: one has NaN or infinity where the other has not, or the recorded result is all zeros';
  if (node.op === 'input') return `The input itself differs, ${by}. Save the input, and record again.`;
  const skipped = first.index - 1 - (matches[matches.indexOf(first) - 1]?.index ?? inputs.length - 1);
  const gap =
    skipped > 0
      ? ` The ${skipped > 1 ? `${skipped} steps` : 'step'} before it could not be compared, so look there too.`
      : '';
  return `Step ${first.index}, ${node.op}, is the first to differ, ${by}. It was compared with ${first.name}.${gap}`;
}

/** The recording whose verdict was last brought into view. Coming Back to the page must not do that again. */
let announced: string | undefined;

/** What a recording says of the run. */
export function Verdict(props: VerdictProps) {
  const { comparison, first, onShow, onClear } = props;
  const { url, unmatched, reachesOutputs } = comparison;
  const box = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (announced !== url) box.current?.scrollIntoView({ block: 'nearest' });
    announced = url;
  }, [url]);
  const verdict = first ? 'differs' : reachesOutputs ? 'agrees' : 'open';
  return (
    <section ref={box} class="card verdict" aria-label="Comparison" data-verdict={verdict}>
      <header>
        <p role="status">{sentenceOf(props)}</p>
        <div class="actions">
          {first && (
            <button type="button" class="quiet" onClick={() => onShow(first)}>
              Show that step
            </button>
          )}
          <button type="button" class="quiet" onClick={onClear}>
            Stop comparing
          </button>
        </div>
      </header>
      {unmatched.length > 0 && (
        <details>
          <summary>{counted(unmatched.length, 'recorded result')} could not be matched to a step</summary>
          <ul tabIndex={0}>
            {unmatched.map(([name, reason]) => (
              <li key={name}>
                <code>{name}</code> {reason}
              </li>
            ))}
          </ul>
        </details>
      )}
    </section>
  );
}

export function RecordCard({
  run,
  problem,
  onFile,
}: {
  run: Run;
  problem: string | undefined;
  onFile: (file: File) => void;
}) {
  const { id, inputs } = run;
  return (
    <ListingsCard
      title="Find the first layer that differs"
      hint={
        <>
          Save the input, run this Python beside it, and drop <code>recorded.npz</code> on the page. For a port by hand,
          see <a href="#/manual/recipes?at=finding-the-first-layer-that-differs">the recipe</a>.
        </>
      }
      listings={recordingCode(run)}
    >
      <div class="actions">
        {inputs.map(({ name }, index) => (
          <SaveButton
            key={name}
            what={inputs.length > 1 ? `input ${name}` : 'input'}
            file={inputFile(inputs.length, index)}
            make={() => askModel('saveStep', { id, index })}
          />
        ))}
        <FileButton label="Open a recording…" accept=".npz" onFile={onFile} />
      </div>
      <ErrorText text={problem} />
    </ListingsCard>
  );
}
