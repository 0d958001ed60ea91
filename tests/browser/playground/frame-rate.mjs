// Moves a control on every frame of the built playground, and prints how often the picture and the page redraw.
// Then it does so for Chromium's fake 720p camera. Arguments choose the cases whose address holds one of them.
import { chromium } from '@playwright/test';
import { chromiumLaunchOptions } from '../../../scripts/lib/chromium.mjs';
import { serve } from '../../../scripts/lib/server.mjs';

const WARM_UP_SECONDS = 0.7;
const SECONDS = 2;

/** The address, the control, the picture to watch, and the lowest value, step and number of values. */
const DRAGS = [
  ['grid-sample?v=1&preset=shift&shiftX=0', 'rotate', 'output', [1, 1, 40]],
  ['grid-sample?v=1&preset=shift&shiftX=0&mode=bicubic', 'rotate', 'output', [1, 1, 40]],
  ['grid-sample?v=1&preset=swirl', 'swirl', 'output', [0.05, 0.05, 40]],
  ['grid-sample?v=1&preset=shear', 'rotate', 'A', [31, 1, 40]],
  ['conv-transpose?v=1&preset=stamps&view=photo&photo=coffee', 'padding width', 'output', [2, 1, 40]],
  ['adaptive-max-pool?v=1&preset=photo&photo=coffee', 'outputSize width', 'output', [60, 1, 40]],
  ['quantized-concat?v=1&preset=banding', 'secondMax', 'first half of the output', [10, 1, 40]],
  ['poisson-loss?v=1&preset=visits', 'prediction', 'losses', [0.6, 0.02, 40]],
  ['?v=1&photo=coffee', 'rotate', 'Result of Grid sampling', [21, 1, 40]],
  ['?v=1&photo=coffee', 'prediction', 'Result of Poisson loss', [0.5, 0.02, 40]],
  ['align?v=1&photo=coffee', 'rotate', 'target', [21, 1, 40]],
  ['super-resolution?v=1&photo=coffee', 'across', 'FSRCNN', [0.05, 0.01, 40]],
];

const WHOLE_FRAME = 'corners=4x2:0.02,0,1,0.02,0.98,1,0,0.98';
const CAMERAS = [
  'grid-sample?v=1&preset=taps&view=live',
  `grid-sample?v=1&preset=taps&view=live&${WHOLE_FRAME}`,
  `grid-sample?v=1&preset=taps&view=live&${WHOLE_FRAME}&mode=bicubic`,
  'model?v=1&preset=page-finder',
  'model?v=1&preset=text-detector',
];

async function drag(control, { picture, values: [lowest, step, count], seconds }) {
  const counts = { pictures: 0, frames: 0 };
  const { putImageData } = CanvasRenderingContext2D.prototype;
  let countedIn;
  CanvasRenderingContext2D.prototype.putImageData = function (...args) {
    // Of two pictures in one frame, only the last is seen.
    if (this.canvas.ariaLabel === picture && countedIn !== counts.frames) {
      countedIn = counts.frames;
      counts.pictures++;
    }
    putImageData.apply(this, args);
  };
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; counts.frames++) {
    control.value = String(lowest + (counts.frames % count) * step);
    control.dispatchEvent(new Event('input', { bubbles: true }));
    if (control.type === 'text') control.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
    await new Promise(requestAnimationFrame);
  }
  CanvasRenderingContext2D.prototype.putImageData = putImageData;
  return counts;
}

const wanted = process.argv.slice(2);
const isWanted = (address) => wanted.length === 0 || wanted.some((part) => address.includes(part));
const server = await serve({});
const launch = chromiumLaunchOptions();
const browser = await chromium.launch({
  ...launch,
  args: [...launch.args, '--use-fake-device-for-media-stream=fps=30'],
});
const page = await browser.newPage({ viewport: { width: 1360, height: 900 }, permissions: ['camera'] });
const settled = () =>
  page.waitForFunction(() => document.querySelector('h1') && !document.querySelector('[data-busy]'));
for (const [address, name, picture, values] of DRAGS) {
  if (!isWanted(address)) continue;
  await page.goto(`${server.origin}/web/dist/#/${address}`);
  await page.getByRole('img', { name: picture, exact: true }).scrollIntoViewIfNeeded();
  await settled();
  const control = page.locator(`input[aria-label="${name}"]`);
  await control.evaluate(drag, { picture, values, seconds: WARM_UP_SECONDS });
  const { pictures, frames } = await control.evaluate(drag, { picture, values, seconds: SECONDS });
  const released = performance.now();
  await settled();
  const rest = Math.round(performance.now() - released);
  const rate = (count) => Math.round(count / SECONDS);
  console.log(
    `${rate(frames)} frames/s, ${rate(pictures)} pictures/s, at rest after ${rest} ms: ${name} on #/${address}`,
  );
}
for (const address of CAMERAS.filter(isWanted)) {
  await page.goto(`${server.origin}/web/dist/#/${address}`);
  await page.getByRole('button', { name: 'Start the camera' }).click();
  await page.waitForTimeout(1000 * SECONDS);
  const rates = [];
  for (let second = 0; second < 5; second++) {
    await page.waitForTimeout(1000);
    rates.push(await page.locator('[data-fact="frames per second"] dd').innerText());
  }
  const time = await page.locator('[data-fact^="warp"] dd, [data-fact="compiled time"] dd').innerText();
  console.log(`${rates.join(', ')} frames/s, ${time} of work: the camera on #/${address}`);
  await page.getByRole('button', { name: 'Stop the video' }).click();
}
await browser.close();
server.close();
