import { writeFileSync } from 'node:fs';
import { REFERENCE_PAGE, referencePage } from './reference.js';

writeFileSync(REFERENCE_PAGE, referencePage());
