import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Cells } from '../data/cells';
import { naming, NUMBER_FILES, readCells } from '../data/files';
import { formatShape, messageOf } from '../data/format';
import { parseNumbers, type Commas, type ParsedNumbers } from '../data/parse-numbers';
import { notify } from '../state/notices';
import { ErrorText } from './control';
import { FileButton, Segmented } from './inputs';

/** Takes new numbers, or throws to refuse them. */
export type Accept = (cells: Cells) => void;

export function deliver({ cells, notice = '' }: ParsedNumbers, name: string, accept: Accept): void {
  accept(cells);
  notify(`Read ${formatShape(cells.shape)} as ${name}. ${notice}`.trim());
}

const COMMAS: readonly { id: Commas; label: string }[] = [
  { id: 'auto', label: 'work it out' },
  { id: 'separator', label: 'separators' },
  { id: 'decimal', label: 'decimal marks' },
  { id: 'thousands', label: 'thousands' },
];

export interface RefusedText {
  readonly text: string;
  readonly problem: string;
}

interface PasteDialogProps {
  name: string;
  accept: Accept;
  /** What was pasted into a cell and refused, to be mended here. */
  refused?: RefusedText;
  onClose: () => void;
}

export function PasteDialog({ name, accept, refused, onClose }: PasteDialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [text, setText] = useState(refused?.text ?? '');
  const [commas, setCommas] = useState<Commas>('auto');
  const [problem, setProblem] = useState(refused?.problem);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const finish = (work: Promise<void>): void => {
    work.then(
      () => dialog.current?.close(),
      (error: unknown) => setProblem(messageOf(error)),
    );
  };
  const take = async (read: () => ParsedNumbers | Promise<ParsedNumbers>): Promise<void> =>
    deliver(await read(), name, accept);
  return (
    <dialog ref={dialog} aria-label={`Paste ${name}`} onClose={onClose}>
      <article>
        <h2>Paste {name}</h2>
        <p class="hint">As Python, NumPy or PyTorch print them, or from a spreadsheet. Nothing leaves this browser.</p>
        <textarea
          aria-label="Numbers"
          rows={7}
          spellcheck={false}
          placeholder={'tensor([[1., 2.],\n        [3., 4.]])'}
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
        <div class="actions commas">
          Commas are <Segmented label="Commas are" value={commas} choices={COMMAS} onChange={setCommas} />
        </div>
        <ErrorText text={problem} />
        <footer class="actions">
          <FileButton
            label="Open .npy or CSV…"
            accept={NUMBER_FILES}
            onFile={(file) => finish(naming(file, () => take(() => readCells(file, commas))))}
          />
          <button type="button" class="quiet" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="button" onClick={() => finish(take(() => parseNumbers(text, commas)))}>
            Use these numbers
          </button>
        </footer>
      </article>
    </dialog>
  );
}

export function PasteButton({ name, accept }: { name: string; accept: Accept }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="quiet small" onClick={() => setOpen(true)}>
        Paste {name}…
      </button>
      {open && <PasteDialog name={name} accept={accept} onClose={() => setOpen(false)} />}
    </>
  );
}
