/** A comparison as a CI system shows it. */
import { dirname } from 'node:path';
import { makeFolder, writeWhole } from '../../formats/files.js';
import type { DiffOptions } from '../../options/gates.js';
import { asCode, asText, markdownTable, writeMarkdown } from '../markdown.js';
import { markup } from '../page/html.js';
import { failuresOf, verdictOf, type DiffReport } from './report.js';

function junitOf(report: DiffReport): string {
  const cases = [
    ...report.frames,
    ...report.problems.map((problem) => ({
      name: 'one run',
      file: undefined,
      status: 'different',
      problem,
      pictures: undefined,
    })),
  ];
  const errors = cases.filter(({ status }) => status === 'unreadable').length;
  const counts = markup`tests="${cases.length}" failures="${cases.filter(({ status }) => status !== 'same').length - errors}" errors="${errors}"`;
  const elements = cases.map(({ name, file = name, status, problem, pictures }) => {
    const tag = status === 'unreadable' ? 'error' : 'failure';
    // GitLab and Jenkins show the picture that this line names.
    const attachment = pictures && markup`<system-out>[[ATTACHMENT|${pictures[2]}]]</system-out>`;
    const failure =
      status !== 'same' && markup`<${tag} type="${status}" message="${problem}">${problem}</${tag}>${attachment}`;
    return markup`<testcase classname="pictures" name="${file}" time="0">${failure}</testcase>\n`;
  });
  const { source } =
    markup`<?xml version="1.0" encoding="UTF-8"?>\n<testsuites ${counts}>\n<testsuite name="render diff" ${counts} time="0">\n${elements}</testsuite>\n</testsuites>\n`;
  // XML has no way to hold most control characters.
  return source.replace(/[^\P{Cc}\n]|[\p{Cs}\ufffe\uffff]/gu, '\ufffd');
}

export async function writeForCi(report: DiffReport, { junit, summary }: DiffOptions): Promise<void> {
  if (junit !== undefined) {
    await makeFolder(dirname(junit));
    await writeWhole(junit, junitOf(report));
  }
  if (summary === undefined) return;
  const rows = failuresOf(report).map(({ name, file = name, problem = '' }) => [asCode(file), asText(problem)]);
  const notes = [...report.problems, ...report.warnings].map(asText);
  await writeMarkdown(summary, [
    `### ${report.passed ? '✅' : '❌'} ${verdictOf(report)}`,
    ...notes,
    markdownTable(['Picture', 'Problem'], rows),
  ]);
}
