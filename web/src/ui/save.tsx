import { tensor, type Tensor } from 'kernlet';
import { columnsOf, type Values } from '../data/cells';
import { download, npyBlob } from '../data/files';
import { messageOf } from '../data/format';
import { paint, type Picture } from '../data/picture';
import { notify } from '../state/notices';
import { toImage } from './picture';
import { useStale } from './refusal';

const CELL_PIXELS = 32;

async function pngOf(picture: Picture, zoom: number): Promise<Blob> {
  const canvas = new OffscreenCanvas(picture.width * zoom, picture.height * zoom);
  const context = canvas.getContext('2d');
  if (!context) throw new Error('The browser has no canvas to draw the PNG with.');
  context.imageSmoothingEnabled = false;
  context.drawImage(await createImageBitmap(toImage(picture)), 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

interface SaveButtonsProps {
  name: string;
  png: () => Promise<Blob>;
  array: () => Tensor;
  disabled?: boolean | undefined;
}

function SaveButtons({ name, png, array, disabled: unfinished }: SaveButtonsProps) {
  const disabled = useStale() || unfinished;
  const save = async (extension: string, make: () => Blob | Promise<Blob>): Promise<void> => {
    try {
      download(`${name}.${extension}`, await make());
    } catch (error) {
      notify(messageOf(error), 'error');
    }
  };
  return (
    <span class="actions saves">
      <button type="button" class="quiet" disabled={disabled} onClick={() => void save('png', png)}>
        Save PNG
      </button>
      <button type="button" class="quiet" disabled={disabled} onClick={() => void save('npy', () => npyBlob(array()))}>
        Save .npy
      </button>
    </span>
  );
}

export function SavePicture({ name, picture, disabled }: { name: string; picture: Picture; disabled?: boolean }) {
  return (
    <SaveButtons
      name={name}
      disabled={disabled}
      png={() => pngOf(picture, 1)}
      array={() => tensor(picture.data, [...picture.shape])}
    />
  );
}

/** The PNG is the heat map, with its planes one below another. */
export function SaveTensor({ name, result }: { name: string; result: Tensor }) {
  const heatMap = (): Values => {
    const data = result.to('float32').data;
    return { data, shape: [data.length / columnsOf(result), columnsOf(result)] };
  };
  return <SaveButtons name={name} png={() => pngOf(paint(heatMap(), 'viridis'), CELL_PIXELS)} array={() => result} />;
}
