export function sleep(millis) {
  return new Promise((resolve) => setTimeout(resolve, millis));
}

/**
 * Runs the action now and then at the interval, until the signal is aborted. Runs never overlap, and none starts while
 * the tab is hidden. A refusal by the access rules ends the polling, which would otherwise flood ACL LOG.
 */
export async function poll(signal, millis, action, onError) {
  while (!signal.aborted) {
    try {
      if (!document.hidden) {
        await action();
      }
    } catch (error) {
      onError(error);
      if (error.code === 'NOPERM') {
        return;
      }
    }
    await sleep(millis);
  }
}
