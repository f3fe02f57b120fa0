import { fill, h } from './dom.js';

const TOAST_MILLIS = 5000;

/** Shows a short message that goes away by itself. */
export function toast(message, tone = 'good') {
  const element = h(`div.toast.${tone}`, message);
  fill(document.getElementById('toasts'), element);
  setTimeout(() => element.remove(), tone === 'good' ? TOAST_MILLIS : 3 * TOAST_MILLIS);
}

export function notice(...content) {
  return h('div.notice', content);
}

export function errorNotice(error) {
  const isRefusal = error.code === 'NOPERM';
  return h(
    `div.notice.${isRefusal ? 'warn' : 'bad'}`,
    { role: 'alert' },
    isRefusal && h('strong', 'Your user is not allowed to do this. '),
    error.message,
  );
}

/** Wraps an event listener, so that its failure is shown. */
export function reporting(action) {
  return async (event) => {
    try {
      await action(event);
    } catch (error) {
      toast(error.message, 'bad');
    }
  };
}

/** Fills the element with what `render` returns, or with the reason for its failure. */
export async function load(element, render) {
  try {
    fill(element, await render());
  } catch (error) {
    fill(element, errorNotice(error));
  }
}
