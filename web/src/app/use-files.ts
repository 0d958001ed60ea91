import { useEffect, useRef } from 'preact/hooks';
import { MAX_SIDE, planesOf, type Cells } from '../data/cells';
import { adoptSource } from '../data/files';
import { npyBlob } from '../data/npy';
import { arrayOf, gridImporter, importing, type Importer } from '../state/importing';
import { takingFiles } from '../ui/import-dialog';

/** Arrays that `onCells` accepts go to a grid of numbers. All else becomes the visitor's own photo. */
export function photoImporter(onPhoto: () => void, onCells?: (cells: Cells) => void): Importer {
  const name = 'input';
  const adopt = async (title: string, content: Blob): Promise<string> => {
    const notices = await adoptSource('photo', title, content);
    onPhoto();
    return notices;
  };
  return {
    name,
    roles: [name],
    takeImage: (file) => adopt(file.name, file),
    take(imported) {
      const array = arrayOf(imported, name);
      try {
        if (onCells) return gridImporter(name, onCells).take({ array });
      } catch (error) {
        // A long side or several planes suggest a picture. Any other array that does not fit has a fault worth naming.
        if (array.shape.every((size) => size <= MAX_SIDE) && planesOf(array) <= 1) throw error;
      }
      return adopt(imported.name ?? 'Pasted numbers', ('file' in imported && imported.file) || npyBlob(array));
    },
  };
}

/** Gives `importer` the files and the text that are dropped or pasted on the page, unless a part of it takes them. */
export function useFiles(importer: Importer): void {
  const latest = useRef(importer);
  latest.current = importer;
  useEffect(() => {
    const listening = new AbortController();
    const take = (event: DragEvent | ClipboardEvent): void =>
      takingFiles(importing.value?.importer ?? latest.current)(event);
    const paste = (event: ClipboardEvent): void => {
      const text = event.clipboardData?.getData('text') ?? '';
      const typing = event.target instanceof Element && event.target.closest('input[type="text"], dialog');
      if (!/\d/.test(text) || typing || event.defaultPrevented) {
        take(event);
        return;
      }
      // Or the browser would paste it a second time, into the dialog that has just taken the focus.
      event.preventDefault();
      importing.value = { importer: latest.current, text };
    };
    addEventListener('dragover', (event) => event.preventDefault(), listening);
    addEventListener('drop', take, listening);
    addEventListener('paste', paste, listening);
    return () => listening.abort();
  }, []);
}
