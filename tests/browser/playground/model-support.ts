import path from 'node:path';
import type { Page } from '@playwright/test';
import { init, readNpy } from 'kernlet';
import { card, choose, expect, expectClose, fixture, notice, open, saved, settled } from './support';

await init();

export const MODELS = path.join(import.meta.dirname, 'files/models');

export const steps = (page: Page) => page.getByRole('listbox', { name: 'Steps' }).getByRole('option');
export const stepCard = (page: Page) => page.getByRole('region', { name: /^Step \d/ });

/** Picks these of record_models.py's files together. The last is the one that the notice names. */
export async function pickModels(page: Page, ...names: string[]) {
  await page.getByLabel('Open a file').setInputFiles(names.map((name) => path.join(MODELS, name)));
  await expect(notice(page)).toContainText(names.at(-1));
  await settled(page);
}

/** Opens the page on the quicker of its samples. */
export const openModelPage = (page: Page) => open(page, 'model', 'preset=page-finder');

/** A model on the photo, with the preprocessing that PyTorch's results were recorded with. */
export async function openOnPhoto(page: Page, model = 'layers.onnx') {
  await openModelPage(page);
  await pickModels(page, model, 'photo.png');
  await choose(page, 'BGR');
  await choose(page, 'ImageNet');
  await settled(page);
}

export async function findStep(page: Page, text: string) {
  const search = page.getByRole('textbox', { name: 'Find a step' });
  await search.fill(text);
  await search.press('Enter');
  await settled(page);
}

export async function expectSaved(page: Page, button: string, file: string) {
  const [actual, expected] = [readNpy(await saved(page, button)), readNpy(fixture(`models/${file}`))];
  expect(actual.shape).toEqual(expected.shape);
  expectClose([...actual.data], [...expected.data], file, 1e-4);
}

export async function codeIn(page: Page, title: string, language?: string) {
  if (language) await choose(card(page, title), language);
  return card(page, title).getByRole('group', { name: 'Code' }).textContent();
}
