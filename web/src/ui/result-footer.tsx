import type { Scale } from '../data/colours';
import { formatTime } from '../data/format';
import { ColourScale, Facts } from './layout';
import { useKernelTime } from './use-kernel-time';

interface ResultFooterProps {
  /** The kernel's milliseconds, or a small call to time. */
  time: number | (() => unknown);
  scale: Scale;
  facts?: Readonly<Record<string, string | number>> | undefined;
}

export function ResultFooter({ time, scale, facts }: ResultFooterProps) {
  const milliseconds = useKernelTime(time);
  return (
    <footer>
      <Facts facts={{ ...facts, 'kernel time': milliseconds === undefined ? '…' : formatTime(milliseconds) }} />
      <ColourScale scale={scale} />
    </footer>
  );
}
