import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { init, memory, readNpz, readTorch, scope, tensor, writeNpz } from 'kernlet';
import { refuses } from './support.mjs';

await init();

const read = (name) => readFileSync(new URL(`../golden/torch_files/${name}`, import.meta.url));
const hexOf = ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength).toString('hex');
const mapped = (entries, change) => Object.fromEntries(entries.map(change));
const described = (tensors) =>
  mapped(Object.entries(tensors), ([key, { dtype, shape, data }]) => [key, { dtype, shape, hex: hexOf(data) }]);

for (const { file, refused, tensors, metadata } of JSON.parse(read('expected.json'))) {
  const [name, reader] = file.endsWith('.npz') ? ['readNpz', readNpz] : ['readTorch', readTorch];
  test(`${name} ${refused ? 'refuses' : 'reads'} ${file}`, () => {
    const bytes = read(`files/${file}`);
    if (refused) {
      const isExpected = ({ message }) => message.startsWith(`${name}: `) && message.includes(refused);
      assert.throws(() => reader(bytes), isExpected);
    } else {
      const contents = reader(bytes);
      assert.deepEqual(
        described(contents.tensors),
        mapped(tensors, ({ key, ...rest }) => [key, rest]),
      );
      assert.deepEqual(contents.metadata, reader === readTorch ? Object.fromEntries(metadata) : undefined);
    }
    assert.equal(memory().tensors, 0);
  });
}

test('a message names the function that opens the file', () => {
  refuses(() => readTorch(read('files/stored.npz')), /open it with readNpz$/);
  refuses(() => readNpz(read('files/bare-zip.pt')), /open it with readTorch$/);
});

test("a scope frees a checkpoint's tensors", () => {
  scope(() => {
    const { tensors } = readTorch(read('files/views-zip.pt'));
    assert.equal(memory().tensors, Object.keys(tensors).length);
  });
  assert.equal(memory().tensors, 0);
});

test('writeNpz keeps names, types and values', () => {
  const named = { ...readTorch(read('files/dtypes-zip.pt')).tensors, ['__proto__']: tensor([1]), 权重: tensor([2]) };
  assert.deepEqual(described(readNpz(writeNpz(named)).tensors), described(named));
  assert.deepEqual(readNpz(writeNpz({})), { tensors: {} });
});

test('writeNpz takes only tensors by name', () => {
  const one = tensor([1]);
  for (const wrong of [undefined, null, 'a', one, [one], new Map([['a', one]])]) {
    refuses(() => writeNpz(wrong), /^writeNpz: .*an object of tensors by name/);
  }
  refuses(() => writeNpz({ a: 'text' }), /^writeNpz: .*tensors/);
  refuses(() => writeNpz({ '/a': one }), /^writeNpz: expected a name/);
});
