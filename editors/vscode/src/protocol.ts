// What `suitesmith lsp` takes and answers beyond the protocol. docs/editors.md describes it.

import type { Range } from "vscode-languageclient/node";

export const GENERATE = "suitesmith.generate";
export const SHOW_PATHS = "suitesmith.showPaths";
export const COVER_LINE = "suitesmith.coverLine";
export const SHOW_REPORT = "suitesmith.showReport";
export const SHOW_TEST = "suitesmith.showTest";

export interface Target {
  uri: string;
  class?: string;
  method?: string;
  line?: number;
  test?: string;
}

export interface Results {
  methods: Method[];
  lines: { line: number; coverage: Coverage }[];
}

export type Coverage = "covered" | "partly" | "missed";

export interface Method {
  target: Target & { class: string; method: string };
  range: Range;
  tests: string[] | null;
  paths: Paths | null;
}

export interface Paths {
  paths: { condition: string; effects: string[]; throws: boolean }[];
  cuts: string[];
}
