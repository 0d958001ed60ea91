import { useLayoutEffect } from 'preact/hooks';
import { callRefused, dismissNotice, longJob, notice } from '../state/notices';
import { uncoverFocus } from '../ui/uncover';

function Button({ label, run }: { label: string; run: () => void }) {
  return (
    <button type="button" class="quiet small" onClick={run}>
      {label}
    </button>
  );
}

export function NoticeBar() {
  const [shown, job] = [notice.value, longJob.value];
  const inVain = shown?.kind === 'info' && callRefused.value;
  useLayoutEffect(uncoverFocus, [shown, callRefused.value, job === null]);
  const undo = (): void => {
    dismissNotice();
    shown?.undo?.();
  };
  return (
    <div class="notices" role="status">
      {job && (
        <div class="notice">
          <span>{job.label}…</span>
          <progress aria-label={job.label} value={job.share} />
          <Button label="Stop" run={job.stop} />
        </div>
      )}
      {shown && (
        <div class="notice" data-kind={inVain ? 'error' : shown.kind}>
          <p>
            {shown.text}
            {inVain && ' But the call is refused.'}
          </p>
          {shown.undo && <Button label="Undo" run={undo} />}
          <Button label="Dismiss" run={dismissNotice} />
        </div>
      )}
    </div>
  );
}
