'use client';

import { useEffect, useState } from 'react';
import { firstCall } from '../first-call.js';

export default function Client({ server }) {
  const [client, setClient] = useState();
  useEffect(() => {
    firstCall(1).catch(String).then(setClient);
  }, []);
  return <output>{client && JSON.stringify({ server, client })}</output>;
}
