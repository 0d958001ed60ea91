import descend from '../../../../examples/descend.ts?raw';
import newton from '../../../../examples/newton.ts?raw';
import poissonFit from '../../../../examples/poisson-fit.ts?raw';
import { operatorPage } from '../../app/operator-page';
import { OWN } from '../../data/sources';
import { sourceField } from '../../state/fields';
import { STEPS_FIELD } from '../../ui/descent';
import { tableImporter } from './importer';
import { FitView, FRESH_FIT, type FitSettings } from './view';

const choice = { default: null, nullable: true, shared: true };

export const FitCountsPage = operatorPage<FitSettings>({
  title: 'Poisson regression',
  subtitle: 'poissonNllLossBackward · matmul',
  about: 'Gradient descent fits a rate to each row’s count, and Newton’s method finishes.',
  source: 'table',
  fields: () => [
    { ...choice, name: 'target', type: 'integer', choiceIn: 'table' },
    { ...choice, name: 'use', type: 'shape', bounds: [0, 1] },
    STEPS_FIELD,
    sourceField('table', 'visits'),
  ],
  views: [{ id: 'table', label: 'Table', Component: FitView }],
  importer: (set) => tableImporter(() => set({ table: OWN, ...FRESH_FIT })),
  recipe: {
    call: '[...fitPoisson(features, counts)].at(-1)',
    files: { 'poisson-fit.ts': poissonFit, 'descend.ts': descend, 'newton.ts': newton },
  },
  presets: [
    {
      id: 'visits',
      label: 'Doctor visits',
      question: 'Who sees a doctor more often?',
      answer: 'Press Run. People with a physical limitation go 31% more often, and those with a deductible 22% less.',
      holdsFor: ['steps'],
      settings: {},
    },
    {
      id: 'intercept',
      label: 'No columns',
      question: 'What does the model learn from no columns at all?',
      answer: 'The mean. The intercept settles at 1.051, the logarithm of 2.86 visits.',
      holdsFor: ['steps'],
      settings: { use: [0] },
    },
  ],
});
