// public-names.json lists the names that have been released. None of them may go.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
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

/** Both give, for each name, a list of words. */
function assertHasAll(present, wanted) {
  for (const [name, words] of Object.entries(wanted)) {
    assert.ok(name in present, name);
    for (const word of words.split(' ').filter(Boolean))
      assert.ok(present[name].split(' ').includes(word), `${name}: ${word}`);
  }
}

for (const [entry, exports] of Object.entries(entries)) {
  const declared = declaredNames(entry);

  test(`${entry} declares every released name`, () => assertHasAll(declared, released[entry]));

  test(`the values that ${entry} exports are declared and in the reference`, () => {
    const reference = ['javascript', 'tensors', 'functions', 'modules', 'files', 'models']
      .filter((page) => existsSync(new URL(`../../docs/${page}.md`, import.meta.url)))
      .map((page) => read(`../../docs/${page}.md`))
      .join('');
    for (const name of Object.keys(exports)) {
      assert.ok(name in declared, name);
      assert.match(reference, new RegExp(`\`(await |new )?${name}\\b`), name);
    }
    for (const name of Object.keys(declared).filter((key) => /^[a-z]/.test(key))) {
      assert.equal(typeof exports[name], 'function', name);
    }
  });
}

test('the released choices remain', () => {
  const choices = Object.entries(kernlet.schema()).flatMap(([name, fields]) =>
    fields.map((field) => [`${name}.${field.name}`, field.choices?.map((choice) => choice.name).join(' ')]),
  );
  assertHasAll(Object.fromEntries(choices), released.choices);
});
