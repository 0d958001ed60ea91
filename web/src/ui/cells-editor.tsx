import type { ComponentChildren, TargetedClipboardEvent } from 'preact';
import { useState } from 'preact/hooks';
import { columnsOf, replace, resize, rowsOf, type Cells } from '../data/cells';
import { messageOf } from '../data/format';
import { parseNumber, parseNumbers } from '../data/parse-numbers';
import type { Pair } from '../state/fields';
import { SizeEditor } from './control';
import { Figure } from './layout';
import { NumberGrid, type NumberGridProps } from './number-grid';
import { deliver, PasteButton, PasteDialog, type Accept, type RefusedText } from './paste';
import { useStale } from './refusal';

interface CellsEditorProps extends Omit<NumberGridProps, 'values' | 'onEdit'> {
  values: Cells;
  /** The shape that the operator gets, if not that of `values`. */
  shape?: readonly number[];
  resizable?: boolean;
  onChange: Accept;
  /** Takes whole new arrays, if `onChange` is not to. */
  onPaste?: Accept;
  /** Further buttons. */
  children?: ComponentChildren;
}

/** A figure of numbers to edit one by one, or to replace by pasting. */
export function CellsEditor({
  values,
  shape = values.shape,
  resizable = true,
  onChange,
  onPaste = onChange,
  children,
  ...grid
}: CellsEditorProps) {
  const [refused, setRefused] = useState<RefusedText>();
  // The marks belong to the last result, which these numbers did not give.
  const unmarked = useStale() && { decorate: () => ({}), overlay: null };
  const setSize = ([rows, columns]: Pair): void => {
    const staysFlat = values.shape.length < 2 && rows === 1;
    onChange(resize(values, staysFlat ? [columns] : [...values.shape.slice(0, -2), rows, columns], 1));
  };
  const pasteIntoCell = (event: TargetedClipboardEvent<HTMLElement>): void => {
    const text = event.clipboardData?.getData('text') ?? '';
    if (text === '' || parseNumber(text) !== undefined) return;
    event.preventDefault();
    try {
      deliver(parseNumbers(text), grid.name, onPaste);
    } catch (error) {
      setRefused({ text, problem: messageOf(error) });
    }
  };
  return (
    <Figure title={grid.name} shape={shape}>
      <div onPaste={pasteIntoCell}>
        <NumberGrid
          {...grid}
          {...unmarked}
          values={values}
          onEdit={(index, value) => onChange(replace(values, index, value))}
        />
      </div>
      <div class="actions">
        {resizable && <SizeEditor label={grid.name} value={[rowsOf(values), columnsOf(values)]} onChange={setSize} />}
        <PasteButton name={grid.name} accept={onPaste} />
        {children}
      </div>
      {refused && (
        <PasteDialog name={grid.name} accept={onPaste} refused={refused} onClose={() => setRefused(undefined)} />
      )}
    </Figure>
  );
}
