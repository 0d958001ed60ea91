import { checkRecording, compareRun } from './compare';
import { cutExcerpt } from './excerpts';
import { saveOutput, viewFrame, viewOutput } from './outputs';
import { checkModel, runModel } from './session';
import { saveStep, viewStep } from './step';

export const modelJobs = {
  checkModel,
  checkRecording,
  runModel,
  viewOutput,
  viewFrame,
  viewStep,
  compareRun,
  cutExcerpt,
  saveOutput,
  saveStep,
};
