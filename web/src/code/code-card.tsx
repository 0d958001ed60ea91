import { signal } from '@preact/signals';
import { CopyButton, Segmented } from '../ui/inputs';
import { Card } from '../ui/layout';
import { Listing } from './listing';
import type { Language } from './literals';
import type { Snippets } from './torch-call';

const LANGUAGES: readonly { id: Language; label: string }[] = [
  { id: 'javascript', label: 'JavaScript' },
  { id: 'cpp', label: 'C++' },
  { id: 'python', label: 'Python' },
];

/** Kept from page to page. */
const language = signal<Language>('javascript');

/** While `busy`, the code is behind the options. */
export function CodeCard({ snippets, busy }: { snippets: Snippets; busy: boolean }) {
  const code = snippets[language.value];
  return (
    <Card
      title="Take the code"
      hint="These options on the small numbers. The Python asserts the result shown."
      busy={busy}
      actions={
        <>
          <Segmented
            label="Language"
            value={language.value}
            choices={LANGUAGES}
            onChange={(id) => (language.value = id)}
          />
          <CopyButton label="Copy code" text={() => `${code}\n`} />
        </>
      }
    >
      <Listing code={code} language={language.value} />
    </Card>
  );
}
