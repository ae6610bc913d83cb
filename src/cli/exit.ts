export const EXIT = { done: 0, different: 1, badInput: 2, systemFailed: 3 } as const;

export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];
