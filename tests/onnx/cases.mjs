// Runs the cases that cases.py writes. It imports nothing, so that a page can use it too.

/** The inputs and the expected outputs of each run. */
export function runsIn(k, bytes) {
  const runs = [];
  for (const [key, tensor] of Object.entries(k.readNpz(bytes).tensors)) {
    const [, run, side, name] = /^(\d+) (in|out) (.*)$/s.exec(key);
    (runs[run] ??= { in: {}, out: {} })[side][name] = tensor;
  }
  return runs;
}

/** Allows `share` of the largest finite value of an output. */
export function ofLargest(share) {
  return (want) => {
    const largest = want.reduce((most, value) => (Number.isFinite(value) ? Math.max(most, Math.abs(value)) : most), 0);
    return () => share * largest;
  };
}

/** How `got` differs from `want`, if it does. Integers, NaN and infinities must be the same. */
export function difference(got, want, tolerance) {
  const [mine, theirs] = [got, want].map(({ dtype, shape }) => `${dtype} [${shape}]`);
  if (mine !== theirs) return `expected ${theirs}, got ${mine}`;
  const allowed = want.dtype.startsWith('float') ? tolerance(want.data) : () => 0;
  const { data } = got;
  const at = want.data.findIndex(
    (value, index) =>
      !Object.is(data[index], value) && !(Number.isFinite(value) && Math.abs(data[index] - value) <= allowed(value)),
  );
  return at < 0 ? undefined : `expected ${want.data[at]} at ${at}, got ${data[at]}`;
}

/** `read` gives the bytes of a file, or nothing if there is none. Gives a line for each wrong output. */
export async function wrongOutputs(k, name, read, tolerance) {
  const data = await read(`${name}.onnx.data`);
  const model = k.loadOnnx(await read(`${name}.onnx`), { externalData: data && { [`${name}.onnx.data`]: data } });
  try {
    const runs = runsIn(k, await read(`${name}.npz`));
    // The second time round, each has a plan already, and finds its memory used.
    return [...runs, ...runs].flatMap((run, index) => {
      const outputs = model.run(run.in);
      return Object.entries(run.out).flatMap(([output, want]) => {
        const wrong = difference(outputs[output], want, tolerance);
        return wrong ? [`run ${index}, ${output}: ${wrong}`] : [];
      });
    });
  } finally {
    model.dispose();
  }
}
