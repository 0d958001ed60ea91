import { useMemo, useRef } from 'preact/hooks';
import { CodeCard, type CodeCardProps } from '../code/code-card';
import type { Snippets } from '../code/torch-call';
import type { Source } from '../data/sources';
import { useDragging } from '../ui/use-dragging';
import { useJob } from '../worker/use-job';
import { useLastGood } from './page';

interface CodeProps<S> {
  settings: S;
  fallback: S;
  write: (settings: S) => Snippets;
  subject: CodeCardProps['subject'];
}

export function Code<S>({ settings, fallback, write, subject }: CodeProps<S>) {
  // Writing and colouring the code would cost a drag its frames.
  const dragging = useDragging(settings);
  const settled = useRef(settings);
  if (!dragging) settled.current = settings;
  return <CodeCard snippets={useLastGood(settled.current, fallback, write).result} subject={subject} busy={dragging} />;
}

interface PhotoCodeProps<S> {
  settings: S;
  source: Source;
  write: (settings: S, shape: readonly number[]) => Snippets;
}

/** Code for the shape of the photo that is shown. */
export function PhotoCode<S>({ settings, source, write }: PhotoCodeProps<S>) {
  const { output: shape, busy } = useJob('photoShape', source);
  const dragging = useDragging(settings);
  const last = useRef<Snippets | undefined>(undefined);
  useMemo(() => {
    try {
      if (shape && !dragging) last.current = write(settings, shape);
    } catch {
      // The picture's job is refused too, and says why.
    }
  }, [settings, shape, dragging]);
  return last.current ? <CodeCard snippets={last.current} subject="photo" busy={busy || dragging} /> : null;
}
