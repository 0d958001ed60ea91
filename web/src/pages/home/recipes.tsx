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

export function Recipes() {
  return (
    <nav class="recipes" aria-label="Recipes">
      <h2>Recipes: whole jobs built from these operators</h2>
      <div class="tiles">
        {RECIPES.map(({ path, title, about }) => (
          <div key={path} class="card tile">
            <h3>
              <a href={`#/${path}`}>{title}</a>
            </h3>
            <p class="hint">{about}</p>
          </div>
        ))}
      </div>
    </nav>
  );
}
