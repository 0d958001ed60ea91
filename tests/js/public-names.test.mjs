// A released name is never taken out of public-names.json. A new one is added to it, and to docs/javascript.md.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import * as kernlet from 'kernlet';
import * as trace from 'kernlet/trace';
import ts from 'typescript';

await kernlet.init();
const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
const released = JSON.parse(read('public-names.json'));
const entries = { kernlet, 'kernlet/trace': trace };

/** Every export of an entry's type declarations, with the members of each class and interface of its own. */
function declaredNames(entry) {
  const options = { module: ts.ModuleKind.NodeNext, noLib: true, types: [] };
  const { resolvedFileName } = ts.resolveModuleName(
    entry,
    fileURLToPath(import.meta.url),
    options,
    ts.sys,
    undefined,
    undefined,
    ts.ModuleKind.ESNext,
  ).resolvedModule;
  const program = ts.createProgram([resolvedFileName], options);
  const checker = program.getTypeChecker();
  const names = checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(resolvedFileName)))
    .map((exported) => {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      const hasMembers = symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface);
      const members = hasMembers ? checker.getPropertiesOfType(checker.getDeclaredTypeOfSymbol(symbol)) : [];
      return [
        exported.name,
        members
          .map(({ name }) => name)
          .filter((name) => /^[a-z]/.test(name))
          .sort()
          .join(' '),
      ];
    });
  return Object.fromEntries(names.sort());
}

for (const [entry, exports] of Object.entries(entries)) {
  test(`${entry} declares exactly the released names`, () => {
    assert.deepEqual(declaredNames(entry), released[entry]);
  });

  test(`the values that ${entry} exports are declared and in the reference`, () => {
    const reference = read('../../docs/javascript.md');
    for (const name of Object.keys(exports)) {
      assert.ok(name in released[entry], name);
      assert.match(reference, new RegExp(`\`(await )?${name}\\b`), name);
    }
    for (const name of Object.keys(released[entry]).filter((key) => /^[a-z]/.test(key))) {
      assert.equal(typeof exports[name], 'function', name);
    }
  });
}

test('the released choices remain', () => {
  const choices = Object.entries(kernlet.schema()).flatMap(([name, fields]) =>
    fields
      .filter((field) => field.choices)
      .map((field) => [
        `${name}.${field.name}`,
        field.choices
          .map((choice) => choice.name)
          .sort()
          .join(' '),
      ]),
  );
  assert.deepEqual(Object.fromEntries(choices), released.choices);
});
