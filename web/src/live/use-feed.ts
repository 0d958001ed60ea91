import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../data/format';

/** The camera or a video file, as a source of frames. */
export interface Feed {
  /** Set while it plays. */
  readonly video: HTMLVideoElement | undefined;
  /** Whether it plays, or is about to. */
  readonly active: boolean;
  readonly problem: string | undefined;
  readonly startCamera: () => void;
  readonly playFile: (file: File) => void;
  readonly stop: (problem?: string) => void;
}

export const isVideo = ({ type, name }: File): boolean =>
  type.startsWith('video/') || /\.(mp4|m4v|mov|webm|mkv|ogv)$/i.test(name);

const NO_CAMERA = 'No camera was found. You can open a video file instead.';
const CAMERA_PROBLEMS: Readonly<Record<string, string>> = {
  NotAllowedError: 'The camera was refused. Allow it in the browser’s settings for this site, or open a video file.',
  NotFoundError: NO_CAMERA,
  OverconstrainedError: NO_CAMERA,
  NotReadableError: 'The camera could not be started. Another program may be using it.',
};

async function openCamera(): Promise<MediaStream> {
  if (!('mediaDevices' in navigator)) throw new Error('Browsers give the camera only to https pages and localhost.');
  try {
    return await navigator.mediaDevices.getUserMedia({
      video: { width: 1280, height: 720, facingMode: 'environment' },
    });
  } catch (error) {
    const known = error instanceof Error ? CAMERA_PROBLEMS[error.name] : undefined;
    throw new Error(known ?? `The camera could not be started: ${messageOf(error)}`, { cause: error });
  }
}

/** Runs `release` when `signal` is aborted, or now if it has been: the visitor may leave while the browser asks. */
function onAbort(signal: AbortSignal, release: () => void): void {
  if (signal.aborted) release();
  signal.throwIfAborted();
  signal.addEventListener('abort', release);
}

/** Nothing starts by itself, and all stops when the component goes. */
export function useFeed(): Feed {
  const [state, setState] = useState<{ video?: HTMLVideoElement; active?: true; problem?: string | undefined }>({});
  const playing = useRef<AbortController | undefined>(undefined);
  useLayoutEffect(() => () => playing.current?.abort(), []);

  const stop = (problem?: string): void => {
    playing.current?.abort();
    setState({ problem });
  };
  const start = (play: (video: HTMLVideoElement, signal: AbortSignal) => Promise<void>): void => {
    playing.current?.abort();
    const { signal } = (playing.current = new AbortController());
    const video = Object.assign(document.createElement('video'), { muted: true, loop: true, playsInline: true });
    onAbort(signal, () => video.pause());
    setState({ active: true });
    play(video, signal).then(
      () => signal.aborted || setState({ video, active: true }),
      (error: unknown) => signal.aborted || stop(messageOf(error)),
    );
  };

  const startCamera = (): void =>
    start(async (video, signal) => {
      const stream = await openCamera();
      onAbort(signal, () => stream.getTracks().forEach((track) => track.stop()));
      stream.getVideoTracks()[0]?.addEventListener('ended', () => stop('The camera was disconnected.'), { signal });
      video.srcObject = stream;
      await video.play();
    });
  const playFile = (file: File): void =>
    start(async (video, signal) => {
      const url = (video.src = URL.createObjectURL(file));
      onAbort(signal, () => {
        // Or the element would go on reading an address that is gone.
        video.removeAttribute('src');
        video.load();
        URL.revokeObjectURL(url);
      });
      await video.play().catch(() => undefined);
      if (video.videoWidth === 0) throw new Error(`${file.name} is not a video that this browser can play.`);
    });
  return { video: state.video, active: state.active ?? false, problem: state.problem, startCamera, playFile, stop };
}
