import { cat, clamp, scope, type Sequential, type Tensor } from 'kernlet';
import { bicubic, enlarge, loadFsrcnn } from '../../../../examples/fsrcnn.ts';
import { planesOf } from '../../data/cells';
import type { Source } from '../../data/sources';
import { fetchSource } from '../../worker/photos';
import { keepLatest } from '../../worker/replay';
import { splitAlpha } from '../../worker/rgb';

export const SCALE = 3;

export const loadModel = keepLatest(async (model: Source) => loadFsrcnn(await fetchSource(model)));

/** Enlarges grey or colour from 0 to 1. Alpha goes by bicubic, which leaves clear clear and opaque opaque. */
export const enlargeImage = (network: Sequential, image: Tensor<'float32'>) =>
  scope(() => {
    const [colour, ...alpha] = splitAlpha(image);
    const larger = planesOf(colour) === 1 ? network.forward(colour) : enlarge(network, colour);
    return cat([larger, ...alpha.map((plane) => clamp(bicubic(plane), 0, 1))], 1) as Tensor<'float32'>;
  });
