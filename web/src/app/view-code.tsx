import { useMemo, useRef } from 'preact/hooks';
import { CodeCard, type CodeCardProps } from '../code/code-card';
import type { Snippets } from '../code/torch-call';
import type { Source } from '../data/sources';
import { useDragging } from '../ui/use-dragging';
import { useJob } from '../worker/use-job';
import { useLastGood } from './results';

interface CodeProps<S> {
  settings: S;
  write: (settings: S) => Snippets;
  subject: CodeCardProps['subject'];
  busy?: boolean;
}

export function Code<S>({ settings, write, subject, busy = false }: CodeProps<S>) {
  // Writing and colouring the code would cost a drag its frames.
  const dragging = useDragging(settings);
  const settled = useRef(settings);
  if (!dragging) settled.current = settings;
  const { good } = useLastGood(settled.current, write);
  return good ? <CodeCard snippets={good.result} subject={subject} busy={busy || dragging} /> : null;
}

interface PhotoCodeProps<S> {
  settings: S;
  source: Source;
  write: (settings: S, shape: readonly number[]) => Snippets;
}

/** Code for the shape of the photo that is shown. */
export function PhotoCode<S>({ settings, source, write }: PhotoCodeProps<S>) {
  const { output: shape, busy } = useJob('photoShape', source);
  const call = useMemo(() => shape && { settings, shape }, [settings, shape]);
  return call ? (
    <Code settings={call} write={(own) => write(own.settings, own.shape)} subject="photo" busy={busy} />
  ) : null;
}
