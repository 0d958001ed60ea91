import type { ComponentChildren, TargetedClipboardEvent } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { columnsOf, replace, resize, rowsOf, type Cells } from '../data/cells';
import { naming, NUMBER_FILES, readCells } from '../data/files';
import { formatShape, messageOf } from '../data/format';
import { parseNumber, parseNumbers, type Commas, type ParsedNumbers } from '../data/parse-numbers';
import type { Pair } from '../state/fields';
import { notify } from '../state/notices';
import { ErrorText, SizeEditor } from './control';
import { FileButton, Segmented } from './inputs';
import { Figure } from './layout';
import { NumberGrid, type NumberGridProps } from './number-grid';

/** Takes new numbers, or throws to refuse them. */
type Accept = (cells: Cells) => void;

function deliver({ cells, notice = '' }: ParsedNumbers, name: string, accept: Accept): void {
  accept(cells);
  notify(`Read ${formatShape(cells.shape)} as ${name}. ${notice}`.trim());
}

const COMMAS: readonly { id: Commas; label: string }[] = [
  { id: 'auto', label: 'work it out' },
  { id: 'separator', label: 'separators' },
  { id: 'decimal', label: 'decimal marks' },
];

function PasteDialog({ name, accept, onClose }: { name: string; accept: Accept; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [text, setText] = useState('');
  const [commas, setCommas] = useState<Commas>('auto');
  const [problem, setProblem] = useState<string>();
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
        <div class="actions">
          Commas are <Segmented label="Commas are" value={commas} choices={COMMAS} onChange={setCommas} />
        </div>
        <ErrorText text={problem} />
        <footer class="actions">
          <FileButton
            label="Open .npy or CSV…"
            accept={NUMBER_FILES}
            onFile={(file) => finish(naming(file, () => take(() => readCells(file))))}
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

interface CellsEditorProps extends Omit<NumberGridProps, 'values' | 'onEdit'> {
  values: Cells;
  /** The shape that the operator gets, if not that of `values`. */
  shape?: readonly number[];
  resizable?: boolean;
  onChange: Accept;
  /** Further buttons. */
  children?: ComponentChildren;
}

/** A figure of numbers to edit one by one, or to replace by pasting. */
export function CellsEditor({
  values,
  shape = values.shape,
  resizable = true,
  onChange,
  children,
  ...grid
}: CellsEditorProps) {
  const setSize = ([rows, columns]: Pair): void => {
    const staysFlat = values.shape.length < 2 && rows === 1;
    onChange(resize(values, staysFlat ? [columns] : [...values.shape.slice(0, -2), rows, columns], 1));
  };
  const pasteIntoCell = (event: TargetedClipboardEvent<HTMLElement>): void => {
    const text = event.clipboardData?.getData('text') ?? '';
    if (text === '' || parseNumber(text) !== undefined) return;
    event.preventDefault();
    try {
      deliver(parseNumbers(text), grid.name, onChange);
    } catch (error) {
      notify(messageOf(error), 'error');
    }
  };
  return (
    <Figure title={grid.name} shape={shape}>
      <div onPaste={pasteIntoCell}>
        <NumberGrid {...grid} values={values} onEdit={(index, value) => onChange(replace(values, index, value))} />
      </div>
      <div class="actions">
        {resizable && <SizeEditor label={grid.name} value={[rowsOf(values), columnsOf(values)]} onChange={setSize} />}
        <PasteButton name={grid.name} accept={onChange} />
        {children}
      </div>
    </Figure>
  );
}
