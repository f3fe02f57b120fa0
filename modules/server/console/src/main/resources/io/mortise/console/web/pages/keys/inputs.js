import { textOf } from '../../text/bytes.js';
import { bytesEditor } from '../../ui/bytes-editor.js';
import { formDialog } from '../../ui/dialog.js';
import { field, textInput } from '../../ui/widgets.js';

// An input is a function from the present value, if there is one, to an `element` and a function that `read`s it.

/** Takes any bytes. */
export function bytesInput(label, rows = 3) {
  return (value) => bytesEditor(label, value ?? undefined, { rows });
}

/** Takes one line, such as a number, which the server checks. */
export function lineInput(label, initial = '', hint = null) {
  return (value) => {
    const input = textInput(textOf(value ?? initial), { required: true });
    return { element: field(label, input, hint), read: () => input.value.trim() };
  };
}

export function inputForm(inputs, values = []) {
  const controls = inputs.map((input, index) => input(values[index]));
  return { elements: controls.map(({ element }) => element), read: () => controls.map(({ read }) => read()) };
}

/** Asks for the inputs, and passes their values to `submit`. Returns whether that was done. */
export function inputDialog({ title, heading, inputs, values, action, submit }) {
  const form = inputForm(inputs, values);
  return formDialog({ title, content: [heading, form.elements], action, submit: () => submit(...form.read()) });
}
