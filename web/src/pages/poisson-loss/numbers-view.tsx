import { tracePoissonNllLoss, type PoissonNllLossTrace } from 'kernlet/trace';
import { useResults, type ViewProps } from '../../app/page';
import { coordinatesOf } from '../../data/cells';
import { scaleOf } from '../../data/colours';
import { formatFactor, formatNumber, formatShape } from '../../data/format';
import { CellsEditor } from '../../ui/cells-editor';
import { ComparisonCard } from '../../ui/comparison';
import { Card, Explanation, Figure } from '../../ui/layout';
import { NumberGrid } from '../../ui/number-grid';
import { ResultFooter } from '../../ui/result-footer';
import { SaveTensor } from '../../ui/save';
import { INSPECT_HINT, useSelection } from '../../ui/use-selection';
import { scoreNumbers } from './compute';
import { StirlingCard, TermsCard } from './curves';
import { fitOperand, type LossOptions, type PoissonSettings } from './settings';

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

export function NumbersView(props: ViewProps<PoissonSettings>) {
  const { set } = props;
  const { edited, result, sides } = useResults(props, scoreNumbers);
  const { input, target, options, losses } = result;
  const [selected, select] = useSelection(losses);
  const trace = tracePoissonNllLoss(input, target, selected, options);
  const scale = scaleOf([input, target, losses]);
  const editor = (name: 'input' | 'target', source: number) => (
    <CellsEditor
      name={name}
      values={edited[name]}
      scale={scale}
      decorate={({ index }) => ({ marks: [index === source && 'source'] })}
      onChange={(cells) => set({ [name]: fitOperand(cells) })}
    />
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
        actions={<SaveTensor name="poisson-loss" result={result.output} />}
      >
        <div class="figures">
          {editor('input', trace.source)}
          {editor('target', trace.targetSource)}
          <Figure title="losses" shape={losses.shape}>
            <NumberGrid name="output" values={losses} scale={scale} selected={selected} onSelect={select} />
          </Figure>
          {count > Math.max(input.data.length, target.data.length) && (
            <p class="warning">
              {formatShape(input.shape)} and {formatShape(target.shape)} broadcast to {formatShape(losses.shape)}: every
              input is scored against every target.
            </p>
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
        <ResultFooter time={result.run} scale={scale} facts={reduced(result)} />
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
