import { signal } from '@preact/signals';
import { parse, render, type ParseOptions } from 'sugar-high/core';
import * as cpp from 'sugar-high/lang/cpp';
import * as javascript from 'sugar-high/lang/javascript';
import * as python from 'sugar-high/lang/python';
import { CopyButton, Segmented } from '../ui/inputs';
import { Card } from '../ui/layout';
import type { Language } from './literals';
import type { Snippets } from './torch-call';

const LANGUAGES: readonly { id: Language; label: string }[] = [
  { id: 'javascript', label: 'JavaScript' },
  { id: 'cpp', label: 'C++' },
  { id: 'python', label: 'Python' },
];

// The library types its JavaScript grammar's callbacks more narrowly than its parser's.
const GRAMMARS = { javascript: javascript as ParseOptions, cpp, python };

/** Kept from page to page. */
const language = signal<Language>('javascript');

export function CodeCard({ snippets }: { snippets: Snippets }) {
  const code = snippets[language.value];
  return (
    <Card
      title="Take the code"
      hint="These options on the small numbers. The Python asserts the result shown."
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
      <pre tabIndex={0} role="group" aria-label="Code">
        {/* The highlighter escapes the code, which holds only numbers and the schema's names. */}
        <code dangerouslySetInnerHTML={{ __html: render(parse(code, GRAMMARS[language.value])) }} />
      </pre>
    </Card>
  );
}
