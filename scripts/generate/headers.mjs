// What the public headers say that a binary cannot: the functions' comments, and the list of layers.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../lib/process.mjs';
import { inJavaScript } from './types.mjs';

/** @param {string} file */
const header = (file) => readFileSync(path.join(root, 'core/include/kernlet', file), 'utf8');

/** The comment on each function, by its operator's name. */
export function functionHelp() {
  /** @type {Map<string, string>} */
  const help = new Map();
  const families = readdirSync(path.join(root, 'core/include/kernlet/ops')).map((file) => `ops/${file}`);
  for (const file of [...families, 'trace.h', 'tensor.h']) {
    const prefix = file === 'trace.h' ? 'trace_' : '';
    const declared = header(file).matchAll(/((?:^ *\/\/\/ .*\n)+) *[\w:<>, ]+[ \n](\w+)\(/gm);
    const listed = header(file).matchAll(/\/\*\* (.*?) \*\/ *X\((\w+)\)/g);
    for (const [, comment = '', name = ''] of [...declared, ...listed]) {
      if (!help.has(prefix + name)) help.set(prefix + name, inJavaScript(comment.replace(/\s*\/\/\/ /g, ' ').trim()));
    }
  }
  return help;
}

/**
 * @typedef {object} Layer
 * @property {string} name
 * @property {string} operator The one that its `forward` calls.
 * @property {string} help
 */

/** @returns {Layer[]} */
export function layerList() {
  const lines = header('nn/layer_list.h').matchAll(/^ *(?:\/\*\* (.*) \*\/ *\\\n *)?X\((\w+), \w+, \w+, (\w+),/gm);
  return [...lines].map(([, help, name = '', operator = '']) => ({
    name,
    operator,
    help: inJavaScript(help ?? `\`${operator}\` as a module.`),
  }));
}
