import { useState } from 'preact/hooks';
import { CopyButton, Segmented } from '../ui/inputs';
import { Card } from '../ui/layout';
import { Listing } from './listing';

export interface Recipe {
  /** The call that does the whole job. */
  readonly call: string;
  /** The text of each module, by its file's name. */
  readonly files: Readonly<Record<string, string>>;
}

export function RecipeCard({ recipe: { call, files } }: { recipe: Recipe }) {
  const choices = Object.keys(files).map((id) => ({ id, label: id }));
  const [file, setFile] = useState(choices[0]?.id ?? '');
  // The files are copied into one folder.
  const code = (files[file] ?? '').replace(/from '\.[^']*\//g, "from './");
  return (
    <Card
      title="Take the code"
      hint={
        <>
          The TypeScript that this page runs. After <code>await init()</code>, call <code>{call}</code>. The manual has{' '}
          <a href="#/manual/recipes">more recipes</a>.
        </>
      }
      actions={
        <>
          <Segmented label="File" value={file} choices={choices} onChange={setFile} />
          <CopyButton label="Copy code" text={() => code} />
        </>
      }
    >
      <Listing code={code.trimEnd()} language="javascript" />
    </Card>
  );
}
