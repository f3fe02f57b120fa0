import { logIn } from './shell/login.js';
import { runShell } from './shell/shell.js';
import { applyStoredTheme } from './ui/theme.js';

applyStoredTheme();
const root = document.getElementById('app');

let ending = null;
for (;;) {
  const session = await logIn(root, ending);
  ending = await runShell(root, session);
  session.close();
}
