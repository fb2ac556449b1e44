// Marks the lines that the generated tests cover. Each state has a shape of its own, besides its colour.

import * as vscode from "vscode";
import type { Coverage, Results } from "./protocol";

const STATES: Coverage[] = ["covered", "partly", "missed"];

export class Gutter {
  private readonly marks;

  constructor(context: vscode.ExtensionContext) {
    this.marks = STATES.map((state) => {
      const gutterIconPath = context.asAbsolutePath(`icons/${state}.svg`);
      const mark = vscode.window.createTextEditorDecorationType({ gutterIconPath, gutterIconSize: "contain" });
      context.subscriptions.push(mark);
      return { state, mark };
    });
  }

  show(editor: vscode.TextEditor, results: Results | null): void {
    const isOn = vscode.workspace.getConfiguration("suitesmith").get<boolean>("coverageInGutter");
    const lines = isOn && results ? results.lines : [];
    for (const { state, mark } of this.marks) {
      const marked = lines.filter(({ coverage }) => coverage === state);
      editor.setDecorations(mark, marked.map(({ line }) => new vscode.Range(line, 0, line, 0)));
    }
  }
}
