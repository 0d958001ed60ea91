import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { CopyButton, Segmented } from '../ui/inputs';
import { Card } from '../ui/layout';
import { Listing } from './listing';
import type { Language } from './literals';

export interface Offered {
  readonly label: string;
  readonly language: Language;
  readonly code: string;
}

interface ListingsCardProps {
  title?: string;
  hint: ComponentChildren;
  listings: readonly [Offered, ...Offered[]];
  /** Stands above the code. */
  children?: ComponentChildren;
}

/** Code to copy that is not one operator's call. */
export function ListingsCard({ title = 'Take the code', hint, listings, children }: ListingsCardProps) {
  const [chosen, choose] = useState<string>();
  const { label, language, code } = listings.find((listing) => listing.label === chosen) ?? listings[0];
  const choices = listings.map((listing) => ({ id: listing.label, label: listing.label }));
  return (
    <Card
      {...{ title, hint }}
      actions={
        <>
          {choices.length > 1 && <Segmented label="Code for" value={label} choices={choices} onChange={choose} />}
          <CopyButton label="Copy code" text={() => `${code}\n`} />
        </>
      }
    >
      {children}
      <Listing {...{ code, language }} />
    </Card>
  );
}
