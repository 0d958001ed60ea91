import { withGradOutput } from '../../app/gradient-view';
import { operatorPage } from '../../app/operator-page';
import { photoView } from '../../app/photo-view';
import { torchSnippets } from '../../code/torch-call';
import { generate } from '../../data/cells';
import { convProgram } from './compute';
import { convFields, ones } from './fields';
import { convGradient } from './gradient';
import { NumbersView, SIZE_PRESET, takeInput } from './numbers-view';
import { upsampleSnippets } from './photo-snippets';
import type { ConvSettings } from './settings';

const HALVING = { stride: [2, 2], padding: [1, 1] } as const;

export const ConvTransposePage = operatorPage<ConvSettings>({
  title: 'Transposed convolution',
  subtitle: 'convTranspose2d',
  about: 'Each input cell stamps the kernel onto the output.',
  source: 'photo',
  fields: withGradOutput(convFields),
  views: [
    { id: 'numbers', label: 'Numbers', Component: NumbersView },
    {
      ...photoView('upsamplePhoto', {
        name: 'conv-transpose',
        traced: 'upsamplePhoto',
        hint: 'Each channel gets the weight’s first kernel, scaled to keep the brightness. A pattern too fine for the screen shows only in the loupe.',
      }),
      photoSnippets: upsampleSnippets,
    },
    convGradient,
  ],
  takeCells: takeInput,
  snippets: (settings) => torchSnippets(convProgram(settings)),
  presets: [
    {
      id: 'stamps',
      label: 'Stamps',
      question: 'Where does each output number come from?',
      answer: 'Every input cell stamps the kernel onto the output, a stride apart. The padding then crops the border.',
      holdsFor: ['stride', 'padding', 'kernelSize'],
      settings: { ...HALVING, weight: { shape: [1, 1, 3, 3], data: [1, 2, 1, 2, 4, 2, 1, 2, 1] } },
    },
    {
      id: SIZE_PRESET,
      label: 'One cell short',
      question: 'I convolved 8 down to 4. Why do I get 7 back?',
      answer: 'With kernel 3, stride 2 and padding 1, both 7 and 8 convolve to 4. B’s outputPadding of 1 picks 8.',
      holdsFor: ['triedSize'],
      settings: { ...HALVING, input: generate([1, 4, 4], (index) => (index % 5) + 1) },
      compare: { outputPadding: [1, 1] },
    },
    {
      id: 'not-zeros',
      label: 'Not zero padding',
      question: 'Does outputPadding add zeros?',
      answer: 'No. It gives back a cell that the padding cropped, with its real value: the last 1 of 1, 2, 1, 2, 1, 1.',
      settings: { input: ones(1, 1, 3), kernelSize: [1, 3], stride: [1, 2], padding: [0, 1], outputPadding: [0, 1] },
    },
    {
      id: 'checkerboard',
      label: 'Checkerboard',
      question: 'Why does a flat input come out as a checkerboard?',
      answer: 'Kernel 3 at stride 2 overlaps 1, 2 and 4 times. B’s kernel of 4 overlaps an even 4 inside the border.',
      settings: { ...HALVING, input: ones(1, 4, 4) },
      compare: { kernelSize: [4, 4] },
    },
    {
      id: 'holes',
      label: 'Holes',
      question: 'Why are three cells in four empty?',
      answer: 'At stride 2 and dilation 2 every tap lands on an even cell. The others hold the bias alone.',
      settings: { input: ones(1, 3, 3), kernelSize: [2, 2], stride: [2, 2], dilation: [2, 2] },
    },
    {
      id: 'groups',
      label: 'Groups',
      question: 'Which channels reach which?',
      answer: 'Only those of one group. The weight is [in, out / groups, kH, kW], so more groups give more outputs.',
      holdsFor: ['groups', 'inChannels', 'groupOutputs'],
      settings: { input: generate([4, 2, 2], (index) => index + 1), inChannels: 4, groups: 2, kernelSize: [2, 2] },
    },
    {
      id: 'checkerboard-photo',
      label: 'Checkerboard on a photo',
      question: 'Where does the fine grid in my generated images come from?',
      answer: 'From a kernel size that the stride does not divide. A has kernel 3, B has kernel 4: look in the loupe.',
      view: 'photo',
      settings: { ...HALVING, outputPadding: [1, 1] },
      compare: { kernelSize: [4, 4], outputPadding: [0, 0] },
    },
  ],
});
