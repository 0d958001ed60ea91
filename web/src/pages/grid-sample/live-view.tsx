import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import type { ViewProps } from '../../app/page';
import { ListingsCard } from '../../code/listings-card';
import { formatTime } from '../../data/format';
import type { Bitmap } from '../../data/picture';
import { OWN, sourceOf } from '../../data/sources';
import { timeOnce } from '../../data/timing';
import { FeedButtons } from '../../live/feed-buttons';
import { isVideo, useFeed } from '../../live/use-feed';
import { liveFacts, useFrames } from '../../live/use-frames';
import { ErrorText } from '../../ui/control';
import { Card, Facts, Figure } from '../../ui/layout';
import { Placeholder } from '../../ui/photo-card';
import { Pixels } from '../../ui/picture';
import { SaveButton } from '../../ui/save';
import { pngOfBitmap } from '../../worker/png';
import { useJob } from '../../worker/use-job';
import { Corners } from './corners';
import type { GridSampleSettings } from './settings';
import { isConvex, straighten, straightenCode } from './straighten';

const FOLDED = 'No flat page has these corners. Move them until the outline has no dent.';

interface FramedProps {
  title: string;
  image: Bitmap;
  /** The picture whose outline it is fitted into. */
  frame: Bitmap;
  children?: ComponentChildren;
}

function Framed({ title, image, frame, children }: FramedProps) {
  return (
    <Figure title={title} shape={[image.height, image.width, 4]}>
      <div class="frame" style={{ '--frame': frame.width / frame.height }}>
        <div class="picture plain" style={{ '--aspect': image.width / image.height }}>
          <Pixels image={image} label={title} />
          {children}
        </div>
      </div>
    </Figure>
  );
}

export function LiveView({ a, b, side, set }: ViewProps<GridSampleSettings>) {
  const settings = side === 'b' && b ? b : a;
  const feed = useFeed();
  const still = useJob('originalPhoto', sourceOf('photo', a.photo === OWN ? OWN : 'page'));
  const live = useFrames(feed, () => undefined);
  const frame = live?.frame ?? still.output;
  const sound = isConvex(settings.corners);
  // On the page's own thread: sending a frame to the worker and back would take as long as the warp.
  const warped = useMemo(() => frame && sound && timeOnce(() => straighten(frame, settings)), [frame, settings]);
  const takeVideo = (event: DragEvent): void => {
    const file = event.dataTransfer?.files[0];
    if (!file || !isVideo(file)) return;
    event.preventDefault();
    feed.playFile(file);
  };

  return (
    <div class="live-view" onDrop={takeVideo}>
      <Card
        title="Straighten a page"
        side="switch"
        hint="Drag the four corners onto a page, or move them with the arrow keys. Frames never leave this browser."
        busy={still.busy}
        actions={<FeedButtons feed={feed} />}
      >
        <ErrorText text={feed.problem ?? still.error?.message ?? (sound ? undefined : FOLDED)} />
        {frame ? (
          <div class="pictures">
            <Framed title="frame" image={frame} frame={frame}>
              <Corners corners={settings.corners} onChange={(corners) => set({ corners })} />
            </Framed>
            {warped && <Framed title="straightened" image={warped.value} frame={frame} />}
          </div>
        ) : (
          <Placeholder job={still} />
        )}
        {warped && (
          <footer>
            <Facts facts={live ? { ...liveFacts(live), 'warp, with copies': formatTime(warped.milliseconds) } : {}} />
            <SaveButton what="PNG" file="straightened.png" make={() => pngOfBitmap(warped.value)} />
          </footer>
        )}
      </Card>
      {frame && sound && (
        <ListingsCard
          hint="These corners, as the matrix of warpImage."
          listings={[{ label: 'JavaScript', language: 'javascript', code: straightenCode(frame, settings) }]}
        />
      )}
    </div>
  );
}
