import type { Scale } from '../data/colours';
import { formatTime } from '../data/format';
import { ColourScale, Facts } from './layout';

interface ResultFooterProps {
  milliseconds: number;
  scale: Scale;
  facts?: Readonly<Record<string, string | number>> | undefined;
}

export function ResultFooter({ milliseconds, scale, facts }: ResultFooterProps) {
  return (
    <footer>
      <Facts facts={{ ...facts, 'kernel time': formatTime(milliseconds) }} />
      <ColourScale scale={scale} />
    </footer>
  );
}
