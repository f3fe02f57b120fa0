import { notice } from '../../ui/feedback.js';
import { ARRAY, HASH, LIST, SET, SORTED_SET, STREAM, VECTOR_SET } from './collection-types.js';
import { JSON_DOCUMENT } from './json-editor.js';
import { SKETCHES } from './sketch-types.js';
import { STRING } from './string-editor.js';

/**
 * Each type has the `name` that TYPE returns, a `label` and an `editor`. It may have the command that gives its `length`.
 * Its `create`, or else its `add`, has the `inputs` for a new key and makes the `request` from their values.
 */
export const TYPES = [STRING, HASH, LIST, SET, SORTED_SET, STREAM, JSON_DOCUMENT, ARRAY, VECTOR_SET, ...SKETCHES];

export function typeNamed(name) {
  return (
    TYPES.find((type) => type.name === name) ?? {
      name,
      label: name,
      editor: async () =>
        notice(
          "A plug-in defines this type. Read and change the value with the plug-in's commands, on the Commands page.",
        ),
    }
  );
}
