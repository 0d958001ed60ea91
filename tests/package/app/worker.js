import { firstCall } from './first-call.js';

onmessage = ({ data }) => firstCall(data).then(postMessage, (error) => postMessage(String(error)));
