import { operatorPage } from '../../app/operator-page';
import { photoView } from '../../app/photo-view';
import { NumbersView } from './numbers-view';
import { concatFields, fitCodes, RAMP, type ConcatSettings } from './settings';
import { concatSnippets } from './snippets';

const bothSpan = (min: number, max: number) => ({ firstMin: min, firstMax: max, secondMin: min, secondMax: max });

export const QuantizedConcatPage = operatorPage<ConcatSettings>({
  title: 'Quantized concatenation',
  subtitle: 'quantizedConcat',
  about: 'Both inputs are recoded into one range, then joined.',
  source: 'photo',
  fields: concatFields,
  views: [
    { id: 'numbers', label: 'Numbers', Component: NumbersView },
    {
      ...photoView('concatPhoto', {
        name: 'quantized-concat',
        hint: 'The photo is both inputs. Each half of the output is dequantized and shown in its input’s range.',
        title: 'first half of the output',
      }),
      // As on the photo: the same codes twice, joined along the first dimension.
      snippets: (settings) => concatSnippets({ ...settings, concatDim: 0, first: RAMP, second: RAMP }),
    },
  ],
  takeCells: (cells) => ({ first: fitCodes(cells), rank: cells.shape.length }),
  snippets: concatSnippets,
  presets: [
    {
      id: 'narrow-beside-wide',
      label: 'Narrow beside wide',
      question: 'Where did my 256 levels go?',
      answer: 'The output has one range for both inputs. Beside [0, 100], all of [0, 1] fits into 4 codes.',
      settings: {},
    },
    {
      id: 'banding',
      label: 'Banding on a photo',
      question: 'What do 4 levels look like?',
      answer: 'Like this. The photo in [0, 1] is banded, and the same photo in [0, 100] passes through unchanged.',
      view: 'photo',
      settings: {},
    },
    {
      id: 'equal',
      label: 'Equal ranges',
      question: 'When does nothing get lost?',
      answer: 'When an input already has the output’s range. Two inputs in [−1, 1] are copied, code for code.',
      settings: bothSpan(-1, 1),
    },
    {
      id: 'above-zero',
      label: 'Equal, but above zero',
      question: 'My ranges are equal, so why did the codes change?',
      answer: 'The output’s minimum is never above 0. Two inputs in [10, 20] become [0, 20], and keep 128 levels each.',
      settings: bothSpan(10, 20),
    },
  ],
});
