import { affineGrid, type Tensor } from 'kernlet';
import { columnsOf, rowsOf, type Cells } from '../../data/cells';
import { thetaOf, type WarpSettings } from './settings';

const RINGS = 8192;
/** As a share of the shorter side. */
export const BRUSH_RADIUS = 0.3;
/** The squared distance, as a share of the corner's, that the lens leaves in place. */
export const LENS_REST = 0.3;

/** Turns and scales each point about the centre, by an amount that depends on its distance alone. */
function bend(points: Float32Array, aspect: number, { swirl, lens }: WarpSettings): void {
  // A table by squared distance: a sine and a cosine for every pixel would take longer than the sampling.
  const farthest = 1 + aspect * aspect;
  const turns = new Float32Array(2 * RINGS + 4);
  for (let ring = 0; ring <= RINGS; ring++) {
    const squared = (ring / RINGS) * farthest;
    const angle = swirl * Math.max(0, 1 - squared) ** 2;
    const gain = 1 + lens * (squared / farthest - LENS_REST);
    turns[2 * ring] = gain * Math.cos(angle);
    turns[2 * ring + 1] = gain * Math.sin(angle);
  }
  const ringsPerUnit = RINGS / farthest;
  for (let at = 0; at < points.length; at += 2) {
    const x = (points[at] ?? 0) * aspect;
    const y = points[at + 1] ?? 0;
    const place = Math.min(RINGS, (x * x + y * y) * ringsPerUnit);
    const ring = place >>> 0;
    const past = place - ring;
    const cos = (1 - past) * (turns[2 * ring] ?? 1) + past * (turns[2 * ring + 2] ?? 1);
    const sin = (1 - past) * (turns[2 * ring + 1] ?? 0) + past * (turns[2 * ring + 3] ?? 0);
    points[at] = (cos * x - sin * y) / aspect;
    points[at + 1] = sin * x + cos * y;
  }
}

/** Makes the pixels around each stroke's end read from around its start. */
function brush(points: Float32Array, height: number, width: number, strokes: Cells, theta: Float32Array): void {
  const radius = BRUSH_RADIUS * Math.min(height, width);
  const [xx = 1, xy = 0, , yx = 0, yy = 1] = theta;
  for (let stroke = 0; stroke < strokes.data.length; stroke += 4) {
    const [fromX = 0, fromY = 0, toX = 0, toY = 0] = strokes.data.slice(stroke, stroke + 4);
    const [backX, backY] = [2 * (fromX - toX), 2 * (fromY - toY)];
    const [flowX, flowY] = [xx * backX + xy * backY, yx * backX + yy * backY];
    const [centreX, centreY] = [toX * width, toY * height];
    const [left, right] = [Math.max(0, Math.ceil(centreX - radius)), Math.min(width, centreX + radius)];
    for (let y = Math.max(0, Math.ceil(centreY - radius)); y < Math.min(height, centreY + radius); y++) {
      for (let x = left; x < right; x++) {
        const nearness = Math.max(0, 1 - ((x - centreX) ** 2 + (y - centreY) ** 2) / radius ** 2);
        const at = 2 * (y * width + x);
        points[at] = (points[at] ?? 0) + nearness * nearness * flowX;
        points[at + 1] = (points[at + 1] ?? 0) + nearness * nearness * flowY;
      }
    }
  }
}

export const bends = ({ swirl, lens }: WarpSettings): boolean => swirl !== 0 || lens !== 0;

/** The sampling grid for a photo of `shape`. */
export function warpGrid(shape: readonly number[], settings: WarpSettings): Tensor {
  const [height, width] = [rowsOf({ shape }), columnsOf({ shape })];
  const theta = thetaOf(settings, width / height);
  const grid = affineGrid(theta, { size: shape, alignCorners: settings.gridAlignCorners });
  if (!bends(settings) && !settings.flow) return grid;
  const points = grid.read(new Float32Array(2 * height * width));
  if (settings.flow) brush(points, height, width, settings.flow, theta.data);
  if (bends(settings)) bend(points, width / height, settings);
  return grid.write(points);
}
