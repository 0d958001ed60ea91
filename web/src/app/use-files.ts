import { useEffect, useRef } from 'preact/hooks';
import type { Cells } from '../data/cells';
import { openFile, type OpenedFile } from '../data/files';
import { messageOf } from '../data/format';
import type { SourceKind } from '../data/sources';
import { notify } from '../state/notices';

interface FileTarget {
  readonly kind: SourceKind;
  readonly fitsGrid: (cells: Cells) => boolean;
  readonly onOpened: (opened: OpenedFile) => void;
}

/** Opens files that are dropped or pasted anywhere on the page. Gives the same opener, for a file picker. */
export function useFiles(target: FileTarget): (file: File) => void {
  const latest = useRef<FileTarget | null>(target);
  latest.current = target;
  const open = (file: File): void => {
    openFile(file, target.kind, target.fitsGrid).then(
      (opened) => {
        latest.current?.onOpened(opened);
        notify([`Opened ${file.name}.`, ...opened.notices].join(' '));
      },
      (error: unknown) => notify(messageOf(error), 'error'),
    );
  };

  useEffect(() => {
    const listening = new AbortController();
    const take = (event: Event, transfer: DataTransfer | null): void => {
      const file = transfer?.files[0];
      // A spreadsheet puts a picture of its cells on the clipboard beside their text.
      if (!file || (event.type === 'paste' && transfer.types.includes('text/plain'))) return;
      event.preventDefault();
      open(file);
    };
    addEventListener('dragover', (event) => event.preventDefault(), listening);
    addEventListener('drop', (event) => take(event, event.dataTransfer), listening);
    addEventListener('paste', (event) => take(event, event.clipboardData), listening);
    return () => {
      listening.abort();
      latest.current = null;
    };
  }, []);
  return open;
}
