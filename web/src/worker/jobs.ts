import { poolPhoto } from '../pages/adaptive-max-pool/photo';
import { alignPhoto } from '../pages/align/job';
import { upsamplePhoto } from '../pages/conv-transpose/photo';
import { checkTable, fitCounts } from '../pages/fit-counts/job';
import { warpPhoto } from '../pages/grid-sample/photo';
import { modelJobs } from '../pages/model/jobs';
import { checkCounts, checkPredictions } from '../pages/poisson-loss/count-data';
import { scoreCounts, scorePhoto } from '../pages/poisson-loss/counts';
import { concatPhoto } from '../pages/quantized-concat/photo';
import { measureWorkload } from '../pages/speed/measure';
import { enlargePhoto } from '../pages/super-resolution/job';
import { enlargeWhole } from '../pages/super-resolution/whole';
import { traceOrigin } from './origins';
import { checkPhoto, originalPhoto, photoShape } from './photo-job';
import { saveResult } from './save';

/**
 * What the worker can do. A job takes one plain value and gives one; `runJob` and `useJob` get its types. A long one also
 * takes a function to tell its progress to.
 */
export const jobs = {
  checkPhoto,
  checkCounts,
  checkPredictions,
  checkTable,
  photoShape,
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
  enlargeWhole,
  measureWorkload,
  saveResult,
  ...modelJobs,
};
