import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from '@playwright/test';
import { chromiumLaunchOptions } from '../../../scripts/lib/chromium.mjs';
import { root } from '../../../scripts/lib/process.mjs';
import { codeIn, openModelPage, pickModels } from './model-support';
import { expect, fact, LAPTOP, notice, open, pixelsOf, press, settled, shapeOf, test } from './support';

const launch = chromiumLaunchOptions();
test.use({
  viewport: LAPTOP,
  launchOptions: { ...launch, args: [...launch.args, '--use-fake-device-for-media-stream=fps=30'] },
});

const openLive = (page: Page) => open(page, 'grid-sample', 'preset=taps&view=live');
const PLACES = { 'the grid sampling page': openLive, 'the model page': openModelPage };

/** Allows the camera. Gives a function that tells the state of each track that the page has been given. */
async function watchCamera(page: Page) {
  await page.context().grantPermissions(['camera']);
  await page.addInitScript(() => {
    const tracks: MediaStreamTrack[] = [];
    const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (constraints) => {
      const stream = await ask(constraints);
      tracks.push(...stream.getTracks());
      return stream;
    };
    Object.assign(window, { trackStates: () => tracks.map(({ readyState }) => readyState) });
  });
  return () => page.evaluate<string[]>('trackStates()');
}

/** A short WebM of a changing colour. */
async function recordVideo(page: Page) {
  const bytes = await page.evaluate(async () => {
    const canvas = Object.assign(document.createElement('canvas'), { width: 160, height: 120 });
    const context = canvas.getContext('2d');
    const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: 'video/webm' });
    recorder.start();
    for (let frame = 0; frame < 20; frame++) {
      context.fillStyle = `hsl(${15 * frame} 80% 60%)`;
      context.fillRect(0, 0, 160, 120);
      await new Promise((resolve) => setTimeout(resolve, 40));
    }
    const recorded = new Promise<BlobEvent>((resolve) => (recorder.ondataavailable = resolve));
    recorder.stop();
    return [...new Uint8Array(await (await recorded).data.arrayBuffer())];
  });
  return Buffer.from(bytes);
}

for (const [place, visit] of Object.entries(PLACES)) {
  test(`on ${place}, the camera starts on a click, and stops on a click or on leaving`, async ({ page }) => {
    const tracks = await watchCamera(page);
    await visit(page);
    expect(await tracks()).toEqual([]);
    await press(page, 'Start the camera');
    await expect(fact(page, 'frame')).toHaveText('1280 × 720');
    await expect(fact(page, 'frames per second')).toHaveText(/^\d/);
    const result = page.getByRole('img', { name: /^straightened|The model’s output/ });
    const picture = () => result.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
    const earlier = await picture();
    await expect.poll(async () => (await picture()) === earlier).toBe(false);

    await press(page, 'Stop the video');
    expect(await tracks()).toEqual(['ended']);
    await press(page, 'Start the camera');
    await expect.poll(tracks).toEqual(['ended', 'live']);
    await page.getByRole('link', { name: 'Poisson loss' }).click();
    await expect.poll(tracks).toEqual(['ended', 'ended']);
  });

  test(`on ${place}, a video file plays, and a damaged one gets a message`, async ({ page }) => {
    await visit(page);
    const give = (name: string, buffer: Buffer) =>
      page.getByLabel('Open a video').setInputFiles({ name, mimeType: 'video/webm', buffer });
    await give('notes.webm', Buffer.from('not a video'));
    await expect(page.getByRole('alert')).toHaveText('notes.webm is not a video that this browser can play.');
    await give('clip.webm', await recordVideo(page));
    await expect(fact(page, 'frame')).toHaveText('160 × 120');
    await press(page, 'Stop the video');
    await expect(fact(page, 'frame')).toHaveCount(0);
  });
}

test('a refused or missing camera gets a message', async ({ page }) => {
  await page.context().grantPermissions([]);
  await openLive(page);
  await press(page, 'Start the camera');
  await expect(page.getByRole('alert')).toContainText('The camera was refused');
  await page.evaluate(() => {
    navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'NotFoundError'));
  });
  await press(page, 'Start the camera');
  await expect(page.getByRole('alert')).toContainText('No camera was found');
});

test('the model keeps running through a change of options, and a frame can be inspected', async ({ page }) => {
  const tracks = await watchCamera(page);
  await openModelPage(page);
  await press(page, 'Start the camera');
  await expect(fact(page, 'frame')).toBeVisible();
  await page.getByRole('radio', { name: 'BGR' }).check();
  await settled(page);
  await expect(shapeOf(page, 'page')).toBeVisible();
  await press(page, 'Inspect this frame');
  await expect(notice(page)).toContainText('frame.png');
  await expect(page.getByRole('combobox', { name: 'Photo' })).toHaveValue('own');
  expect(await tracks()).toEqual(['ended']);
});

test('the camera stops when an array takes its place', async ({ page }) => {
  const tracks = await watchCamera(page);
  await open(page, 'model');
  await pickModels(page, 'layers.onnx');
  await press(page, 'Start the camera');
  await expect(fact(page, 'frame')).toBeVisible();
  await pickModels(page, 'image.npy');
  await expect.poll(tracks).toEqual(['ended']);
});

test('a photo that is opened on the Live tab is straightened there', async ({ page }) => {
  await openLive(page);
  await pickModels(page, 'photo.png');
  await expect(shapeOf(page, 'frame')).toHaveText('[45, 60, 4]');
});

test('the corners straighten the sheet, can be moved but not folded, and the code gives the same', async ({ page }) => {
  await openLive(page);
  const straightened = () => pixelsOf(page, page.getByRole('img', { name: 'straightened' }));
  /** The red of the pixels just inside the four corners. The sheet is bright and the desk dark. */
  const bright = async () => {
    const { data, width, height } = await straightened();
    return [4, height - 5].flatMap((y) => [4, width - 5].map((x) => data[4 * (y * width + x)] > 200));
  };
  expect(await bright()).toEqual([true, true, true, true]);

  const frame = page.getByRole('img', { name: 'frame' });
  const { x, y, width, height } = await frame.boundingBox();
  await page.getByRole('button', { name: 'Top left corner' }).hover();
  await page.mouse.down();
  await page.mouse.move(x + 0.05 * width, y + 0.05 * height);
  await page.mouse.move(x + 0.95 * width, y + 0.95 * height);
  await page.mouse.up();
  await page.getByRole('button', { name: 'Bottom right corner' }).press('ArrowLeft');
  await expect(page).toHaveURL(/corners=4x2:0\.05\d?,0\.05\d?,0\.8,0\.11,0\.89,0\.76/);
  expect(await bright()).toEqual([false, true, true, true]);

  const file = path.join(root, 'build/model-snippets/straighten.mjs');
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, await codeIn(page, 'Take the code'));
  const { straighten } = await import(pathToFileURL(file).href);
  const [copied, shown] = [straighten(await pixelsOf(page, frame)), await straightened()];
  expect([copied.width, copied.height]).toEqual([shown.width, shown.height]);
  expect(shown.data.every((level, at) => Math.abs(level - copied.data[at]) <= 1)).toBe(true);
});
