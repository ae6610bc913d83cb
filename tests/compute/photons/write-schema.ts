// `npm run schema`: publishes the scene file's JSON Schema.
import { writeFileSync } from 'node:fs';
import { schemaText } from './schema.js';

writeFileSync('docs/optical-scene.schema.json', schemaText());
