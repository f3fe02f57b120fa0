/**
 * Creates an element. The tag may name classes, as in `div.card.wide`. A property that starts with `on` is a listener,
 * and any other is an attribute. Strings among the children always become text, never markup.
 */
export function h(tag, ...rest) {
  const [name, ...classes] = tag.split('.');
  const element = document.createElement(name);
  const properties = rest[0]?.constructor === Object ? rest.shift() : {};
  if (classes.length > 0) {
    element.classList.add(...classes);
  }
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith('on')) {
      element.addEventListener(key.slice(2), value);
    } else if (isPresent(value)) {
      element.setAttribute(key, value === true ? '' : value);
    }
  }
  element.append(...nodesOf(rest));
  return element;
}

/** Replaces an element's children. If the keyboard's focus was among them, it moves to the element. */
export function fill(element, ...children) {
  const hadFocus = element.contains(document.activeElement);
  element.replaceChildren(...nodesOf(children));
  if (hadFocus && !element.contains(document.activeElement)) {
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
  }
  return element;
}

function nodesOf(children) {
  return children.flat(Infinity).filter(isPresent);
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}
