import { z } from 'zod';
import { OpticalSceneSchema } from '../../src/photons/schema.js';

export const schemaText = () => JSON.stringify(z.toJSONSchema(OpticalSceneSchema, { io: 'input', reused: 'ref' }));
