// The manual's FSRCNN, from a picture to a picture: what the drivers, the page and the peer's model share.
import type { Model } from '../workloads.ts';

/** From the root of the repository, which is also its address. */
export const FSRCNN_WEIGHTS = '/web/public/models/fsrcnn-x3.safetensors';

export const FSRCNN_PAGE = 'pages/fsrcnn';

export const fsrcnnModel: Model = {
  name: 'model-fsrcnn',
  about: 'The whole FSRCNN, enlarging 240p to 720p',
  op: 'fsrcnn',
  input: [1, 1, 240, 426],
};
