import { fill, h } from './dom.js';
import { errorNotice } from './feedback.js';
import { button } from './widgets.js';

/**
 * Shows a modal form, and returns whether it was submitted. If `submit` fails, the form stays open and shows why. In a
 * dangerous one, the focus starts on Cancel, so that a stray Enter deletes nothing.
 */
export function formDialog({ title, content, action, submit, dangerous = false }) {
  const problem = h('div');
  const accept = h(`button.${dangerous ? 'destructive' : 'primary'}`, { type: 'submit' }, action);
  const cancel = button('Cancel', () => dialog.close(), 'plain', { autofocus: dangerous });
  let running = Promise.resolve(false);
  let isBusy = false;

  async function trySubmit() {
    isBusy = true;
    try {
      await submit();
      dialog.close();
      return true;
    } catch (error) {
      fill(problem, errorNotice(error));
      return false;
    } finally {
      isBusy = false;
    }
  }

  function onsubmit(event) {
    event.preventDefault();
    running = isBusy ? running : trySubmit();
  }

  const dialog = h(
    'dialog',
    { 'aria-label': title },
    h('form', { onsubmit }, h('h2', title), content, problem, h('div.actions', cancel, accept)),
  );
  document.getElementById('app').append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(running);
    }),
  );
}

/** Asks before something is deleted or ended. The subject is a name or a command, shown as text. */
export function confirmDialog({ title, subject, consequence = 'This cannot be undone.', action, submit = () => {} }) {
  return formDialog({
    title,
    content: [h('p.subject', subject), h('p', consequence)],
    action,
    submit,
    dangerous: true,
  });
}
