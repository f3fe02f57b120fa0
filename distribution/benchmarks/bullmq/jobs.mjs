// Adds and works off jobs with BullMQ on each server in turn, and prints the jobs for each second of the server's CPU time.
// The arguments are name=port, one for each server on loopback.
import { Queue, Worker } from 'bullmq';
import Redis from 'ioredis';

const ROUNDS = 20;
const JOBS_PER_ROUND = 20_000;
const JOBS_PER_BULK = 500;
const CONCURRENCY = 100;

async function cpuSeconds(connection) {
  const client = new Redis(connection);
  const info = await client.info('cpu');
  client.disconnect();
  return [...info.matchAll(/^used_cpu_(?:sys|user):(.*)$/gm)].reduce((sum, field) => sum + Number(field[1]), 0);
}

async function jobsPerCpuSecond(port) {
  const connection = { host: '127.0.0.1', port };
  const queue = new Queue('work', { connection, defaultJobOptions: { removeOnComplete: 1000 } });
  const before = await cpuSeconds(connection);
  const worker = new Worker('work', async job => job.data.n * 2, { connection, concurrency: CONCURRENCY });
  let completed = 0;
  const finished = new Promise(resolve => worker.on('completed', () => ++completed === JOBS_PER_ROUND && resolve()));
  for (let added = 0; added < JOBS_PER_ROUND; added += JOBS_PER_BULK) {
    await queue.addBulk(Array.from({ length: JOBS_PER_BULK }, (_, n) => ({ name: 'double', data: { n } })));
  }
  await finished;
  const used = (await cpuSeconds(connection)) - before;
  await Promise.all([worker.close(), queue.close()]);
  return JOBS_PER_ROUND / used;
}

for (let round = 1; round <= ROUNDS; round++) {
  const rates = [];
  for (const [name, port] of process.argv.slice(2).map(server => server.split('='))) {
    rates.push(`${name} ${Math.round(await jobsPerCpuSecond(Number(port)))}`);
  }
  console.log(`Round ${round}: ${rates.join(', ')}`);
}
