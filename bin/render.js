#!/usr/bin/env node
import { startEarly } from '../dist/command/early.js';

startEarly(process.argv.slice(2));
const { main } = await import('../dist/command/main.js');
await main(process.argv);
