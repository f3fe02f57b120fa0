import { Session } from '../resp/session.js';
import { fill, h } from '../ui/dom.js';
import { errorNotice } from '../ui/feedback.js';
import { field, textInput } from '../ui/widgets.js';

async function open(user, password) {
  const session = new Session(user, password);
  (await session.connect()).close();
  return session;
}

function explain(error) {
  return error.code === 'WRONGPASS' ? new Error('The user or the password is wrong, or the user is disabled.') : error;
}

/**
 * Returns a session once the user has signed in. On the first visit, a server without a password needs no form. Later,
 * `ending` tells how the last session ended: it has an `error` if the server ended it.
 */
export async function logIn(root, ending) {
  let error = ending?.error;
  if (!ending) {
    try {
      return await open();
    } catch (refusal) {
      error = refusal;
    }
  }
  return new Promise((resolve) => showForm(root, error?.code === 'NOAUTH' ? null : error, resolve));
}

function showForm(root, firstError, onSession) {
  const user = textInput('', { name: 'user', autocomplete: 'username', placeholder: 'default' });
  const password = h('input', { name: 'password', type: 'password', autocomplete: 'current-password' });
  const problem = h('div', firstError && errorNotice(explain(firstError)));

  async function onsubmit(event) {
    event.preventDefault();
    try {
      onSession(await open(user.value || 'default', password.value));
    } catch (error) {
      fill(problem, errorNotice(explain(error)));
      password.select();
    }
  }

  document.title = 'Sign in · Mortise';
  fill(
    root,
    h(
      'main.login',
      h(
        'form.card',
        { onsubmit },
        h('img', { src: 'logo.svg', alt: '', width: 44, height: 44 }),
        h('h1', 'Sign in to Mortise'),
        h('p.muted', `Use one of the users of ${location.host}.`),
        field('User', user),
        field('Password', password),
        problem,
        h('button.primary', { type: 'submit' }, 'Sign in'),
      ),
    ),
  );
  user.focus();
}
