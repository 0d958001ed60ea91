import { add, cat, mul, narrow, scope, type Tensor } from 'kernlet';
import { columnsOf, countOf, planesOf, rowsOf } from '../../data/cells';
import { formatShape } from '../../data/format';
import { npyBlob } from '../../data/npy';
import type { Source } from '../../data/sources';
import { loadRaster, ownShape, shownOf, type Shown } from '../../worker/photos';
import { encodePng } from '../../worker/png';
import type { OnProgress } from '../../worker/protocol';
import { runsOf } from '../../worker/raster';
import { toUnit } from '../../worker/rgb';
import { enlargeImage, loadModel, SCALE } from './network';

type Floats = Tensor<'float32'>;

const TILE_ROWS = 112;
const TILE_COLUMNS = 496;
/** How far the network sees, in input pixels. With this much around it, a tile has no seam. */
const REACH = 8;
const MAX_NPY_VALUES = 80_000_000;

/** Enlarges the run of `length` from `start` along `dim`: `enlargePart` gets it with its surroundings, which are then cut off. */
function withSurroundings(
  dim: number,
  side: number,
  [start, length]: readonly [number, number],
  enlargePart: (start: number, length: number) => Floats,
): Floats {
  const [from, to] = [Math.max(0, start - REACH), Math.min(side, start + length + REACH)];
  return scope(() => narrow(enlargePart(from, to - from), dim, SCALE * (start - from), SCALE * length));
}

interface WholeRequest {
  readonly source: Source;
  readonly model: Source;
  readonly format: 'png' | 'npy';
}

/** The whole photo at its full size, enlarged. A PNG has the planes that are shown, and a .npy file all of them. */
export async function enlargeWhole({ source, model, format }: WholeRequest, onProgress: OnProgress): Promise<Blob> {
  const [fsrcnn, raster] = [await loadModel(model), await loadRaster(source)];
  const [height, width, shown] = [rowsOf(raster), columnsOf(raster), shownOf(raster, source)];
  const [black, white] = raster.extent;
  const [tops, lefts] = [runsOf(height, TILE_ROWS), runsOf(width, TILE_COLUMNS)];

  const enlargeBand = (band: Floats, { first, count }: Shown): Floats => {
    const image = toUnit(narrow(band, 1, first, count), raster.extent);
    const tiles = lefts.map((run) =>
      withSurroundings(3, width, run, (left, columns) => enlargeImage(fsrcnn, narrow(image, 3, left, columns))),
    );
    return add(mul(cat(tiles, 3), white - black), black);
  };
  function* bandsOf(images: readonly Shown[]) {
    for (const [index, run] of tops.entries()) {
      yield withSurroundings(2, height, run, (top, rows) => {
        const band = raster.band(top, rows);
        return cat(
          images.map((image) => scope(() => enlargeBand(band, image))),
          1,
        );
      });
      onProgress((index + 1) / tops.length);
    }
  }

  if (format === 'png') {
    const size = { width: SCALE * width, height: SCALE * height, channels: shown.count };
    return encodePng({ ...size, extent: raster.extent, levels: raster.levels }, bandsOf([shown]));
  }
  const shape = ownShape(raster, { shape: [SCALE * height, SCALE * width] });
  if (countOf(shape) > MAX_NPY_VALUES) {
    const limit = `${MAX_NPY_VALUES / 1e6} million numbers`;
    throw new Error(`${formatShape(shape)} is too large for a .npy file here: the limit is ${limit}. Save the PNG.`);
  }
  const images = runsOf(planesOf(raster), shown.count).map(([first, count]) => ({ first, count }));
  return npyBlob({ data: cat([...bandsOf(images)], 2).data, shape });
}
