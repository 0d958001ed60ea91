// Serves the checkout to the browser tests, with and without cross-origin isolation.
import { serve, testPort } from './lib/server.mjs';

// Playwright waits for the plain one, so it starts last.
await serve({ port: testPort + 1, isolated: true });
await serve({ port: testPort });
