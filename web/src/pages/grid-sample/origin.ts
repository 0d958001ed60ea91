import { scope, tensor, type Tensor } from 'kernlet';
import { traceGridSample } from 'kernlet/trace';
import { columnsOf } from '../../data/cells';
import { formatPixel, pixelOf, type Origin, type Pixel } from '../../data/origin';
import { axesOf, samplerOptions, type WarpSettings } from './settings';
import { warpGrid } from './warp';

export function warpOrigin(photo: Tensor, settings: WarpSettings, [row, column]: Pixel): Origin {
  const at = 2 * (row * columnsOf(photo) + column);
  const point = scope(() => Float32Array.from(warpGrid(photo.shape, settings).data.slice(at, at + 2), Number));
  const trace = traceGridSample(photo, tensor(point, [1, 1, 1, 2]), 0, samplerOptions(settings));
  const [axes, taps] = [axesOf(trace), trace.taps];
  const [heaviest] = taps
    .filter(({ source, weight }) => source >= 0 && weight !== 0)
    .sort((one, other) => other.weight - one.weight);
  const reads = `reads the input at ${formatPixel([axes[1].pixel, axes[0].pixel])}`;
  if (!heaviest) return { pixel: undefined, text: `${reads}. That is outside it, where the padding is 0.` };
  const pixel = pixelOf(heaviest.source, columnsOf(photo));
  const moved = pixel[0] !== heaviest.position[1] || pixel[1] !== heaviest.position[0];
  const padded =
    settings.paddingMode !== 'zeros' && (moved || axes.some((axis) => Math.abs(axis.padded - axis.pixel) > 0.01));
  return { pixel, text: padded ? `${reads}, which the padding moves to ${formatPixel(pixel)}.` : `${reads}.` };
}
