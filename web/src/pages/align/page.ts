import align from '../../../../examples/align.ts?raw';
import descend from '../../../../examples/descend.ts?raw';
import { operatorPage } from '../../app/operator-page';
import { slider, sourceField } from '../../state/fields';
import { STEPS_FIELD } from '../../ui/descent';
import { AlignView, type AlignSettings } from './view';

const hidden = { group: 'The move to find', shared: true };

export const AlignPage = operatorPage<AlignSettings>({
  title: 'Alignment',
  subtitle: 'gridSampleBackward · affineGridBackward',
  about: 'Gradients recover a rotation and a shift.',
  source: 'photo',
  fields: () => [
    slider('rotate', 20, [-180, 180], 1, { ...hidden, help: 'Degrees by which the target is turned.' }),
    slider('shiftX', 0.15, [-1, 1], 0.01, { ...hidden, help: 'Added to every x. The whole width is 2.' }),
    slider('shiftY', -0.1, [-1, 1], 0.01, { ...hidden, help: 'Added to every y. The whole height is 2.' }),
    slider('detail', 8, [4, 72], 1, {
      type: 'integer',
      group: 'The descent',
      shared: true,
      help: 'Cells a side of the blurred copies that it aligns first. Coarse ones see further.',
    }),
    STEPS_FIELD,
    sourceField('photo', 'chelsea'),
  ],
  views: [{ id: 'photo', label: 'Photo', Component: AlignView }],
  alongWith: () => ({ steps: 0 }),
  recipe: {
    call: '[...align(image, target)].at(-1)',
    files: { 'align.ts': align, 'descend.ts': descend },
  },
  presets: [
    {
      id: 'recover',
      label: 'Recover a move',
      question: 'Can gradients find how a photo was turned and shifted?',
      answer: 'Yes, from the pixels alone. Press Run: the error flows back through the sampler to three numbers.',
      holdsFor: ['steps'],
      settings: {},
    },
    {
      id: 'too-far',
      label: 'Too far',
      question: 'Why does my alignment settle on the wrong answer?',
      answer: 'A gradient sees only its surroundings. From 150° away, it slides into the nearest dip and stays there.',
      holdsFor: ['steps'],
      needsItsPhoto: true,
      settings: { rotate: 150 },
    },
    {
      id: 'fine-detail',
      label: 'Too much detail',
      question: 'Why do people align blurred copies first?',
      answer: 'Fine detail makes many small dips. Run this, then lower the detail to 8 and run it again.',
      holdsFor: ['steps', 'detail'],
      needsItsPhoto: true,
      settings: { photo: 'astronaut', rotate: 60, shiftX: 0.3, shiftY: 0.2, detail: 72 },
    },
  ],
});
