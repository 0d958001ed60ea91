import { withGradOutput } from '../../app/gradient-view';
import { operatorPage } from '../../app/operator-page';
import { torchSnippets } from '../../code/torch-call';
import { matrix } from '../../data/cells';
import { poissonProgram } from './compute';
import { CountsView } from './counts-view';
import { poissonGradient } from './gradient';
import { poissonImporter } from './importer';
import { NumbersView } from './numbers-view';
import { list, poissonFields, type PoissonSettings } from './settings';
import { countSourcesOf } from './sources';

/** These stand in for the data set in its code. */
const SOME_COUNTS = list(0, 2, 0, 1, 5, 3, 0, 12);
const SOME_PREDICTIONS = list(0.5, 1.5, 0.25, 1, 2, 1.5, 0.5, 2.5);

export const PoissonLossPage = operatorPage<PoissonSettings>({
  title: 'Poisson loss',
  subtitle: 'poissonNllLoss',
  about: 'The loss scores a predicted rate against a count.',
  source: 'counts',
  fields: withGradOutput(poissonFields),
  views: [
    { id: 'numbers', label: 'Numbers', Component: NumbersView },
    {
      id: 'counts',
      label: 'Counts',
      Component: CountsView,
      snippets(settings) {
        const input = countSourcesOf(settings).predictions ? SOME_PREDICTIONS : list(settings.prediction);
        return torchSnippets(poissonProgram({ ...settings, input, target: SOME_COUNTS }));
      },
    },
    poissonGradient,
  ],
  importer: poissonImporter,
  idleNote: (group, settings) =>
    group === 'Model' &&
    countSourcesOf(settings).predictions !== undefined &&
    'Each row has its own prediction. Choose “One for all” to use this one.',
  snippets: (settings) => torchSnippets(poissonProgram(settings)),
  presets: [
    {
      id: 'full',
      label: 'What full adds',
      question: 'Does full change what my model learns?',
      answer:
        'No. It shifts the curve and leaves its minimum in place: by 0 at a count of 1, −0.081 just above, 0.652 at 2.',
      settings: { input: list(0, 0, 0, 1, 2), target: list(1, 1.001, 2, 4, 7), full: true },
      compare: { full: false },
    },
    {
      id: 'negative',
      label: 'Negative loss',
      question: 'My loss is negative. Is something wrong?',
      answer:
        'No. Without full, the constant log k! is left out, so a perfect rate of 10 for a count of 10 scores −13.03.',
      settings: { input: list(10), target: list(10), logInput: false },
    },
    {
      id: 'overflow',
      label: 'Infinite loss',
      question: 'Why is my loss infinite?',
      answer: 'The input is taken as a logarithm by default, and exp(89) overflows float32. B says that it is a rate.',
      settings: { input: list(3, 89, 5), target: list(3, 89, 5) },
      compare: { logInput: false },
    },
    {
      id: 'eps',
      label: 'A rate of zero',
      question: 'Where does a loss of 55.26 come from?',
      answer: 'All from eps: a rate of 0 cannot give a count of 3, and −3 × log(1e−8) stands in for infinity.',
      settings: { input: list(0), target: list(3), logInput: false },
    },
    {
      id: 'broadcast',
      label: 'Silent broadcast',
      question: 'Why does my model predict the same for everyone?',
      answer:
        'An input of [N, 1] and a target of [N] broadcast to [N, N] with no warning. Drop the last size of the input.',
      settings: { input: matrix([0], [1], [2]), target: list(1, 3, 7) },
    },
    {
      id: 'visits',
      label: 'Doctor visits',
      question: 'Which single rate best explains 20,190 counts of doctor visits?',
      answer: 'Their mean, 2.86, whose logarithm is 1.05. Move the prediction there and watch the loss bottom out.',
      holdsFor: ['prediction'],
      view: 'counts',
      settings: {},
    },
  ],
});
