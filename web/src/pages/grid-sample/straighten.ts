import { warpImage } from 'kernlet';
import { range, toTensor, valueAt, type Cells } from '../../data/cells';
import type { Bitmap } from '../../data/picture';
import type { Spot } from '../../data/spots';
import type { GridSampleSettings } from './settings';

type Size = Pick<Bitmap, 'width' | 'height'>;
type Four<T> = [T, T, T, T];

export const spotsOf = (corners: Cells) =>
  range(4).map((corner): Spot => [valueAt(corners, 2 * corner), valueAt(corners, 2 * corner + 1)]) as Four<Spot>;

const cross = ([x0, y0]: Spot, [x1, y1]: Spot, [x2, y2]: Spot): number => (x1 - x0) * (y2 - y0) - (y1 - y0) * (x2 - x0);
const distance = ([x0, y0]: Spot, [x1, y1]: Spot): number => Math.hypot(x1 - x0, y1 - y0);

/** Only then is there a perspective in which a rectangle looks so. */
export function isConvex(corners: Cells): boolean {
  const [a, b, c, d] = spotsOf(corners);
  const turns = [cross(a, b, c), cross(b, c, d), cross(c, d, a), cross(d, a, b)];
  return turns.every((turn) => turn > 0) || turns.every((turn) => turn < 0);
}

/** The size of the straightened page, and the matrix that takes its pixels to the frame's. */
function straightening(corners: Cells, frame: Size) {
  // Pixel centres are whole numbers, so a frame's edge is at −0.5.
  const [a, b, c, d] = spotsOf(corners).map(([x, y]): Spot => [
    x * frame.width - 0.5,
    y * frame.height - 0.5,
  ]) as Four<Spot>;
  const width = Math.ceil(Math.max(distance(a, b), distance(d, c)));
  const height = Math.ceil(Math.max(distance(a, d), distance(b, c)));
  // In homogeneous coordinates the unit square's corners go to a, p·b and q·d, with p and q such that the last goes to c.
  const [p, q] = [cross(c, d, a) / cross(b, c, d), cross(a, b, c) / cross(b, c, d)];
  const row = (origin: number, right: number, below: number): number[] => {
    const [across, down] = [(p * right - origin) / width, (q * below - origin) / height];
    return [across, down, origin + (across + down) / 2];
  };
  return { matrix: [row(a[0], b[0], d[0]), row(a[1], b[1], d[1]), row(1, 1, 1)], size: [height, width] as const };
}

export function straighten(frame: Bitmap, { corners, mode, paddingMode }: GridSampleSettings): Bitmap {
  const { matrix, size } = straightening(corners, frame);
  const map = toTensor({ shape: [3, 3], data: matrix.flat() });
  const image = { data: frame.pixels, width: frame.width, height: frame.height };
  const { data, width, height } = warpImage(image, map, { size, mode, paddingMode, inverseMap: true });
  return { pixels: data, width, height };
}

export function straightenCode(frame: Size, { corners, mode, paddingMode }: GridSampleSettings): string {
  const { matrix, size } = straightening(corners, frame);
  const rows = matrix.map((row) => `  [${row.map((entry) => Number(entry.toPrecision(9))).join(', ')}],`);
  return `import { init, tensor, warpImage } from 'kernlet';

await init();
// From the page's pixels to those of a frame of ${frame.width} × ${frame.height}.
const matrix = tensor([
${rows.join('\n')}
]);
const options = { size: [${size.join(', ')}], mode: '${mode}', paddingMode: '${paddingMode}', inverseMap: true };

/** Takes an ImageData, and gives one. */
export const straighten = (frame) => warpImage(frame, matrix, options);`;
}
