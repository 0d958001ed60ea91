import type { ComponentChildren, TargetedKeyboardEvent, TargetedPointerEvent } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { clamp, range, valueAt } from '../data/cells';
import { formatNumber } from '../data/format';
import { blockFor, overviewOf } from '../data/overview';
import type { Origin, Run } from '../data/origin';
import type { Bitmap, Picture } from '../data/picture';
import { pixelAt, type Spot } from '../data/spots';
import { ARROWS } from './number-grid';
import type { Probing } from './use-probe';
import { useWidth } from './use-width';

export interface PictureProps extends Probing {
  picture: Picture;
  label: string;
  /** Whether it was made from a smaller copy of the input. */
  preview?: boolean | undefined;
  /** The picture whose outline it is fitted into, so that a change of its own shape does not move the page. */
  frame?: Picture | undefined;
  /** Called throughout a drag; `begins` is true the first time. Shift and an arrow key make a short drag. */
  onDrag?: ((from: Spot, to: Spot, begins: boolean) => void) | undefined;
  /** Whether a finger drags too. Otherwise it scrolls the page. */
  byTouch?: boolean;
  /** Leaves out the probe's mark, where it would suggest a link to another picture's. */
  unmarked?: boolean;
  /** Pixels to outline. */
  block?: Origin['block'];
  /** Lies over the picture, and has its size. */
  overlay?: ComponentChildren;
  /** Stands beside the readout. */
  children?: ComponentChildren;
}

const LOUPE_PIXELS = 15;
/** Below it, a picture's own pixels are large enough to see. */
const COARSE_SIDE = 400;
const KEY_STEP = 0.02;

const share = (pixels: number, size: number): string => `${(100 * pixels) / size}%`;
const insets = ([first, last]: Run, size: number): string => `${share(first, size)} ${share(size - last - 1, size)}`;

export const toImage = ({ pixels, width, height }: Bitmap): ImageData => new ImageData(pixels, width, height);

/** Pixels on a canvas, with no loupe or readout. Without a `label`, they are decoration. */
export function Pixels({ image, label, ...rest }: { image: Bitmap; label?: string; class?: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => canvas.current?.getContext('2d')?.putImageData(toImage(image), 0, 0), [image]);
  const { width, height } = image;
  return <canvas ref={canvas} {...rest} {...{ width, height }} role="img" aria-label={label} aria-hidden={!label} />;
}

/** Lies over a picture that is too fine for the screen. */
function Overview({ picture, rows, columns }: { picture: Picture; rows: number; columns: number }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    canvas.current?.getContext('2d')?.putImageData(overviewOf(picture, rows, columns), 0, 0);
  }, [picture, rows, columns]);
  const [width, height] = [Math.floor(picture.width / columns), Math.floor(picture.height / rows)];
  return <canvas ref={canvas} class="overview" width={width} height={height} aria-hidden="true" />;
}

/** A picture on a canvas, with a loupe and the values of the pixel under the pointer. */
export function PictureCanvas(props: PictureProps) {
  const {
    picture,
    frame = picture,
    label,
    preview,
    probe,
    onProbe,
    onDrag,
    byTouch,
    unmarked,
    block,
    overlay,
    children,
  } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const lens = useRef<HTMLCanvasElement>(null);
  const drag = useRef<{ from: Spot; begins: boolean } | null>(null);
  const fullSide = useRef(0);
  const { width, height } = picture;
  const [rows, columns] = blockFor(picture, useWidth(canvas) * devicePixelRatio);
  const [x, y] = pixelAt(picture, probe);

  useLayoutEffect(() => canvas.current?.getContext('2d')?.putImageData(toImage(picture), 0, 0), [picture]);
  useLayoutEffect(() => {
    const context = lens.current?.getContext('2d');
    const reach = (LOUPE_PIXELS - 1) / 2;
    context?.clearRect(0, 0, LOUPE_PIXELS, LOUPE_PIXELS);
    context?.putImageData(toImage(picture), reach - x, reach - y);
  }, [picture, x, y]);

  const spotOf = ({ currentTarget, clientX, clientY }: TargetedPointerEvent<HTMLElement>): Spot => {
    const box = currentTarget.getBoundingClientRect();
    return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
  };
  const press = (event: TargetedPointerEvent<HTMLElement>): void => {
    onProbe(spotOf(event));
    if (!onDrag || event.button !== 0 || (event.pointerType !== 'mouse' && !byTouch)) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    drag.current = { from: spotOf(event), begins: true };
  };
  const move = (event: TargetedPointerEvent<HTMLElement>): void => {
    onProbe(spotOf(event));
    if (!drag.current) return;
    onDrag?.(drag.current.from, spotOf(event), drag.current.begins);
    drag.current.begins = false;
  };
  const walk = (event: TargetedKeyboardEvent<HTMLElement>): void => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const moved = (across: number, down: number): Spot => [
      clamp(probe[0] + arrow[0] * across, 0, 1),
      clamp(probe[1] + arrow[1] * down, 0, 1),
    ];
    if (event.shiftKey && onDrag) onDrag(probe, moved(3 * KEY_STEP, 3 * KEY_STEP), true);
    else onProbe(moved(Math.max(KEY_STEP, 1 / width), Math.max(KEY_STEP, 1 / height)));
  };

  // A preview keeps the look of the picture that it stands in for.
  if (!preview) fullSide.current = Math.max(width, height);
  const hasLoupe = fullSide.current >= COARSE_SIDE;
  const area = width * height;
  const values = range(Math.ceil(picture.data.length / area)).map((plane) =>
    valueAt(picture, plane * area + y * width + x),
  );
  const bytes = picture.levels?.white === 1 && values.map((value) => Math.round(255 * value));
  return (
    <>
      <div class="frame" style={{ '--frame': frame.width / frame.height }}>
        <div class="picture" style={{ '--aspect': width / height }} data-brush={onDrag && (byTouch ? 'touch' : '')}>
          <canvas
            ref={canvas}
            class={hasLoupe ? undefined : 'pixelated'}
            width={width}
            height={height}
            role="img"
            aria-label={label}
            tabIndex={0}
            onPointerDown={press}
            onPointerMove={move}
            onLostPointerCapture={() => (drag.current = null)}
            onKeyDown={walk}
          />
          {rows * columns > 1 && <Overview {...{ picture, rows, columns }} />}
          {overlay}
          {preview && <span class="preview">Preview, from a smaller copy</span>}
          {block && (
            <i class="block" style={{ insetBlock: insets(block[0], height), insetInline: insets(block[1], width) }} />
          )}
          {!unmarked && <i class="probe" style={{ left: share(x + 0.5, width), top: share(y + 0.5, height) }} />}
          {hasLoupe && (
            <canvas
              ref={lens}
              class="loupe"
              data-aside={probe[0] > 0.7 && probe[1] > 0.5 ? '' : undefined}
              width={LOUPE_PIXELS}
              height={LOUPE_PIXELS}
              aria-hidden="true"
            />
          )}
        </div>
      </div>
      <div class="under-picture">
        <p class="readout">
          {picture.shape.length === 1 ? `element ${y * width + x}` : `row ${y}, column ${x}`}:{' '}
          <b>{values.map((value) => formatNumber(value, 4)).join('  ')}</b>
          {bytes && <span class="term">{`  (${bytes.join(' ')} of 255)`}</span>}
        </p>
        {children}
      </div>
    </>
  );
}
