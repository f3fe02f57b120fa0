import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after, before, describe } from 'node:test';
import { chromium } from 'playwright-core';
import { PATIENCE_MILLIS } from './server.js';

const executablePath = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find(existsSync);

/** This name leads to loopback, as a hostile site's name does after DNS rebinding. No other name is looked up. */
export const OTHER_HOST = 'other-site.test';

let browser;

/** Declares tests that share a browser. Without Chromium they are skipped, unless MORTISE_REQUIRE_PEERS is true. */
export function describeInBrowser(name, tests) {
  const skip = !executablePath && process.env.MORTISE_REQUIRE_PEERS !== 'true' && 'chromium is not on PATH';
  describe(name, { skip }, () => {
    before(async () => {
      assert.ok(executablePath, 'chromium is not on PATH');
      const hosts = `MAP ${OTHER_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`;
      browser = await chromium.launch({ executablePath, args: [`--host-resolver-rules=${hosts}`] });
    });
    after(() => browser?.close());
    tests();
  });
}

/** A toast goes after 5 or 15 seconds, so a slow machine could miss it. In tests it stays until the next one comes. */
function keepToasts() {
  const start = setTimeout;
  globalThis.setTimeout = (action, millis, ...rest) =>
    start(action, millis === 5000 || millis === 15_000 ? 1e9 : millis, ...rest);
}

/** Opens a tab that closes with the test. */
export async function newTab(test) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ignoreHTTPSErrors: true });
  context.setDefaultTimeout(PATIENCE_MILLIS);
  test.after(() => context.close());
  await context.addInitScript(keepToasts);
  return context.newPage();
}

/** Opens a page of the console. The test fails if a script throws, breaks the security policy or asks another host. */
export async function openConsole(test, server, pageName) {
  const page = await newTab(test);
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.stack));
  page.on('dialog', (dialog) => problems.push(`A script ran: ${dialog.message()}`));
  page.on('request', (request) => request.url().startsWith(server.url) || problems.push(request.url()));
  page.on('console', (message) => {
    if (message.type() === 'error' && !message.text().startsWith('WebSocket connection')) {
      problems.push(message.text());
    }
  });
  test.after(() => assert.deepEqual(problems, []));
  await page.goto(`${server.url}#${pageName}`);
  return page;
}

/** Waits until the page, or a part of it, shows each of the texts. */
export async function sees(scope, ...texts) {
  for (const text of texts) {
    await scope.getByText(text).filter({ visible: true }).first().waitFor();
  }
}

export function press(scope, name) {
  return scope.getByRole('button', { name, exact: true }).click();
}

export function region(page, name) {
  return page.getByRole('region', { name, exact: true });
}

export function row(scope, hasText) {
  return scope.getByRole('row').filter({ hasText });
}

/** Fills the open dialog's controls by their labels, and presses its button. */
export async function submit(page, action, values = {}) {
  const dialog = page.getByRole('dialog');
  for (const [name, value] of Object.entries(values)) {
    const control = dialog.getByRole('combobox', { name, exact: true }).or(dialog.getByLabel(name, { exact: true }));
    const isChoice = await control.evaluate((element) => element.tagName === 'SELECT');
    await (isChoice ? control.selectOption({ label: value }) : control.fill(value));
  }
  await press(dialog, action);
}

/** Like `submit`, and waits until the action has succeeded. */
export async function complete(page, action, values) {
  await submit(page, action, values);
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

/** Saves the page in both themes, if SCREENSHOTS names a folder. */
export async function screenshot(page, name) {
  for (const colorScheme of process.env.SCREENSHOTS ? ['dark', 'light'] : []) {
    await page.emulateMedia({ colorScheme });
    await page.waitForTimeout(name === 'overview' ? 1200 : 0); // The charts take the new colours at their next sample.
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}.png`) });
  }
}
