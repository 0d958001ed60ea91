import { firstCall } from '../first-call.js';
import Client from './client.jsx';

export const dynamic = 'force-dynamic';

export default async function Page() {
  return <Client server={await firstCall(1).catch(String)} />;
}
