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

/** By what the code computes. */
const HINTS = {
  shown: 'These options on the small numbers. The Python asserts the result shown.',
  photo: 'This picture’s call, on zeros of the photo’s shape. The Python asserts the shape shown.',
  standIn: 'This tab’s call, on a small stand-in for its data. The Python asserts its result.',
};

export interface CodeCardProps {
  snippets: Snippets;
  subject: keyof typeof HINTS;
  /** Whether the code is behind the options. */
  busy: boolean;
}

export function CodeCard({ snippets, subject, busy }: CodeCardProps) {
  const code = snippets[language.value];
  return (
    <Card
      title="Take the code"
      hint={HINTS[subject]}
      busy={busy}
      side="switch"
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
