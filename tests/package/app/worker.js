import { summarize } from './summarize.js';

addEventListener('message', async ({ data }) => postMessage(await summarize(data).catch(String)));
