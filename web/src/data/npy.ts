import { writeNpy, type TensorLike } from 'kernlet';

export const npyBlob = (array: TensorLike): Blob => new Blob([writeNpy(array)]);
