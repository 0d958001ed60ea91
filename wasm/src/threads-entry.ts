// dist/kernlet-threads.js: Emscripten's code for the binary with threads, and the script of each of its workers.
import './load/emscripten/node-worker.js';

export { default } from 'emscripten:kernlet';
