import { useLayoutEffect } from 'preact/hooks';
import type { Settings } from '../state/fields';
import type { Preset } from '../state/link';
import { centreInBar } from '../ui/scroll';
import type { PageDefinition } from './page';

interface PageHeadingProps<S extends Settings> {
  page: Pick<PageDefinition<S>, 'title' | 'subtitle' | 'about' | 'presets'>;
  preset: Preset<S>;
  /** Whether the page still shows what the preset's answer speaks of. */
  intact: boolean;
  /** `whole` asks for the preset's own data too. */
  onPreset: (preset: Preset<S>, whole: boolean) => void;
}

/** Keeps a line from breaking inside [0, 100]. */
const withWholeRanges = (text: string): string =>
  text.replace(/\[.*?[\])]/g, (range) => range.replaceAll(' ', '\u00a0'));

export function PageHeading<S extends Settings>({ page, preset, intact, onPreset }: PageHeadingProps<S>) {
  useLayoutEffect(() => centreInBar(document.querySelector('.presets [aria-pressed="true"]')), [preset]);
  return (
    <header class="page-heading" data-intact={intact}>
      <h1>
        {page.title} <code>{page.subtitle}</code>
      </h1>
      <div class="presets" role="group" aria-label="Presets">
        {page.presets.map((choice) => (
          <button
            key={choice.id}
            type="button"
            aria-pressed={choice === preset}
            onClick={() => onPreset(choice, false)}
          >
            {choice.label}
          </button>
        ))}
      </div>
      {/* Both captions keep their room, so that the first edit does not move the page under the pointer. */}
      <div class="caption of-preset">
        <p class="question">{preset.question}</p>
        <p class="answer">{withWholeRanges(preset.answer)}</p>
      </div>
      <div class="caption of-page">
        <p class="about">{page.about}</p>
        <button type="button" class="link" onClick={() => onPreset(preset, true)}>
          Back to the example “{preset.label}”
        </button>
      </div>
    </header>
  );
}
