import js from '@eslint/js';
import tseslint from 'typescript-eslint';

/** A folder imports only from the rows above its own. */
const ROWS = [
  ['core'],
  ['gpu'],
  ['options'],
  ['data'],
  ['formats'],
  ['compute'],
  ['scene'],
  ['render'],
  ['styles'],
  ['resolve'],
  ['output'],
  ['viewer'],
  ['bench'],
  ['cli'],
];

/** These hold no code that runs on a device. */
const WITHOUT_GPU = ['data', 'formats'];

const NODE_GLOBALS = { console: 'readonly', performance: 'readonly', process: 'readonly', URL: 'readonly' };

const WEBGPU = { group: ['webgpu'], message: 'Only src/gpu/ talks to Dawn.' };

function restrict(files, folders, ...more) {
  const group = folders.map((folder) => `**/${folder}/**`);
  const patterns = [
    ...(group.length > 0 ? [{ group, message: 'Imports flow one way: see docs/architecture.md.' }] : []),
    ...more,
  ];
  return { files, rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

const layers = ROWS.flatMap((row, level) =>
  row.flatMap((folder) => {
    const below = ROWS.slice(level).flatMap((others) => others.filter((other) => other !== folder));
    const all = [`src/${folder}/**/*.ts`];
    if (folder === 'gpu') return [restrict(all, below)];
    if (WITHOUT_GPU.includes(folder)) return [restrict(all, [...below, 'gpu'], WEBGPU)];
    // A reference may name the GPU's types, to take its state for a check, but runs none of its code.
    const types = {
      group: ['**/gpu/**', '!**/gpu/backend.js'],
      allowTypeImports: true,
      message: 'A reference never uses the GPU.',
    };
    return [restrict(all, below, WEBGPU), restrict([`src/${folder}/**/reference*.ts`], below, WEBGPU, types)];
  }),
);

/** Coordinates with names of one letter, such as [x, y], are one thing. */
const PACKED_NAMES = {
  selector:
    'VariableDeclarator[init.type="ArrayExpression"][init.elements.length>1]:not(:has(ArrayExpression.init > SpreadElement)) > ArrayPattern > Identifier[name=/../]',
  message: 'Declare one name a line.',
};

/** An assignment may be a statement, an arrow's body or part of a loop's head. `??=` and `||=` may fill a cache anywhere. */
const HIDDEN_ASSIGNMENT = {
  selector: `AssignmentExpression[operator!="??="][operator!="||="]:not(${[
    'ExpressionStatement > *',
    'ArrowFunctionExpression > *',
    'AssignmentExpression[operator="="] > [operator="="]',
    'ForStatement > .test *',
    'ForStatement > *',
    'ForStatement > SequenceExpression > *',
  ].join(', ')})`,
  message: 'Make this assignment a statement of its own.',
};

export default tseslint.config(
  { ignores: ['dist/', 'fixtures/cases/', '.*/'] },
  js.configs.recommended,
  // The stored programs of earlier releases are never changed.
  { ignores: ['fixtures/**'], rules: { 'no-restricted-syntax': ['error', PACKED_NAMES] } },
  {
    files: ['src/**', 'wasm/**'],
    rules: {
      'no-restricted-syntax': ['error', PACKED_NAMES, HIDDEN_ASSIGNMENT],
      'no-sequences': ['error', { allowInParentheses: false }],
    },
  },
  { files: ['**/*.js'], languageOptions: { globals: NODE_GLOBALS } },
  {
    files: ['tests/**/*.ts', 'bench/**/*.ts', 'examples/**/*.ts', 'fixtures/**/*.ts', 'wasm/**/*.ts'],
    extends: [tseslint.configs.recommended],
  },
  {
    files: ['src/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true, allowNullish: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unnecessary-condition': ['error', { allowConstantLoopConditions: true }],
    },
  },
  // AssemblyScript has whole numbers of 64 bits.
  { files: ['wasm/**/*.ts'], rules: { 'no-loss-of-precision': 'off' } },
  layers,
);
