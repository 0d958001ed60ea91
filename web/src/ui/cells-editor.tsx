import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import { columnsOf, overlay, replace, resize, rowsOf, type Cells } from '../data/cells';
import { parseNumber } from '../data/parse-numbers';
import type { Pair } from '../state/fields';
import { gridImporter, pasteText, type Importer } from '../state/importing';
import { SizeEditor } from './control';
import { PasteButton, takingFiles } from './import-dialog';
import { Figure } from './layout';
import { NumberGrid, type NumberGridProps } from './number-grid';
import { useStale } from './refusal';

/** Takes new numbers, or throws to refuse them. */
type Accept = (cells: Cells) => void;

const AS_A_PICTURE = 'To see it as a picture, save it as .npy and choose “Open a file…” on the page.';

interface CellsEditorProps extends Omit<NumberGridProps, 'values' | 'onEdit'> {
  values: Cells;
  /** The shape that the operator gets, if not that of `values`. */
  shape?: readonly number[];
  resizable?: boolean;
  longestSide?: number;
  onChange: Accept;
  /** Takes whole new arrays, if `onChange` is not to. */
  onPaste?: Accept | Importer;
  /** Whether the page's own files end here if they fit, so that it leaves a dropped file to the page. */
  main?: boolean;
  /** Further buttons. */
  children?: ComponentChildren;
}

/** A figure of numbers to edit one by one, or to replace by pasting or with a dropped file. */
export function CellsEditor({
  values,
  shape = values.shape,
  resizable = true,
  longestSide,
  onChange,
  onPaste = onChange,
  main,
  children,
  ...grid
}: CellsEditorProps) {
  const importer =
    typeof onPaste === 'function' ? gridImporter(grid.name, onPaste, main ? AS_A_PICTURE : undefined) : onPaste;
  // The marks belong to the last result, which these numbers did not give.
  const unmarked = useStale() && { decorate: () => ({}), overlay: null };
  // What a smaller size cuts off comes back with a larger one.
  const uncut = useRef<Cells | undefined>(undefined);
  const setSize = ([rows, columns]: Pair): void => {
    const staysFlat = values.shape.length < 2 && rows === 1;
    const all = overlay(values, uncut.current ?? values, 1);
    onChange(resize(all, staysFlat ? [columns] : [...values.shape.slice(0, -2), rows, columns], 1));
    uncut.current = all;
  };
  const takeFile = main ? undefined : takingFiles(importer);
  const pasteIntoCell = (event: ClipboardEvent): void => {
    takeFile?.(event);
    const text = event.clipboardData?.getData('text') ?? '';
    if (text === '' || parseNumber(text) !== undefined) return;
    event.preventDefault();
    void pasteText(importer, text);
  };
  return (
    <Figure title={grid.name} shape={shape} onDrop={takeFile}>
      <div onPaste={pasteIntoCell}>
        <NumberGrid
          {...grid}
          {...unmarked}
          values={values}
          onEdit={(index, value) => onChange(replace(values, index, value))}
        />
      </div>
      <div class="actions">
        {resizable && (
          <SizeEditor
            label={grid.name}
            longest={longestSide}
            value={[rowsOf(values), columnsOf(values)]}
            onChange={setSize}
          />
        )}
        <PasteButton importer={importer} />
        {children}
      </div>
    </Figure>
  );
}
