// The five operators as plain loops in float64, written from their definitions. Nothing here uses Kernlet.

export interface Planes {
  channels: number;
  height: number;
  width: number;
  at: (channel: number, y: number, x: number) => number;
}

export function fromPixels({ data, width, height }, channels = 3): Planes {
  return { channels, height, width, at: (channel, y, x) => data[4 * (y * width + x) + channel] / 255 };
}

export function valuesOf({ channels, height, width, at }: Planes) {
  const area = height * width;
  return new Float64Array(channels * area).map((_, index) =>
    at(Math.floor(index / area), Math.floor((index % area) / width), index % width),
  );
}

/** Turns a grid point by up to `swirl` radians and moves it outward by `lens`, on a picture of that aspect ratio. */
function bent([u, v]: number[], aspect: number, swirl: number, lens: number) {
  const corner = Math.hypot(aspect, 1);
  const distance = Math.hypot(u * aspect, v);
  const angle = Math.atan2(v, u * aspect) + (distance < 1 ? swirl * (1 - distance ** 2) ** 2 : 0);
  const reach = distance * (1 + lens * (Math.min(distance / corner, 1) ** 2 - 0.3));
  return [(reach * Math.cos(angle)) / aspect, reach * Math.sin(angle)];
}

/** Bilinear sampling on an affine grid, with align_corners off. A stroke of `flow` is from x, y to x, y. */
export function warp(
  input: Planes,
  { rotate = 0, zoom = 1, shiftX = 0, keepAspect = false, padding = 'zeros', swirl = 0, lens = 0, flow = [] },
): Planes {
  const { height, width } = input;
  const [cos, sin] = [Math.cos, Math.sin].map((wave) => wave((rotate * Math.PI) / 180) / zoom);
  const stretch = keepAspect ? width / height : 1;
  const toPixel = (coordinate: number, size: number) => {
    let edge = ((coordinate + 1) * size) / 2;
    if (padding === 'reflection') edge = size - Math.abs((Math.abs(edge) % (2 * size)) - size);
    return padding === 'zeros' ? edge - 0.5 : Math.min(Math.max(edge - 0.5, 0), size - 1);
  };
  const at = (channel: number, row: number, column: number) => {
    let [u, v] = [(2 * column + 1) / width - 1, (2 * row + 1) / height - 1];
    for (const [fromX, fromY, toX, toY] of flow) {
      const distance = Math.hypot(column - toX * width, row - toY * height) / (0.3 * Math.min(width, height));
      const pull = distance < 1 ? 2 * (1 - distance ** 2) ** 2 : 0;
      [u, v] = [u + pull * (fromX - toX), v + pull * (fromY - toY)];
    }
    let point = [cos * u - (sin / stretch) * v + shiftX, sin * stretch * u + cos * v];
    if (swirl || lens) point = bent(point, width / height, swirl, lens);
    const [x, y] = [toPixel(point[0], width), toPixel(point[1], height)];
    let sum = 0;
    for (let tapY = Math.max(0, Math.floor(y)); tapY < Math.min(height, y + 1); tapY++) {
      for (let tapX = Math.max(0, Math.floor(x)); tapX < Math.min(width, x + 1); tapX++) {
        sum += input.at(channel, tapY, tapX) * (1 - Math.abs(x - tapX)) * (1 - Math.abs(y - tapY));
      }
    }
    return sum;
  };
  return { ...input, at };
}

/** A depthwise transposed convolution with a flat kernel that keeps the brightness, at stride 2 and padding 1. */
export function upsample(input: Planes, kernel: number, outputPadding = 0): Planes {
  const side = (size: number) => (size - 1) * 2 - 2 + kernel + outputPadding;
  const sources = (cell: number, size: number) =>
    Array.from({ length: kernel }, (_, tap) => (cell + 1 - tap) / 2).filter(
      (at) => at % 1 === 0 && at >= 0 && at < size,
    );
  const rows = Array.from({ length: side(input.height) }, (_, y) => sources(y, input.height));
  const columns = Array.from({ length: side(input.width) }, (_, x) => sources(x, input.width));
  const at = (channel: number, row: number, column: number) => {
    let sum = 0;
    for (const y of rows[row]) for (const x of columns[column]) sum += input.at(channel, y, x);
    return (sum * 4) / kernel ** 2;
  };
  return { ...input, height: rows.length, width: columns.length, at };
}

export function pool(input: Planes, height: number, width: number): Planes {
  const at = (channel: number, row: number, column: number) => {
    let best = -Infinity;
    for (let y = Math.floor((row * input.height) / height); y < ((row + 1) * input.height) / height; y++) {
      for (let x = Math.floor((column * input.width) / width); x < ((column + 1) * input.width) / width; x++) {
        best = Math.max(best, input.at(channel, y, x));
      }
    }
    return best;
  };
  return { ...input, height, width, at };
}

/** The loss of one rate against the red channel, as counts from 0 to 20. */
export function poisson(input: Planes, rate: number): Planes {
  return { ...input, channels: 1, at: (_, y, x) => rate - Math.round(20 * input.at(0, y, x)) * Math.log(rate) };
}

/** Bytes that span [0, 1], recoded into [0, `max`] and read back. An odd `max` has no ties to round. */
export function recode(input: Planes, max: number): Planes {
  return { ...input, at: (...place) => (Math.round((255 * input.at(...place)) / max) * max) / 255 };
}
