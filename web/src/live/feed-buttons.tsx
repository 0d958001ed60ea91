import { FileButton } from '../ui/inputs';
import type { Feed } from './use-feed';

export function FeedButtons({ feed }: { feed: Feed }) {
  return (
    <>
      <button type="button" class="quiet" onClick={() => (feed.active ? feed.stop() : feed.startCamera())}>
        {feed.active ? 'Stop the video' : 'Start the camera'}
      </button>
      <FileButton label="Open a video…" accept="video/*" onFile={feed.playFile} />
    </>
  );
}
