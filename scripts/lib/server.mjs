// A static server of the checkout, on loopback, for browser tests and benchmarks.
import { once } from 'node:events';
import { createServer } from 'node:http';
import sirv from 'sirv';
import { root } from './process.mjs';

const host = '127.0.0.1';

/** Browser tests use this port, and the next for cross-origin isolated pages. */
export const testPort = Number(process.env.KERNLET_TEST_PORT || 4710);
export const plainOrigin = `http://${host}:${String(testPort)}`;
export const isolatedOrigin = `http://${host}:${String(testPort + 1)}`;

const emptyPage = `<!doctype html>
<title>Kernlet</title>
<link rel="icon" href="data:," />
<script type="importmap">{ "imports": { "kernlet": "/dist/index.js" } }</script>
`;

/**
 * Serves a folder. At `/` is an empty page in which `import('kernlet')` works.
 * @param {{ port?: number, isolated?: boolean, folder?: string, headers?: Record<string, string> }} [options]
 *   Without a port, a free one is taken.
 * @returns {Promise<{ origin: string, close: () => void }>}
 */
export async function serve({ port = 0, isolated = false, folder = root, headers = {} } = {}) {
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    response.setHeaders(new Map(Object.entries(headers)));
    if (isolated) {
      response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
      response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
    }
    if (request.url === '/' && folder === root) response.setHeader('Content-Type', 'text/html').end(emptyPage);
    else files(request, response);
  });
  await once(server.listen(port, host), 'listening');
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  return {
    origin: `http://${host}:${String(address.port)}`,
    close() {
      server.close().closeAllConnections();
    },
  };
}
