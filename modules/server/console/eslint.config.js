import js from '@eslint/js';
import globals from 'globals';

const MARKUP_SINKS = ['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'srcdoc'];

export default [
  js.configs.recommended,
  {
    rules: {
      curly: 'error',
      eqeqeq: 'error',
      'no-eval': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-restricted-properties': [
        'error',
        ...MARKUP_SINKS.map((property) => ({ property, message: 'Use h() from ui/dom.js.' })),
      ],
    },
  },
  { files: ['src/main/**'], languageOptions: { globals: globals.browser } },
  { files: ['src/test/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
