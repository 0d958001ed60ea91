import { pin, readSafetensors, type Tensor } from 'kernlet';

export type Weights = (layer: number, name: string) => Tensor;

/** The state dict of an `nn.Sequential`, pinned so that no call copies it again. */
export function loadWeights(file: ArrayBuffer | Uint8Array): Weights {
  const pinned = new Map(Object.entries(readSafetensors(file).tensors).map(([key, value]) => [key, pin(value)]));
  return (layer, name) => {
    const found = pinned.get(`${layer}.${name}`);
    if (!found) throw new Error(`The file has no tensor ${layer}.${name}.`);
    return found;
  };
}
