import { textOf } from '../text/bytes.js';

const USUAL_COUNT = 16;

/** Returns the number of databases. A user who may not read the settings is offered the default number. */
export async function databaseCount(client, session) {
  if (session.mode === 'cluster') {
    return 1;
  }
  const setting = await client.callOrNull('CONFIG', 'GET', 'databases');
  return setting ? Number(textOf(setting[1])) : USUAL_COUNT;
}
