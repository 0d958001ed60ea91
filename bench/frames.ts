// npm run bench:frames: a camera frame through a homography in Chromium, beside OpenCV.js.
import { frame } from './frame.ts';
import { bestOf, compare, paceOf, type Row } from './lib/arena.ts';
import { buildPackage } from './lib/build.ts';
import { buildPages, type Chromium, withChromium } from './lib/chromium.ts';
import { type Options, runBenchmark } from './lib/cli.ts';
import type { Entrant, Named } from './lib/protocol.ts';
import { digits, publish, times } from './lib/report.ts';
import { installPeers } from './peers/index.ts';

const [OUR_PAGE, PEER_PAGE] = ['pages/frame', 'peers/opencv'];
const FORMS = { plain: 'a new array', out: '`out`' };

async function measure(chromium: Chromium, options: Options): Promise<void> {
  const entrant = (name: string, page: string, threads = 1): Entrant<Named> => ({
    name,
    start: () => chromium.open(page, { threads }),
    forms: () => Object.keys(FORMS),
  });
  const [kernlet, peer] = [entrant('Kernlet', OUR_PAGE), entrant('OpenCV.js', PEER_PAGE)];
  const threaded = options.threads > 1 ? [entrant(`On ${options.threads} threads`, OUR_PAGE, options.threads)] : [];
  const entrants = [kernlet, ...threaded, peer];
  const pace = paceOf(options.quick, options.threads);
  const { rows, versions } = await compare([frame], entrants, { pace, allowance: () => ({ absolute: 2 }) });

  const cells = (row: Row) =>
    Object.entries(FORMS).map(([form, into]) => ({
      Into: into,
      ...Object.fromEntries(entrants.map((one) => [one.name, digits(bestOf(row, one, form))])),
      'Lead, on one thread': times(bestOf(row, peer, form) / bestOf(row, kernlet, form)),
    }));
  const shown = [{ caption: 'Milliseconds a frame, copies included:', rows: rows.flatMap(cells) }];
  publish('frames', options, { versions: [chromium.version, ...versions], shown, rows });
}

await runBenchmark(
  async () => {
    await buildPackage();
    await installPeers();
  },
  async (options) => {
    await buildPages([OUR_PAGE, PEER_PAGE]);
    await withChromium((chromium) => measure(chromium, options));
  },
);
