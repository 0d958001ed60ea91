// An Emscripten library: each import that host.h declares is the function of that name in wasm/src/host.ts.
// Worker threads have no host, and call none of them.
const names = 'kind number size member key equals copyElements encode describe unknownOption make text adopt set reply';
for (const name of [...names.split(' '), 'refuse']) {
  addToLibrary({ [`host_${name.replace(/[A-Z]/g, '_$&').toLowerCase()}`]: `=Module.host?.${name} ?? abort` });
}
