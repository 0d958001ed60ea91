import type { Tensor } from 'kernlet';
import type { Divergence, Program } from '../code/program';
import { torchSnippets, type Snippets } from '../code/torch-call';
import { coordinatesOf, generate, range, resize, toTensor, valueAt, withRank, type Cells } from '../data/cells';
import { scaleOf } from '../data/colours';
import { formatFactor, formatShape } from '../data/format';
import { OWN, ownSources, SOURCE_KINDS } from '../data/sources';
import { cellsField, type Field, type Settings } from '../state/fields';
import { CellsEditor } from '../ui/cells-editor';
import { ComparisonCard } from '../ui/comparison';
import { Card, Explanation, Figure, MarkLegend, Sum } from '../ui/layout';
import { NumberGrid } from '../ui/number-grid';
import { ResultFooter } from '../ui/result-footer';
import { SavePart } from '../ui/save';
import { useInspected } from '../ui/use-selection';
import type { View } from './page';
import { withResults, type ResultProps } from './results';

type Floats = Tensor<'float32'>;

/** A page's small forward call, and the way back through it. */
export interface Differentiable {
  readonly tensors: Readonly<Record<string, Floats>>;
  readonly output: Floats;
  /** The forward call, for the code. */
  readonly program: () => Program;
  /** The gradients, by the names of `tensors`. */
  readonly backward: (gradOutput: Floats) => Readonly<Record<string, Floats>>;
  /** Rearranges one of `tensors`, or its gradient, to be read as planes. */
  readonly layOut?: (name: string, values: Floats) => Floats;
  /** Titles for the planes of those tensors whose planes are not channels. */
  readonly planeNames?: Readonly<Record<string, (plane: number) => string>>;
  /** Where PyTorch's gradient is not Kernlet's. */
  readonly divergence?: Divergence | undefined;
}

const MAX_TERMS = 16;

/** A page's fields, and the one that its gradient tab adds. */
export const withGradOutput = (fields: () => readonly Field[]) => (): Field[] => [
  ...fields(),
  { ...cellsField('gradOutput', null, (cells) => cells), shared: false, views: ['gradient'] },
];

/** `given` in the output's shape. Only sizes of 1 in front may differ, or a list be given as a column. */
function fitGradOutput(given: Cells, shape: readonly number[]): Cells {
  const sizes = (of: readonly number[]): string => withRank(of, 1).join();
  if ([sizes(shape), `${sizes(shape)},1`].includes(sizes(given.shape))) return { shape, data: given.data };
  throw new Error(
    `gradOutput must have the output’s shape, ${formatShape(shape)}, and has ${formatShape(given.shape)}.`,
  );
}

function gradOutputOf(edited: Cells | null, shape: readonly number[]): Cells {
  if (!edited) return generate(shape, () => 1);
  // No output has three dimensions. A link that gives them means these numbers, cropped or extended with ones.
  return edited.shape.length === 3 ? resize(edited, shape, 1) : fitGradOutput(edited, shape);
}

function laidOut({ layOut }: Differentiable, tensors: Differentiable['tensors']): Differentiable['tensors'] {
  return Object.fromEntries(Object.entries(tensors).map(([name, values]) => [name, layOut?.(name, values) ?? values]));
}

/** A cell's gradient is linear in gradOutput, so the library gives each term from a gradOutput with a single 1. */
function termsOf(operator: Differentiable, name: string, index: number) {
  const { output, backward } = operator;
  const slopeAt = (source: number): number => {
    const single = generate(output.shape, (cell) => Number(cell === source));
    return laidOut(operator, backward(toTensor(single)))[name]?.data[index] ?? NaN;
  };
  return range(output.data.length)
    .map((source) => ({ source, slope: slopeAt(source) }))
    .filter(({ slope }) => slope !== 0);
}

/** Where the cell that is drawn at `index` lies in its tensor. */
function placeOf(operator: Differentiable, name: string, index: number): number[] {
  const { shape } = operator.tensors[name] ?? operator.output;
  const indices = laidOut(operator, { [name]: toTensor(generate(shape, (at) => at)) });
  return coordinatesOf(indices[name]?.data[index] ?? 0, shape);
}

/** The gradient tab. `hint` says what is special about this operator's. */
export function gradientView<S extends Settings>(hint: string, forward: (settings: S) => Differentiable): View<S> {
  function compute(settings: S) {
    const operator = forward(settings);
    const { shape } = operator.output;
    const incoming = gradOutputOf(settings.gradOutput as Cells | null, shape);
    const gradOutput = toTensor(incoming);
    const run = () => operator.backward(gradOutput);
    return { operator, incoming, own: run(), run };
  }

  function snippets(settings: S): Snippets {
    const { operator, incoming, run } = compute(settings);
    return torchSnippets({
      ...operator.program(),
      backward: { gradOutput: incoming, expected: run(), divergence: operator.divergence },
    });
  }

  function Gradients({ result, sides, edited, set }: ResultProps<S, ReturnType<typeof compute>>) {
    const { operator, incoming, own } = result;
    const gradients = laidOut(operator, own);
    const { cell = '', held, inspect } = useInspected<string>();
    const [chosenName = '', chosenIndex] = cell.split(' ');
    const chosen = { name: chosenName, index: Number(chosenIndex) };
    const first = { name: 'input', index: Math.max(0, gradients.input?.data.findIndex((value) => value !== 0) ?? 0) };
    const { name, index } = chosen.index < (gradients[chosen.name]?.data.length ?? 0) ? chosen : first;
    const gradient = gradients[name] ?? operator.output;
    const terms = termsOf(operator, name, index);
    const written = terms
      .slice(0, MAX_TERMS)
      .map(({ source, slope }) => `${formatFactor(valueAt(incoming, source))} × ${formatFactor(slope)}`);
    if (terms.length > MAX_TERMS) written.push(`${terms.length - MAX_TERMS} more`);
    // Gradients differ so much in size that one scale would leave most of them a single colour.
    const scales = {
      gradOutput: scaleOf([incoming]),
      ...Object.fromEntries(Object.entries(gradients).map(([key, values]) => [`∂L/∂${key}`, scaleOf([values])])),
    };
    const forwardTensors = { ...laidOut(operator, operator.tensors), output: operator.output };
    const planesOf = (key: string) => operator.planeNames?.[key] && { planeName: operator.planeNames[key] };
    const [ofA, ofB] = [sides?.a, sides?.b].map((side) => side && laidOut(side.operator, side.own)[name]);

    const ownKind = SOURCE_KINDS.findLast((kind) => edited[kind] === OWN);
    const file = ownKind && ownSources.value[ownKind];

    // A and B share a gradOutput for as long as their outputs have one shape.
    const both = sides?.a.incoming.shape.join() === sides?.b.incoming.shape.join() ? 'both' : undefined;
    const setIncoming = (cells: Cells | null): void =>
      set({ gradOutput: cells && fitGradOutput(cells, incoming.shape) } as Settings as Partial<S>, both);

    return (
      <>
        <Card
          title="Gradients"
          lead
          side="switch"
          hint={`${hint} Point at a gradient’s cell, or click to hold it. L is the loss that comes after.`}
        >
          {file && <p class="warning">These gradients are of the small input under Numbers, not of “{file.name}”.</p>}
          <div class="figures gradients">
            <CellsEditor
              name="gradOutput"
              values={incoming}
              scale={scales.gradOutput}
              resizable={false}
              decorate={(place) => ({ marks: [terms.some(({ source }) => source === place.index) && 'source'] })}
              onChange={setIncoming}
            >
              {edited.gradOutput && (
                <button type="button" class="quiet small" onClick={() => setIncoming(null)}>
                  Reset gradOutput
                </button>
              )}
            </CellsEditor>
            {Object.entries(gradients).map(([key, values]) => (
              <Figure key={key} title={`∂L/∂${key}`} shape={(own[key] ?? values).shape}>
                <NumberGrid
                  name={`gradient of ${key}`}
                  {...{ values, ...planesOf(key), ...(key === name && { selected: index, held }) }}
                  onSelect={(at, gesture) => inspect(`${key} ${at}`, gesture)}
                />
                <SavePart
                  name="gradient"
                  part={key}
                  label={`∂L/∂${key}`}
                  result={own[key] ?? values}
                  rank={key === 'input' ? (edited.rank as number | null) : null}
                />
              </Figure>
            ))}
            {operator.divergence && <p class="warning">{operator.divergence.note}</p>}
            <MarkLegend marks={{ source: 'flows back into this cell' }} />
            <Explanation
              title={`∂L/∂${name}[${placeOf(operator, name, index).join(', ')}]`}
              steps={{
                'gradOutput × slope': (
                  <Sum
                    terms={written.length > 0 ? written : ['no output moves with it']}
                    total={valueAt(gradient, index)}
                  />
                ),
              }}
            />
          </div>
          <ResultFooter time={result.run} scale={scales} />
        </Card>
        {ofA && ofB && <ComparisonCard subject={`gradient of ${name}`} a={ofA} b={ofB} />}
        <Card title="The forward call" side="tag" hint="Edit these under Numbers.">
          <div class="figures">
            {Object.entries(forwardTensors).map(([key, values]) => (
              <Figure key={key} title={key} shape={(operator.tensors[key] ?? values).shape}>
                <NumberGrid
                  name={key}
                  {...{ values, ...planesOf(key) }}
                  decorate={(place) => ({ marks: [key === name && place.index === index && 'source'] })}
                />
              </Figure>
            ))}
          </div>
        </Card>
      </>
    );
  }
  return { id: 'gradient', label: 'Gradient', Component: withResults(compute, Gradients), snippets };
}
