import { formatNumber, formatRatio } from '../../data/format';
import { Select } from '../../ui/inputs';
import type { JobOutput } from '../../worker/client';
import type { Choice } from './columns';

export type Fitted = JobOutput<'fitCounts'>;

interface ModelProps {
  fitted: Fitted;
  /** Ahead of `fitted` while the worker is busy. */
  choice: Choice;
  onChange: (choice: Partial<Choice>) => void;
}

export function TargetPicker({ fitted: { model }, choice, onChange }: ModelProps) {
  const choices = model.columns.flatMap(({ name, canCount }, index) =>
    canCount ? [{ id: String(index), label: name }] : [],
  );
  const target = model.columns[choice.target ?? -1]?.canCount ? choice.target : model.target;
  return (
    <Select
      label="Counts"
      labelled
      value={String(target)}
      choices={choices}
      onChange={(id) => onChange({ target: Number(id) })}
    />
  );
}

function Coefficient({ value }: { value: number | undefined }) {
  return (
    <>
      <td data-coefficient={value}>{value === undefined ? '–' : formatNumber(value, 4)}</td>
      <td>{value === undefined ? '–' : `× ${formatRatio(Math.exp(value))}`}</td>
    </>
  );
}

/** Every column but the counts, with a box to use it and its coefficient. */
export function ModelTable({ fitted: { model, fit }, choice, onChange }: ModelProps) {
  const use = model.columns.map(({ ticked }, index) => choice.use?.[index] ?? Number(!choice.use && ticked));
  return (
    <table class="coefficients">
      <thead>
        <tr>
          <th scope="col">column</th>
          <th scope="col">coefficient</th>
          <th scope="col">rate, for 1 more</th>
        </tr>
      </thead>
      <tbody>
        <tr>
          <th scope="row">intercept</th>
          <td data-coefficient={fit?.current.intercept}>{fit ? formatNumber(fit.current.intercept, 4) : '–'}</td>
          <td />
        </tr>
        {model.columns.map(
          ({ name, problem }, index) =>
            index !== model.target && (
              <tr key={index}>
                <th scope="row">
                  <label>
                    <input
                      type="checkbox"
                      checked={!problem && use[index] === 1}
                      disabled={problem !== undefined}
                      onChange={({ currentTarget }) =>
                        onChange({ use: use.with(index, Number(currentTarget.checked)) })
                      }
                    />
                    {name}
                  </label>
                </th>
                {problem || model.redundant.includes(index) ? (
                  <td class="hint" colSpan={2}>
                    Not used: {problem ?? 'it follows exactly from the ticked columns above it'}.
                  </td>
                ) : (
                  <Coefficient value={fit?.current.slopes[model.predictors.indexOf(index)]} />
                )}
              </tr>
            ),
        )}
      </tbody>
    </table>
  );
}
