import { withGradOutput } from '../../app/gradient-view';
import { operatorPage } from '../../app/operator-page';
import { photoView } from '../../app/photo-view';
import { torchSnippets } from '../../code/torch-call';
import { matrix } from '../../data/cells';
import { poolPhotoSnippets, poolProgram } from './compute';
import { poolGradient } from './gradient';
import { NumbersView } from './numbers-view';
import { digits, onBothTabs, poolFields, takeInput, type PoolSettings } from './settings';

export const AdaptiveMaxPoolPage = operatorPage<PoolSettings>({
  title: 'Adaptive max pooling',
  subtitle: 'adaptiveMaxPool2d · maxUnpool2d',
  about: 'Each output cell is the maximum of its window.',
  source: 'photo',
  fields: withGradOutput(poolFields),
  views: [
    { id: 'numbers', label: 'Numbers', Component: NumbersView },
    {
      ...photoView('poolPhoto', {
        name: 'adaptive-max-pool',
        traced: 'poolPhoto',
        hint: 'The brightest value of each window, channel by channel, and where it was found.',
      }),
      photoSnippets: poolPhotoSnippets,
    },
    poolGradient,
  ],
  takeCells: takeInput,
  alongWith: (name, changed) => (name === 'outputSize' || name === 'photoSize' ? onBothTabs(changed[name]) : {}),
  snippets: (settings) => torchSnippets(poolProgram(settings)),
  presets: [
    {
      id: 'five-to-three',
      label: '5 to 3',
      question: 'How do five cells split into three windows?',
      answer:
        'Starts round down and ends round up, so the windows [0, 2), [1, 4) and [3, 5) overlap and differ in size.',
      settings: {},
    },
    {
      id: 'no-stride',
      label: '14 to 4',
      question: 'Can I replace it with an ordinary max pool?',
      answer: 'Not here. The windows start at 0, 3, 7 and 10, which no fixed stride gives.',
      settings: { input: digits(2, 14), outputSize: [1, 4] },
    },
    {
      id: 'enlarge',
      label: '3 to 5',
      question: 'Can pooling make a tensor larger?',
      answer: 'Yes. Windows of one and two cells take turns, and each input is read several times.',
      settings: { input: matrix([1, 5, 2], [7, 3, 4], [0, 6, 9]), outputSize: [5, 5] },
    },
    {
      id: 'wins-twice',
      label: 'One cell wins twice',
      question: 'Why do my indices repeat?',
      answer: 'Both windows hold the 9, so it wins twice, and unpooling writes it to one place.',
      settings: { input: matrix([0, 9, 0]), outputSize: [1, 2] },
    },
    {
      id: 'ties-and-nan',
      label: 'Ties and NaN',
      question: 'Who wins a tie, and what does NaN do?',
      answer: 'The first of equal values wins. NaN beats every number, even infinity.',
      settings: { input: matrix([7, 7, 1, Infinity], [7, 2, NaN, 3]), outputSize: [1, 2] },
    },
    {
      id: 'photo',
      label: 'Pool and unpool a photo',
      question: 'What is left of a photo after pooling and unpooling?',
      answer: 'One value of each window in each channel, back where it was found. Highlights spread; the rest is zero.',
      holdsFor: ['photoSize'],
      view: 'photo',
      settings: { photo: 'chelsea', photoSize: [75, 112] },
    },
  ],
});
