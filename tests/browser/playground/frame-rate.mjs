// Drags a slider over the 720p photo of the built playground, and prints how often the picture and the page redraw.
import { chromium } from '@playwright/test';
import { chromiumLaunchOptions } from '../../../scripts/lib/chromium.mjs';
import { serve } from '../../../scripts/lib/server.mjs';

const SECONDS = 3;
const DRAGS = [
  ['rotate', 'preset=shift&shiftX=0'],
  ['rotate', 'preset=shift&shiftX=0&mode=bicubic'],
  ['swirl', 'preset=swirl'],
];

async function drag(slider, seconds) {
  const counts = { pictures: 0, frames: 0 };
  const { putImageData } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.putImageData = function (...args) {
    if (this.canvas.width === 1280) counts.pictures++;
    putImageData.apply(this, args);
  };
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; counts.frames++) {
    slider.value = String((1 + (counts.frames % 40)) * slider.step);
    slider.dispatchEvent(new Event('input', { bubbles: true }));
    await new Promise(requestAnimationFrame);
  }
  CanvasRenderingContext2D.prototype.putImageData = putImageData;
  return counts;
}

const server = await serve({});
const browser = await chromium.launch(chromiumLaunchOptions());
const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
for (const [name, query] of DRAGS) {
  await page.goto(`${server.origin}/web/dist/#/grid-sample?v=1&${query}`);
  await page.getByRole('img', { name: 'input' }).waitFor();
  const slider = page.getByRole('slider', { name });
  await slider.evaluate(drag, 1);
  const { pictures, frames } = await slider.evaluate(drag, SECONDS);
  const kernel = await page.locator('[data-fact="kernel time"] dd').innerText();
  console.log(
    `${name}, ${query}: ${Math.round(pictures / SECONDS)} pictures/s, ${Math.round(frames / SECONDS)} frames/s, kernel ${kernel}`,
  );
}
await browser.close();
await server.close();
