import type { Picture } from './picture';

/**
 * The block of pixels to average for a picture that is `shown` device pixels wide. A browser scales a canvas by
 * reading a few pixels only, which turns a fine pattern into moiré.
 */
export function blockFor({ width, height, period = [1, 1] }: Picture, shown: number): [number, number] {
  const ratio = shown > 0 ? width / shown : 0;
  // Once a pixel covers two of the screen's, any pattern can be seen as it is.
  if (ratio <= 0.5) return [1, 1];
  const side = (repeat: number, size: number): number =>
    Math.min(size, repeat * Math.max(1, Math.floor(ratio / repeat + 0.25)));
  return [side(period[0], height), side(period[1], width)];
}

/** The mean colour of each whole block. */
export function overviewOf({ pixels, width, height }: Picture, rows: number, columns: number): ImageData {
  const image = new ImageData(Math.floor(width / columns), Math.floor(height / rows));
  const { data, width: across, height: down } = image;
  for (let y = 0, to = 0; y < down; y++) {
    for (let x = 0; x < across; x++, to += 4) {
      let red = 0;
      let green = 0;
      let blue = 0;
      let opacity = 0;
      for (let row = y * rows; row < (y + 1) * rows; row++) {
        for (let at = 4 * (row * width + x * columns), end = at + 4 * columns; at < end; at += 4) {
          const alpha = pixels[at + 3] ?? 0;
          red += alpha * (pixels[at] ?? 0);
          green += alpha * (pixels[at + 1] ?? 0);
          blue += alpha * (pixels[at + 2] ?? 0);
          opacity += alpha;
        }
      }
      data[to] = red / opacity;
      data[to + 1] = green / opacity;
      data[to + 2] = blue / opacity;
      data[to + 3] = opacity / (rows * columns);
    }
  }
  return image;
}
