import { FileButton } from '../../ui/inputs';
import { SourcePicker } from '../../ui/source-picker';
import { companionsOf, dropArray, giveNoise, openArrayFor, type Model } from './files';
import { asPicture, formatInfo } from './request';
import type { ModelSettings } from './settings';

interface InputsBarProps {
  model: Model;
  settings: ModelSettings;
  onPhoto: (photo: string) => void;
}

/** What each of the model's inputs is given. */
export function InputsBar({ model, settings, onPhoto }: InputsBarProps) {
  const arrays = new Map(Object.entries(companionsOf(model).arrays));
  const firstPicture = model.inputs.find((input) => !arrays.has(input.name) && asPicture(input, settings.size));
  return (
    <ul class="model-inputs" aria-label="Inputs">
      {model.inputs.map((input) => {
        const [array, picture] = [arrays.get(input.name), asPicture(input, settings.size)];
        return (
          <li key={input.name} class="actions">
            <span>
              Input <b>{input.name}</b> <span class="shape">{formatInfo(input)}</span>
              {input.dtype !== 'float32' && ` of ${input.dtype}`}
              {array ? ` is ${array.name}` : picture && input !== firstPicture && ' gets the same photo'}
            </span>
            {input === firstPicture && <SourcePicker kind="photo" value={settings.photo} onChange={onPhoto} />}
            {picture && array && (
              <button type="button" class="quiet" onClick={() => dropArray(model, input.name)}>
                Use the photo
              </button>
            )}
            {!picture && !array && (
              <button type="button" class="quiet" onClick={() => void giveNoise(model, input)}>
                Use noise
              </button>
            )}
            <FileButton
              label="Use a .npy…"
              accept=".npy"
              onFile={(file) => void openArrayFor(model, input.name, file)}
            />
          </li>
        );
      })}
    </ul>
  );
}
