import type { TargetedEvent } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Roles } from '../data/columns';
import { NUMBER_FILES } from '../data/files';
import { formatShape, messageOf } from '../data/format';
import type { Reading, Table } from '../data/table';
import { deliver, importing, openFile, opening, proposedRoles, readPasted, type Importer } from '../state/importing';
import { ErrorText } from './control';
import { FileButton } from './inputs';
import { TablePreview } from './table-preview';

/** The file of a drop or a paste. A spreadsheet puts a picture of its cells on the clipboard beside their text. */
export function fileOf(event: DragEvent | ClipboardEvent): File | undefined {
  if ('dataTransfer' in event) return event.dataTransfer?.files[0];
  return event.clipboardData?.types.includes('text/plain') ? undefined : event.clipboardData?.files[0];
}

/** A handler that gives a dropped or pasted file to `importer`, and not to what lies around it. */
export const takingFiles = (importer: Importer) => (event: DragEvent | ClipboardEvent) => {
  const file = fileOf(event);
  if (!file || event.defaultPrevented) return;
  event.preventDefault();
  openFile(importer, file);
};

/** What the visitor has yet to say. */
function questionOf({ commas, columns, used }: Table, roles: Roles): string | undefined {
  if (commas) return 'Say what the commas are.';
  if (columns.some(({ unsure }, at) => unsure && roles[at])) return 'Say how the numbers are written.';
  return roles.some(Boolean) && used.length > 0 ? undefined : 'Choose the rows and columns to use.';
}

function ImportStep({ importer, text, name, problem }: NonNullable<typeof importing.value>) {
  const [reading, setReading] = useState<Reading>({});
  const [chosen, choose] = useState<Roles>();
  const read = useMemo(() => {
    try {
      return text.trim() === '' ? {} : readPasted(text, reading);
    } catch (error) {
      return { error: messageOf(error) };
    }
  }, [text, reading]);
  useLayoutEffect(() => {
    setReading((earlier) => (Object.keys(earlier).length > 0 ? {} : earlier));
    choose(undefined);
  }, [text]);
  const table = 'table' in read ? read.table : undefined;
  const proposed = useMemo(() => (table ? proposedRoles(importer, table) : []), [table]);
  const roles = chosen?.length === proposed.length ? chosen : proposed;
  const tell = (fault?: string): void => {
    importing.value = { importer, text, ...(name && { name }), ...(fault && { problem: fault }) };
  };
  const revise = (change: Reading): void => {
    tell();
    setReading({ ...reading, ...change });
  };
  const assign = (next: Roles): void => {
    tell();
    choose(next);
  };
  const submit = (): void => {
    const question = table ? questionOf(table, roles) : text.trim() === '' && 'Paste some numbers.';
    if (question) tell(question);
    else if (table) void deliver(importer, { name, columns: table.columns, roles });
    else if ('array' in read) void deliver(importer, { name, array: read.array });
  };
  const type = ({ currentTarget }: TargetedEvent<HTMLTextAreaElement>): void => {
    importing.value = { importer, text: currentTarget.value };
  };

  return (
    <article>
      <h2>{name ? `Open ${name}` : `Paste ${importer.name}`}</h2>
      {!name && (
        <>
          <p class="hint">
            As Python, NumPy or PyTorch print them, or from a spreadsheet. Nothing leaves this browser.
          </p>
          <textarea aria-label="Numbers" rows={4} spellcheck={false} value={text} onInput={type} />
        </>
      )}
      {'array' in read && <p>An array of {formatShape(read.array.shape)}.</p>}
      {table && <TablePreview {...{ table, reading, roles, importer }} onReading={revise} onRoles={assign} />}
      <footer>
        <ErrorText text={'error' in read ? read.error : problem} />
        <div class="actions">
          {'error' in read && Object.keys(reading).length > 0 && (
            <button type="button" class="quiet" onClick={() => setReading({})}>
              Undo my choices
            </button>
          )}
          <FileButton label="Open .npy or CSV…" accept={NUMBER_FILES} onFile={(file) => openFile(importer, file)} />
          <button type="button" class="quiet" onClick={() => (importing.value = null)}>
            Cancel
          </button>
          <button type="button" aria-busy={opening.value > 0} onClick={submit}>
            Use these numbers
          </button>
        </div>
      </footer>
    </article>
  );
}

/** Shows how pasted text or a text file is read, before it is used. */
export function ImportDialog() {
  const dialog = useRef<HTMLDialogElement>(null);
  const request = importing.value;
  useLayoutEffect(() => (request ? dialog.current?.showModal() : dialog.current?.close()), [request === null]);
  const take = request ? takingFiles(request.importer) : undefined;
  return (
    <dialog
      ref={dialog}
      aria-label={request?.name ? `Open ${request.name}` : `Paste ${request?.importer.name ?? ''}`}
      onCancel={({ target }) => target === dialog.current && (importing.value = null)}
      onDrop={take}
      onPaste={take}
    >
      {request && <ImportStep {...request} />}
    </dialog>
  );
}

export function PasteButton({ importer, small = true }: { importer: Importer; small?: boolean }) {
  return (
    <button
      type="button"
      class={small ? 'quiet small' : 'quiet'}
      onClick={() => (importing.value = { importer, text: '' })}
      onDrop={takingFiles(importer)}
    >
      Paste {importer.name}…
    </button>
  );
}
