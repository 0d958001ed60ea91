import { affineGrid, thetaFromPixelMatrix, type Tensor } from 'kernlet';

/** `matrix`, [2, 3], takes a pixel of the photo to its place in the crop. */
export function cropFace(photo: Tensor, matrix: Tensor, side: number) {
  const theta = thetaFromPixelMatrix(matrix, photo.shape.slice(2), side);
  return photo.gridSample(affineGrid(theta, [1, 3, side, side]));
}
