/** Parsers for the values of flags. */
import { InvalidArgumentError } from 'commander';
import { MAX_SIDE, type Size } from '../core/image.js';
import { didYouMean } from '../core/suggest.js';
import type { Shard } from './shard.js';

export function wholeNumber(min: number, max = 2 ** 31 - 2): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

export function numberIn(min: number, max: number): (text: string) => number {
  return (text) => {
    if (text.trim() !== '' && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a number from ${min} to ${max}.`);
  };
}

export function oneOf<const Choice extends string>(...choices: Choice[]): (text: string) => Choice {
  return (text) => {
    const choice = choices.find((known) => known === text.toLowerCase());
    if (choice) return choice;
    throw new InvalidArgumentError(`It must be one of ${choices.join(', ')}.${didYouMean(text, choices)}`);
  };
}

export function size(text: string): Size {
  const match = /^(\d+)(?:[x×](\d+))?$/i.exec(text);
  const [width, height] = [Number(match?.[1]), Number(match?.[2] ?? match?.[1])];
  if (Math.min(width, height) >= 1 && Math.max(width, height) <= MAX_SIDE) return { width, height };
  throw new InvalidArgumentError(`It must be N or WxH, such as 1920x1080, with each side from 1 to ${MAX_SIDE}.`);
}

export function frameRange(text: string): { start: number; frames: number } {
  const [start, end] = /^(\d+):(\d+)$/.exec(text)?.slice(1).map(Number) ?? [0, 0];
  if (end > start) return { start, frames: end - start };
  throw new InvalidArgumentError('It must be START:END, such as 0:4, with END after START.');
}

/** The course calls the renderers cuda and cpuref. */
export function rendererName(text: string): 'auto' | 'gpu' | 'cpu' {
  return oneOf('auto', 'gpu', 'cpu')(text.replace(/^cuda$/i, 'gpu').replace(/^(cpu)?ref$/i, 'cpu'));
}

/** As many numbers as `form` names. */
export function numbers(form: string): (text: string) => number[] {
  return (text) => {
    const values = text.split(/[,:x×]/i).map((part) => (part.trim() === '' ? NaN : Number(part)));
    if (values.length === form.split(',').length && values.every(Number.isFinite)) return values;
    throw new InvalidArgumentError(`It must be the numbers ${form}.`);
  };
}

export function isovalues(text: string): number | number[] {
  return text.includes(':') ? numbers('A,B')(text) : numberIn(-3e38, 3e38)(text);
}

export function camera(text: string): string | number[] {
  return /\d/.test(text) ? numbers('AZIMUTH,ELEVATION')(text) : oneOf('xy', 'xz', 'yz')(text);
}

/** A whole number from 1 up, which may be written as 1e8. */
export function count(max: number): (text: string) => number {
  return (text) => {
    if (Number.isInteger(Number(text)) && Number(text) >= 1 && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${max.toExponential()}.`);
  };
}

export function fraction(text: string): number {
  const value = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (value > 0 && value < 1) return value;
  throw new InvalidArgumentError('It must be a percentage such as 0.1%, or a fraction such as 0.001.');
}

export function shard(text: string): Shard {
  const [index, count] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.slice(1).map(Number) ?? [0, 0];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('It must be I/N, such as 2/8, with I from 1 to N.');
}
