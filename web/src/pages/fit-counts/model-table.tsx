import { formatNumber } from '../../data/format';
import type { JobOutput } from '../../worker/client';
import { canCount, type Choice } from './columns';

export type Fitted = JobOutput<'fitCounts'>;

interface ModelProps {
  fitted: Fitted;
  /** Ahead of `fitted` while the worker is busy. */
  choice: Choice;
  onChange: (choice: Partial<Choice>) => void;
}

export function TargetPicker({ fitted: { model }, choice, onChange }: ModelProps) {
  return (
    <label class="target-picker">
      Counts
      <select
        value={canCount(model.roles[choice.target ?? -1]) ? (choice.target ?? 0) : model.target}
        onChange={({ currentTarget }) => onChange({ target: Number(currentTarget.value) })}
      >
        {model.roles.map(
          (role, index) =>
            canCount(role) && (
              <option key={index} value={index}>
                {role.name}
              </option>
            ),
        )}
      </select>
    </label>
  );
}

function Coefficient({ value }: { value: number | undefined }) {
  return (
    <>
      <td data-coefficient={value}>{value === undefined ? '–' : formatNumber(value, 4)}</td>
      <td>{value === undefined ? '–' : `× ${formatNumber(Math.exp(value), 4)}`}</td>
    </>
  );
}

/** Every column but the counts, with a box to use it and its coefficient. */
export function ModelTable({ fitted: { model, fit }, choice, onChange }: ModelProps) {
  const use = model.roles.map((role, index) => choice.use?.[index] ?? Number(!choice.use && !role.serial));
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
        {model.roles.map(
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
                {problem ? (
                  <td class="hint" colSpan={2}>
                    Not used: {problem}.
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
