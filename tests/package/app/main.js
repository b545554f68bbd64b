import { summarize } from './summarize.js';

function summarizeInWorker(file) {
  const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  worker.postMessage(file);
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message ?? 'The worker did not load'));
  });
}

async function show(file) {
  return JSON.stringify({ page: await summarize(file), worker: await summarizeInWorker(file) });
}

document.querySelector('input').addEventListener('change', async ({ target }) => {
  document.querySelector('output').textContent = await show(target.files[0]).catch(String);
});
