/** Counts the edits that turn `a` into `b`. A swap of neighbours counts as one. */
function editDistance(a: string, b: string): number {
  const table = Array.from({ length: a.length + 1 }, (_, i) => Array.from({ length: b.length + 1 }, (_, j) => i + j));
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      table[i][j] = Math.min(
        table[i - 1][j] + 1,
        table[i][j - 1] + 1,
        table[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1),
        swapped ? table[i - 2][j - 2] + 1 : Infinity,
      );
    }
  }
  return table[a.length][b.length];
}

/** The closest of `known`, or '' when none is close. */
export function closestName(typed: string, known: readonly string[]): string {
  const word = typed.slice(0, 64).toLowerCase();
  let best = '';
  let bestDistance = Math.max(2, word.length / 3) + 0.5;
  for (const name of known) {
    const distance = editDistance(word, name.slice(0, 64).toLowerCase());
    if (distance < bestDistance) {
      best = name;
      bestDistance = distance;
    }
  }
  return best;
}

export function didYouMean(typed: string, known: readonly string[]): string {
  const closest = closestName(typed, known);
  return closest && ` Did you mean ${closest}?`;
}
