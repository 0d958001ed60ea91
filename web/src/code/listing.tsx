import { useMemo } from 'preact/hooks';
import { highlight } from './highlight';
import type { Language } from './literals';

export function Listing({ code, language }: { code: string; language: Language }) {
  const html = useMemo(() => highlight(code, language), [code, language]);
  return (
    <pre tabIndex={0} role="group" aria-label="Code">
      <code dangerouslySetInnerHTML={{ __html: html }} />
    </pre>
  );
}
