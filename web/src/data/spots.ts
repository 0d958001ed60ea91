import { clamp, range } from './cells';
import type { Picture } from './picture';

/** A point of a picture, from 0 to 1 across and down. */
export type Spot = readonly [number, number];
export const CENTRE: Spot = [0.5, 0.5];

export const spotAt = ({ width, height }: Picture, x: number, y: number): Spot => [
  (x + 0.5) / width,
  (y + 0.5) / height,
];

/** Where a picture of one plane is largest, with NaN above every number. One that is all zeros has no such place. */
export function peakOf(picture: Picture): Spot | undefined {
  const { data, width } = picture;
  let peak = 0;
  for (let at = 1; at < data.length && !Number.isNaN(data[peak]); at++) {
    if (!((data[at] ?? 0) <= (data[peak] ?? 0))) peak = at;
  }
  return data[peak] === 0 ? undefined : spotAt(picture, peak % width, Math.floor(peak / width));
}

/** The column and row of the pixel at `spot`. */
export const pixelAt = ({ width, height }: Picture, [across, down]: Spot): [number, number] => [
  clamp(Math.floor(across * width), 0, width - 1),
  clamp(Math.floor(down * height), 0, height - 1),
];

const CANDIDATES = 20;
const REACH = 6;
/** Even, so that a checkerboard is not taken for detail. */
const LAG = 2;

/** Spots all over a picture, but for `margin` at each edge. */
function lattice(margin: number): Spot[] {
  const places = range(CANDIDATES).map((step) => margin + ((1 - 2 * margin) * step) / (CANDIDATES - 1));
  return places.flatMap((down) => places.map((across): Spot => [across, down]));
}

/** The spot of the highest score, unless none scores at all. */
function bestOf(spots: readonly Spot[], score: (spot: Spot) => number): Spot | undefined {
  const scores = spots.map(score);
  const best = Math.max(...scores);
  return best > 0 ? spots[scores.indexOf(best)] : undefined;
}

/** How much there is to see in a loupe at `spot`. */
function detailAt(picture: Picture, spot: Spot): number {
  const { pixels, width, height } = picture;
  const [column, row] = pixelAt(picture, spot);
  const green = (x: number, y: number): number =>
    pixels[4 * (clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)) + 1] ?? 0;
  let detail = 0;
  for (let y = row - REACH; y <= row + REACH; y++) {
    for (let x = column - REACH; x <= column + REACH; x++) {
      // The root makes many small steps count for more than one hard edge.
      detail += Math.sqrt(Math.abs(green(x + LAG, y) - green(x, y)) + Math.abs(green(x, y + LAG) - green(x, y)));
    }
  }
  return detail;
}

/** A busy place, away from the edges. */
export const detailOf = (picture: Picture): Spot => bestOf(lattice(0.2), (spot) => detailAt(picture, spot)) ?? CENTRE;

/** Where two pictures differ much and both have detail. At the very peak of `difference`, one is often blank. */
export function contrastOf(a: Picture, b: Picture, difference: Picture): Spot | undefined {
  const peak = peakOf(difference);
  const score = (spot: Spot): number => {
    const [x, y] = pixelAt(difference, spot);
    return (difference.data[y * difference.width + x] ?? 0) * Math.min(detailAt(a, spot), detailAt(b, spot));
  };
  return peak && (bestOf([peak, ...lattice(0.04)], score) ?? peak);
}
