import { PageLink } from '../../ui/page-link';

const RECIPES = [
  {
    path: 'fit-counts',
    title: 'Fit counts',
    about: 'A Poisson regression on doctor visits or your CSV, trained with the loss’s gradient.',
  },
  {
    path: 'align',
    title: 'Align photos',
    about: 'Recovers how a photo was turned and shifted, with grid sampling’s gradient.',
  },
  {
    path: 'super-resolution',
    title: 'Enlarge',
    about: 'A small network that ends in a transposed convolution makes a photo three times larger.',
  },
];

export function ModelInvitation() {
  return (
    <div class="card tile invitation">
      <h2>
        <PageLink page="model">Open your own model</PageLink>
      </h2>
      <p class="hint">
        See an ONNX model’s graph and every layer’s numbers, find the first layer that differs from PyTorch, and run it
        on your camera.
      </p>
    </div>
  );
}

export function Recipes() {
  return (
    <nav class="recipes" aria-label="Recipes">
      <h2>Recipes: whole jobs built from these operators</h2>
      <div class="tiles">
        {RECIPES.map(({ path, title, about }) => (
          <div key={path} class="card tile">
            <h3>
              <PageLink page={path}>{title}</PageLink>
            </h3>
            <p class="hint">{about}</p>
          </div>
        ))}
      </div>
    </nav>
  );
}
