import type { Tensor } from 'kernlet';
import { columnsOf, withRank } from '../data/cells';
import { download } from '../data/files';
import { messageOf } from '../data/format';
import { npyBlob } from '../data/npy';
import { paint } from '../data/picture';
import { opening } from '../state/importing';
import { longJob, notify } from '../state/notices';
import { runJob } from '../worker/client';
import type { SaveRequest } from '../worker/save';
import { toImage } from './picture';
import { useStale } from './refusal';

type Make = () => Blob | Promise<Blob>;

interface SaveButtonProps {
  /** Completes “Save …”. */
  what: string;
  file: string;
  /** Works from the page's settings as they are at the click, never from a result that is still on the screen. */
  make: Make;
  small?: boolean;
  /** For a file that does not depend on the refused options. */
  despiteRefusal?: boolean | undefined;
}

export function SaveButton({ what, file, make, small, despiteRefusal }: SaveButtonProps) {
  const disabled = (useStale() && !despiteRefusal) || opening.value > 0 || longJob.value !== null;
  const save = async (): Promise<void> => {
    try {
      download(file, await make());
    } catch (error) {
      notify(messageOf(error), 'error');
    }
  };
  return (
    <button type="button" class={small ? 'quiet small' : 'quiet'} disabled={disabled} onClick={() => void save()}>
      Save {what}
    </button>
  );
}

export function SaveButtons(props: { name: string; png: Make; npy: Make; despiteRefusal?: boolean }) {
  const { name, png, npy, despiteRefusal } = props;
  return (
    <span class="actions saves">
      <SaveButton what="PNG" file={`${name}.png`} make={png} despiteRefusal={despiteRefusal} />
      <SaveButton what=".npy" file={`${name}.npy`} make={npy} despiteRefusal={despiteRefusal} />
    </span>
  );
}

interface SaveResultProps {
  name: string;
  request: SaveRequest;
  /** The job's arrays. The first is its result. */
  arrays: readonly string[];
}

const saving = (request: SaveRequest, array?: string) => () =>
  runJob('saveResult', { ...request, ...(array && { array }) });

export const SaveResult = ({ name, request, arrays }: SaveResultProps) => (
  <SaveButtons name={name} png={saving(request)} npy={saving(request, arrays[0])} />
);

/** A button for each array beside the result. */
export function SaveOthers({ name, request, arrays }: SaveResultProps) {
  return (
    <div class="actions">
      {arrays.slice(1).map((array) => (
        <SaveButton key={array} small what={array} file={fileOf(name, array)} make={saving(request, array)} />
      ))}
    </div>
  );
}

const fileOf = (name: string, part: string): string => `${name}-${part.replaceAll(' ', '-')}.npy`;

interface TensorProps {
  name: string;
  result: Tensor;
  /** That of the visitor's array, which a grid of numbers does not show. */
  rank?: number | null | undefined;
}

const npyOf = ({ result: { data, shape }, rank }: TensorProps): Blob =>
  npyBlob({ data, shape: withRank(shape, rank ?? shape.length) });

/** Saves a small tensor beside the result. */
export function SavePart({ part, label = part, ...props }: TensorProps & { part: string; label?: string }) {
  return (
    <div class="actions">
      <SaveButton small what={label} file={fileOf(props.name, part)} make={() => npyOf(props)} />
    </div>
  );
}

const CELL_PIXELS = 32;

/** The planes are one below another. */
async function heatMapOf(result: Tensor): Promise<Blob> {
  const { data } = result.to('float32');
  const picture = paint({ data, shape: [data.length / columnsOf(result), columnsOf(result)] }, 'viridis');
  const canvas = new OffscreenCanvas(picture.width * CELL_PIXELS, picture.height * CELL_PIXELS);
  const context = canvas.getContext('2d');
  if (!context) throw new Error('The browser has no canvas to draw the PNG with.');
  context.imageSmoothingEnabled = false;
  context.drawImage(await createImageBitmap(toImage(picture)), 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export const SaveTensor = (props: TensorProps) => (
  <SaveButtons name={props.name} png={() => heatMapOf(props.result)} npy={() => npyOf(props)} />
);
