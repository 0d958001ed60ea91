import type { Tensor } from 'kernlet';
import { useState } from 'preact/hooks';
import type { Program } from '../code/program';
import { torchSnippets, type Snippets } from '../code/torch-call';
import { coordinatesOf, countOf, fitTo, generate, range, resize, toTensor, valueAt, type Cells } from '../data/cells';
import { scaleOf } from '../data/colours';
import { formatFactor, formatShape } from '../data/format';
import { cellsField, type Field, type Settings } from '../state/fields';
import { CellsEditor } from '../ui/cells-editor';
import { ComparisonCard } from '../ui/comparison';
import { Card, Explanation, Figure, MarkLegend, Sum } from '../ui/layout';
import { NumberGrid } from '../ui/number-grid';
import { ResultFooter } from '../ui/result-footer';
import { SaveTensor } from '../ui/save';
import { useResults, type View, type ViewProps } from './page';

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
}

const MAX_TERMS = 16;

/** A page's fields, and the one that its gradient tab adds. */
export const withGradOutput = (fields: () => readonly Field[]) => (): Field[] => [
  ...fields(),
  { ...cellsField('gradOutput', null, (cells) => fitTo(cells, [64, 64, 64])), views: ['gradient'] },
];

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

/** The gradient tab. `hint` says what is special about this operator's. */
export function gradientView<S extends Settings>(hint: string, forward: (settings: S) => Differentiable): View<S> {
  function compute(settings: S) {
    const operator = forward(settings);
    const { shape } = operator.output;
    const edited = settings.gradOutput as Cells | null;
    const incoming = edited ? resize(edited, shape, 1) : generate(shape, () => 1);
    const gradOutput = toTensor(incoming);
    const run = () => operator.backward(gradOutput);
    return { operator, incoming, gradients: laidOut(operator, run()), run };
  }

  function snippets(settings: S): Snippets {
    const { operator, incoming, run } = compute(settings);
    return torchSnippets({ ...operator.program(), backward: { gradOutput: incoming, expected: run() } });
  }

  function Component(props: ViewProps<S>) {
    const { result, sides } = useResults(props, compute);
    const { operator, incoming, gradients } = result;
    const [chosen, choose] = useState<{ name: string; index: number }>();
    const first = { name: 'input', index: Math.max(0, gradients.input?.data.findIndex((value) => value !== 0) ?? 0) };
    const { name, index } = chosen && chosen.index < (gradients[chosen.name]?.data.length ?? 0) ? chosen : first;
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
    const [ofA, ofB] = [sides?.a.gradients[name], sides?.b.gradients[name]];

    const setIncoming = (cells: Cells | null): void => {
      if (cells && cells.data.length !== countOf(incoming.shape)) {
        throw new Error(
          `Expected the output’s shape, ${formatShape(incoming.shape)}, got ${formatShape(cells.shape)}.`,
        );
      }
      const gradOutput = cells && fitTo({ shape: incoming.shape, data: cells.data }, [64, 64, 64]);
      props.set({ gradOutput } as Settings as Partial<S>);
    };

    return (
      <>
        <Card
          title="Gradients"
          lead
          side="switch"
          hint={`${hint} Point at a gradient’s cell, tap it or arrow onto it. L is the loss that comes after.`}
          actions={<SaveTensor name={`gradient-${name}`} result={gradient} />}
        >
          <div class="figures gradients">
            <CellsEditor
              name="gradOutput"
              values={incoming}
              scale={scales.gradOutput}
              resizable={false}
              decorate={(place) => ({ marks: [terms.some(({ source }) => source === place.index) && 'source'] })}
              onChange={setIncoming}
            />
            {Object.entries(gradients).map(([key, values]) => (
              <Figure key={key} title={`∂L/∂${key}`} shape={values.shape}>
                <NumberGrid
                  name={`gradient of ${key}`}
                  {...{ values, ...planesOf(key), ...(key === name && { selected: index }) }}
                  onSelect={(cell) => (key !== name || cell !== index) && choose({ name: key, index: cell })}
                />
              </Figure>
            ))}
            <MarkLegend marks={{ source: 'flows back into this cell' }} />
            <Explanation
              title={`∂L/∂${name}[${coordinatesOf(index, gradient.shape).join(', ')}]`}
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
              <Figure key={key} title={key} shape={values.shape}>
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
  return { id: 'gradient', label: 'Gradient', Component, snippets };
}
