import { poissonNllLoss, tensor } from 'kernlet';
import { tracePoissonNllLoss, type PoissonNllLossTrace } from 'kernlet/trace';
import { withResults, type ResultProps } from '../../app/results';
import { coordinatesOf, valueAt } from '../../data/cells';
import { scaleOf } from '../../data/colours';
import { formatFactor, formatNumber } from '../../data/format';
import { CellsEditor } from '../../ui/cells-editor';
import { ComparisonCard } from '../../ui/comparison';
import { PasteButton } from '../../ui/import-dialog';
import { Card, Explanation, Figure } from '../../ui/layout';
import { NumberGrid } from '../../ui/number-grid';
import { ResultFooter } from '../../ui/result-footer';
import { SavePart, SaveTensor } from '../../ui/save';
import { INSPECT_HINT, useSelection } from '../../ui/use-selection';
import { broadcastNote, scoreNumbers } from './compute';
import { StirlingCard, TermsCard } from './curves';
import { poissonImporter } from './importer';
import { fitOperand, MAX_OPERAND, type LossOptions, type PoissonSettings } from './settings';

function steps(trace: PoissonNllLossTrace, { logInput, full, eps }: LossOptions) {
  const [input, target, rate] = [formatNumber(trace.input), formatFactor(trace.target), formatNumber(trace.rate)];
  const stirling = `${target} × log ${target} − ${target} + ½ log(2π × ${target}) = ${formatNumber(trace.stirling)}`;
  return {
    rate: logInput ? `exp(${input}) = ${rate}` : input,
    'log rate': logInput ? input : `log(${input} + ${formatNumber(eps)}) = ${formatNumber(trace.logRate)}`,
    Stirling: full && (trace.target > 1 ? stirling : '0, as the target is not above 1'),
    loss: (
      <>
        {rate} − {target} × {formatFactor(trace.logRate)}
        {full && ` + ${formatFactor(trace.stirling)}`} = <b>{formatNumber(trace.value)}</b>
      </>
    ),
  };
}

function reduced({ options, output }: ReturnType<typeof scoreNumbers>, side = ''): Record<string, number> {
  return options.reduction === 'none' ? {} : { [`loss${side} (${options.reduction})`]: output.item() };
}

/** A missing number makes the loss NaN, as it does in PyTorch. This is the loss of the pairs that lack none. */
function withoutGaps({ input, target, options }: ReturnType<typeof scoreNumbers>): Record<string, number> {
  const known = (values: typeof input) =>
    tensor(values.data.filter((_, at) => !Number.isNaN(valueAt(input, at)) && !Number.isNaN(valueAt(target, at))));
  const pairs = known(input).data.length;
  if (
    input.shape.join() !== target.shape.join() ||
    [0, input.data.length].includes(pairs) ||
    options.reduction === 'none'
  )
    return {};
  return {
    [`without the ${input.data.length - pairs} missing`]: poissonNllLoss(known(input), known(target), options).item(),
  };
}

function Numbers(props: ResultProps<PoissonSettings, ReturnType<typeof scoreNumbers>>) {
  const { set, edited, result, sides } = props;
  const { input, target, options, losses } = result;
  const selection = useSelection(losses);
  const { selected } = selection;
  const trace = tracePoissonNllLoss(input, target, selected, options);
  const scale = scaleOf([input, target, losses]);
  const editor = (name: 'input' | 'target', source: number) => (
    <CellsEditor
      name={name}
      values={edited[name]}
      scale={scale}
      decorate={({ index }) => ({ marks: [index === source && 'source'] })}
      onChange={(cells) => set({ [name]: fitOperand(cells) })}
      longestSide={MAX_OPERAND}
      onPaste={poissonImporter(set, edited, 'numbers', name)}
    >
      {name === 'target' && <PasteButton importer={poissonImporter(set, edited, 'numbers')} />}
    </CellsEditor>
  );
  const otherSide = props.side === 'a' ? 'b' : 'a';
  const count = losses.data.length;

  return (
    <>
      <Card
        title="Cell by cell"
        lead
        side="switch"
        hint={INSPECT_HINT}
        actions={
          <SaveTensor
            name="poisson-loss"
            result={result.output}
            rank={result.output.shape.length > 0 ? edited.rank : null}
          />
        }
      >
        <div class="figures">
          {editor('input', trace.source)}
          {editor('target', trace.targetSource)}
          <Figure title="losses" shape={losses.shape}>
            <NumberGrid name="output" values={losses} scale={scale} {...selection} />
            <SavePart name="poisson-loss" part="losses" result={losses} rank={edited.rank} />
          </Figure>
          {count > Math.max(input.data.length, target.data.length) && (
            <p class="warning">{broadcastNote(input, target, losses)}</p>
          )}
          <Explanation
            title={`losses[${coordinatesOf(selected, losses.shape).join(', ')}]`}
            steps={{
              ...steps(trace, options),
              reduction: options.reduction !== 'none' && (
                <>
                  {options.reduction} of {count === 1 ? '1 loss' : `${count} losses`} ={' '}
                  <b>{formatNumber(result.output.item())}</b>
                </>
              ),
            }}
          />
        </div>
        <ResultFooter time={result.run} scale={scale} facts={{ ...reduced(result), ...withoutGaps(result) }} />
      </Card>
      <div class="card-pair">
        <TermsCard
          trace={trace}
          options={options}
          other={sides && { name: otherSide.toUpperCase(), options: sides[otherSide].options }}
        />
        <StirlingCard />
      </div>
      {sides && (
        <ComparisonCard
          subject="losses"
          a={sides.a.losses}
          b={sides.b.losses}
          facts={{ ...reduced(sides.a, ' of A'), ...reduced(sides.b, ' of B') }}
        />
      )}
    </>
  );
}

export const NumbersView = withResults(scoreNumbers, Numbers);
