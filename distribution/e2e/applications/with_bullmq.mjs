// Priorities, a delay, a retry and a flow, through BullMQ's scripts.
import assert from 'node:assert/strict';
import { FlowProducer, Queue, QueueEvents, Worker } from 'bullmq';

const options = { connection: { host: '127.0.0.1', port: Number(process.env.PORT) } };
const queue = new Queue('work', options);
const events = new QueueEvents('work', options);
const flows = new FlowProducer(options);
await events.waitUntilReady();

const priorities = [2097151, 7, 2097151, 1, 2097151];
const ranked = await queue.addBulk(priorities.map((priority, n) => ({ name: 'ranked', data: { n }, opts: { priority } })));

const order = [];
const worker = new Worker('work', async job => {
  if (job.name === 'ranked') order.push(job.data.n);
  if (job.name === 'flaky' && job.attemptsMade === 0) throw new Error('first attempt');
  if (job.name === 'sum') return Object.values(await job.getChildrenValues()).reduce((a, b) => a + b);
  return job.data.n * 2;
}, options);
const result = job => job.waitUntilFinished(events);

assert.deepEqual(await Promise.all(ranked.map(result)), [0, 2, 4, 6, 8]);
assert.deepEqual(order, [3, 1, 0, 2, 4]);
assert.equal(await result(await queue.add('late', { n: 5 }, { delay: 200 })), 10);
assert.equal(await result(await queue.add('flaky', { n: 6 }, { attempts: 2, backoff: 50 })), 12);

const children = [1, 2, 3].map(n => ({ name: 'part', queueName: 'work', data: { n } }));
assert.equal(await result((await flows.add({ name: 'sum', queueName: 'work', children })).job), 12);
assert.deepEqual(await queue.getJobCounts('completed', 'failed'), { completed: 11, failed: 0 });
assert.equal((await queue.getWorkers()).length, 1);

await Promise.all([worker, events, flows, queue].map(each => each.close()));
console.log('BullMQ works');
