import { withGradOutput } from '../../app/gradient-view';
import { operatorPage } from '../../app/operator-page';
import { torchSnippets } from '../../code/torch-call';
import { matrix } from '../../data/cells';
import { gridSampleProgram } from './compute';
import { GRID_GROUP, gridSampleFields, takeInput } from './fields';
import { gridSampleGradient } from './gradient';
import { LiveView } from './live-view';
import { NumbersView } from './numbers-view';
import { PhotoView } from './photo-view';
import type { GridSampleSettings } from './settings';
import { warpSnippets } from './warp-snippets';

const OWN_GRID =
  'Your own grid is in use. These options apply again once you press “Use the affine grid”, under Numbers.';

export const GridSamplePage = operatorPage<GridSampleSettings>({
  title: 'Grid sampling',
  subtitle: 'gridSample · affineGrid',
  about: 'Each output pixel reads the input at its own point.',
  source: 'photo',
  fields: withGradOutput(gridSampleFields),
  views: [
    { id: 'numbers', label: 'Numbers', Component: NumbersView },
    { id: 'photo', label: 'Photo', Component: PhotoView, snippets: warpSnippets },
    gridSampleGradient,
    { id: 'live', label: 'Live', Component: LiveView, showsPhoto: true, snippets: null },
  ],
  takeCells: takeInput,
  idleNote: (group, { points }, view) => group === GRID_GROUP && points !== null && view !== 'photo' && OWN_GRID,
  snippets: (settings) => torchSnippets(gridSampleProgram(settings)),
  presets: [
    {
      id: 'align-corners',
      label: 'Mismatched corners',
      question: 'Why does the identity transform change my numbers?',
      answer:
        'The grid puts −1 and 1 on pixel edges, and the sampler reads them as centres. B’s alignCorners agree, so 1, 2, 3, 4 comes back.',
      settings: { input: matrix([1, 2, 3, 4]), size: [1, 4], alignCorners: true },
      compare: { alignCorners: false },
    },
    {
      id: 'taps',
      label: 'Taps and padding',
      question: 'Which pixels make one sample?',
      answer: 'One for nearest, 4 for bilinear, 16 for bicubic. Past the edge, the padding mode supplies them.',
      holdsFor: ['mode', 'paddingMode', 'points', 'rotate', 'zoom'],
      settings: { rotate: 25, zoom: 0.9, paddingMode: 'reflection' },
    },
    {
      id: 'ties',
      label: 'Nearest ties',
      question: 'Which pixel does nearest pick exactly halfway?',
      answer: 'The even one: the pixel positions 0.5, 1.5, 2.5 and 3.5 read 0, 2, 2 and 4.',
      settings: { input: matrix([0, 1, 2, 3, 4]), size: [1, 4], mode: 'nearest', alignCorners: true },
    },
    {
      id: 'overshoot',
      label: 'Overshoot',
      question: 'How can samples of 0 and 1 fall outside 0 to 1?',
      answer: 'Bicubic’s outer weights are negative, so a step rings to −0.11 and 1.11. Nothing clamps it.',
      settings: {
        input: matrix([0, 0, 1, 1]),
        size: [1, 10],
        mode: 'bicubic',
        paddingMode: 'border',
        alignCorners: true,
        gridAlignCorners: true,
      },
    },
    {
      id: 'shift',
      label: 'Backwards shift',
      question: 'Why does a positive shift move the picture left?',
      answer: 'Theta says where each output pixel reads from. Reading further right brings the picture left.',
      view: 'photo',
      settings: { shiftX: 0.5 },
    },
    {
      id: 'shear',
      label: 'Sheared rotation',
      question: 'Why does my rotation shear the photo?',
      answer: 'Both axes run from −1 to 1, however long they are. B corrects theta for the aspect ratio.',
      view: 'photo',
      settings: { rotate: 30 },
      compare: { keepAspect: true },
    },
    {
      id: 'aliasing',
      label: 'Aliasing',
      question: 'Why do shrunken bricks turn to noise?',
      answer: 'Bilinear reads four pixels however many it skips. Blur or pool the picture before you shrink it.',
      view: 'photo',
      needsItsPhoto: true,
      settings: { photo: 'brick', zoom: 0.15, paddingMode: 'reflection' },
    },
    {
      id: 'swirl',
      label: 'Swirl and flow',
      question: 'Does the grid have to be affine?',
      answer: 'No. Each output pixel has a point of its own, so a swirl, a lens and optical flow are the same call.',
      holdsFor: ['swirl', 'lens', 'flow'],
      view: 'photo',
      settings: { swirl: 2.5, lens: 0.3, paddingMode: 'reflection' },
    },
  ],
});
