import type { ComponentType } from 'preact';
import { AdaptiveMaxPoolPage } from '../pages/adaptive-max-pool/page';
import { AlignPage } from '../pages/align/page';
import { ConvTransposePage } from '../pages/conv-transpose/page';
import { FitCountsPage } from '../pages/fit-counts/page';
import { GridSamplePage } from '../pages/grid-sample/page';
import { HomePage } from '../pages/home/page';
import { ManualPage } from '../pages/manual/page';
import { ModelPage } from '../pages/model/page';
import { PoissonLossPage } from '../pages/poisson-loss/page';
import { QuantizedConcatPage } from '../pages/quantized-concat/page';
import { SpeedPage } from '../pages/speed/page';
import { SuperResolutionPage } from '../pages/super-resolution/page';

export interface Route {
  readonly path: string;
  readonly label: string;
  readonly Page: ComponentType;
  /** Whether the paths below it are its own too. */
  readonly nested?: boolean;
}

export const HOME: Route = { path: '', label: 'Playground', Page: HomePage };

export const OPERATOR_ROUTES: readonly Route[] = [
  { path: 'grid-sample', label: 'Grid sample', Page: GridSamplePage },
  { path: 'conv-transpose', label: 'Transposed conv', Page: ConvTransposePage },
  { path: 'adaptive-max-pool', label: 'Adaptive pool', Page: AdaptiveMaxPoolPage },
  { path: 'poisson-loss', label: 'Poisson loss', Page: PoissonLossPage },
  { path: 'quantized-concat', label: 'Quantized concat', Page: QuantizedConcatPage },
];

export const MODEL_ROUTE: Route = { path: 'model', label: 'Your model', Page: ModelPage };

export const RECIPE_ROUTES: readonly Route[] = [
  { path: 'fit-counts', label: 'Fit counts', Page: FitCountsPage },
  { path: 'align', label: 'Align photos', Page: AlignPage },
  { path: 'super-resolution', label: 'Enlarge', Page: SuperResolutionPage },
];

export const OTHER_ROUTES: readonly Route[] = [
  { path: 'speed', label: 'Speed', Page: SpeedPage },
  { path: 'manual', label: 'Manual', Page: ManualPage, nested: true },
];

export const ROUTES = [...OPERATOR_ROUTES, MODEL_ROUTE, ...RECIPE_ROUTES, ...OTHER_ROUTES];

/** The pages with a `photo` setting. */
export const PHOTO_ROUTES = [HOME, ...OPERATOR_ROUTES, MODEL_ROUTE, ...RECIPE_ROUTES].filter(
  ({ path }) => path !== 'fit-counts',
);
