import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../data/format';
import type { Bitmap } from '../data/picture';
import type { Feed } from './use-feed';

/** A larger video is scaled down to this many pixels, as photos are. */
const MAX_PIXELS = 1920 * 1080;
const RATE_MS = 1000;

function frameReader(video: HTMLVideoElement): () => Bitmap {
  const canvas = new OffscreenCanvas(1, 1);
  const context = canvas.getContext('2d', { willReadFrequently: true });
  return () => {
    if (!context) throw new Error('The browser has no canvas to read the video with.');
    const factor = Math.min(1, Math.sqrt(MAX_PIXELS / (video.videoWidth * video.videoHeight)));
    const [width, height] = [Math.round(factor * video.videoWidth), Math.round(factor * video.videoHeight)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.drawImage(video, 0, 0, width, height);
    return { width, height, pixels: context.getImageData(0, 0, width, height).data };
  };
}

export interface Live<Result> {
  readonly frame: Bitmap;
  readonly result: Result;
  /** Frames that were worked on in the last second. It is missing during the first. */
  readonly rate: number | undefined;
}

/** The feed's latest frame, and what `work` made of it. Frames that come during the work are skipped. */
export function useFrames<Result>(
  { video, stop }: Feed,
  work: (frame: Bitmap) => Result | Promise<Result>,
): Live<Result> | undefined {
  const [live, setLive] = useState<Live<Result>>();
  const latest = useRef(work);
  latest.current = work;

  useLayoutEffect(() => {
    if (!video) return;
    const read = frameReader(video);
    let [since, frames, working, ended] = [performance.now(), 0, false, false];
    let rate: number | undefined;
    const take = async (): Promise<void> => {
      const frame = read();
      const result = await latest.current(frame);
      const now = performance.now();
      frames++;
      if (now - since >= RATE_MS) [rate, since, frames] = [(1000 * frames) / (now - since), now, 0];
      if (!ended) setLive({ frame, result, rate });
      working = false;
    };
    const onFrame = (): void => {
      if (ended) return;
      video.requestVideoFrameCallback(onFrame);
      if (working) return;
      working = true;
      take().catch((error: unknown) => ended || stop(messageOf(error)));
    };
    video.requestVideoFrameCallback(onFrame);
    return () => {
      ended = true;
      setLive(undefined);
    };
  }, [video]);
  return live;
}

export const liveFacts = ({ frame, rate }: Live<unknown>) => ({
  frame: `${frame.width} × ${frame.height}`,
  'frames per second': rate?.toFixed(rate < 10 ? 1 : 0) ?? '…',
});
