import fsrcnn from '../../../../examples/fsrcnn.ts?raw';
import { operatorPage } from '../../app/operator-page';
import { slider, sourceField } from '../../state/fields';
import { EnlargeView, type EnlargeSettings } from './view';

const framing = { group: 'The input', shared: true };

export const SuperResolutionPage = operatorPage<EnlargeSettings>({
  title: 'Super-resolution',
  subtitle: 'conv2d · prelu · convTranspose2d',
  about: 'A small network enlarges a photo three times.',
  source: 'photo',
  fields: () => [
    {
      ...framing,
      name: 'shrinkFirst',
      type: 'boolean',
      default: true,
      help: 'Shrinks the photo to a third first, so that the original can judge both results.',
    },
    slider('window', 150, [16, 640], 1, {
      ...framing,
      type: 'integer',
      help: 'The most pixels across that the network gets. Fewer zooms in.',
    }),
    slider('across', 0.5, [0, 1], 0.01, { ...framing, help: 'Where the window’s middle is, from left to right.' }),
    slider('down', 0.5, [0, 1], 0.01, { ...framing, help: 'Where the window’s middle is, from top to bottom.' }),
    sourceField('photo', 'chelsea'),
  ],
  views: [{ id: 'photo', label: 'Photo', Component: EnlargeView }],
  recipe: { call: 'enlarge(loadFsrcnn(file), rgb)', files: { 'fsrcnn.ts': fsrcnn } },
  presets: [
    {
      id: 'unseen',
      label: 'An unseen photo',
      question: 'Does a small network enlarge better than bicubic?',
      answer: 'A little. This FSRCNN trained for minutes on three other photos. A higher PSNR is nearer the original.',
      holdsFor: ['window', 'across', 'down'],
      settings: {},
    },
    {
      id: 'edges',
      label: 'Edges, close up',
      question: 'Where does the network gain?',
      answer: 'At edges, which it keeps steep. Fine texture that the shrinking removed does not come back.',
      holdsFor: ['window', 'across', 'down'],
      settings: { window: 48, across: 0.38, down: 0.4 },
    },
    {
      id: 'enlarge',
      label: 'Just enlarge',
      question: 'What does it make of a photo as it is?',
      answer: 'Nine pixels for each one. There is no original to score against, so judge by eye.',
      holdsFor: ['window', 'across', 'down'],
      settings: { shrinkFirst: false, window: 140, across: 0.38, down: 0.4 },
    },
  ],
});
