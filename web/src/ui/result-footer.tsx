import type { Scale } from '../data/colours';
import { formatTime } from '../data/format';
import { ColourScale, ColourScales } from './colour-scale';
import { Facts } from './layout';
import { useKernelTime } from './use-kernel-time';

interface ResultFooterProps {
  /** The kernel's milliseconds once they are known, or a small call to time. */
  time: number | undefined | (() => unknown);
  /** One scale, or several by name. */
  scale: Scale | Readonly<Record<string, Scale>>;
  facts?: Readonly<Record<string, string | number>> | undefined;
}

const isOne = (scale: ResultFooterProps['scale']): scale is Scale => 'extent' in scale;

export function ResultFooter({ time, scale, facts }: ResultFooterProps) {
  const milliseconds = useKernelTime(time);
  return (
    <footer>
      <Facts facts={{ ...facts, 'kernel time': formatTime(milliseconds) }} />
      {isOne(scale) ? <ColourScale scale={scale} /> : <ColourScales scales={scale} />}
    </footer>
  );
}
