import type { Source } from '../data/sources';
import { poolPhoto } from '../pages/adaptive-max-pool/photo';
import { alignPhoto } from '../pages/align/job';
import { upsamplePhoto } from '../pages/conv-transpose/photo';
import { fitCounts, loadTable } from '../pages/fit-counts/job';
import { warpPhoto } from '../pages/grid-sample/photo';
import { loadCounts, scoreCounts, scorePhoto } from '../pages/poisson-loss/counts';
import { concatPhoto } from '../pages/quantized-concat/photo';
import { measureWorkload } from '../pages/speed/measure';
import { enlargePhoto } from '../pages/super-resolution/job';
import { traceOrigin } from './origins';
import { originalPhoto } from './photo-job';
import { loadPhoto } from './photos';

/** What the worker can do. A job takes one plain value and gives one; `runJob` and `useJob` get its types. */
export const jobs = {
  checkPhoto: async (source: Source) => (await loadPhoto(source)).notices,
  checkCounts: async (source: Source) => (await loadCounts(source)).notices,
  checkTable: async (source: Source) => (await loadTable(source)).notices,
  photoShape: async (source: Source) => (await loadPhoto(source)).tensor.shape,
  originalPhoto,
  traceOrigin,
  warpPhoto,
  upsamplePhoto,
  poolPhoto,
  scorePhoto,
  scoreCounts,
  concatPhoto,
  fitCounts,
  alignPhoto,
  enlargePhoto,
  measureWorkload,
};
