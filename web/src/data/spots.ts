import type { Picture } from './picture';

/** A point of a picture, from 0 to 1 across and down. */
export type Spot = readonly [number, number];
export const CENTRE: Spot = [0.5, 0.5];

const spotAt = ({ width, height }: Picture, x: number, y: number): Spot => [(x + 0.5) / width, (y + 0.5) / height];

/** Where a picture of one plane is largest, with NaN above every number. One that is all zeros has no such place. */
export function peakOf(picture: Picture): Spot | undefined {
  const { data, width } = picture;
  let peak = 0;
  for (let at = 1; at < data.length && !Number.isNaN(data[peak]); at++) {
    if (!((data[at] ?? 0) <= (data[peak] ?? 0))) peak = at;
  }
  return data[peak] === 0 ? undefined : spotAt(picture, peak % width, Math.floor(peak / width));
}

const CANDIDATES = 20;
const REACH = 6;
/** Even, so that a checkerboard is not taken for detail. */
const LAG = 2;

/** The busiest of a lattice of patches, away from the edges. */
export function detailOf(picture: Picture): Spot {
  const { pixels, width, height } = picture;
  if (Math.min(width, height) < 5 * (REACH + LAG)) return CENTRE;
  const green = (x: number, y: number): number => pixels[4 * (y * width + x) + 1] ?? 0;
  const place = (step: number, size: number): number => Math.floor(size * (0.2 + (0.6 * step) / (CANDIDATES - 1)));
  let best = { spot: CENTRE, score: 0 };
  for (let candidate = 0; candidate < CANDIDATES ** 2; candidate++) {
    const [column, row] = [place(candidate % CANDIDATES, width), place(Math.floor(candidate / CANDIDATES), height)];
    let score = 0;
    for (let y = row - REACH; y <= row + REACH; y++) {
      for (let x = column - REACH; x <= column + REACH; x++) {
        // The root makes many small steps count for more than one hard edge.
        score += Math.sqrt(Math.abs(green(x + LAG, y) - green(x, y)) + Math.abs(green(x, y + LAG) - green(x, y)));
      }
    }
    if (score > best.score) best = { spot: spotAt(picture, column, row), score };
  }
  return best.spot;
}
