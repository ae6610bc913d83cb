// `npm run schema`: writes the JSON Schema of scene files.
import { writeFileSync } from 'node:fs';
import { sceneSchema } from '../../src/resolve/schema.js';

writeFileSync('docs/scene.schema.json', JSON.stringify(sceneSchema(), null, 2));
