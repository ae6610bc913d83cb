import { z } from 'zod';
import { OpticalSceneSchema } from '../../../src/compute/photons/schema.js';

export const schemaText = () => JSON.stringify(z.toJSONSchema(OpticalSceneSchema, { io: 'input', reused: 'ref' }));
