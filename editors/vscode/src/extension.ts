// Joins the server to the tree, the gutter and the report.

import { basename } from "node:path";
import * as vscode from "vscode";
import { Gutter } from "./gutter";
import { COVER_LINE, GENERATE, SHOW_PATHS, SHOW_REPORT, type Target } from "./protocol";
import { ReportPanel } from "./report";
import { Server } from "./server";
import { Node, Tree } from "./tree";

/** Typing has to pause for so long before the views follow. */
const PAUSE_MS = 200;

class Extension {
  readonly server = new Server((command, target) => this.run(command, target));
  private readonly tree = new Tree(this.server);
  private readonly report = new ReportPanel();
  private readonly gutter: Gutter;
  /** The class that the tree shows. It stays while the user looks at a test or the report. */
  private source: vscode.Uri | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.gutter = new Gutter(context);
    const commands: Record<string, (from?: unknown) => unknown> = {
      generateForClass: () => this.run(GENERATE, this.wholeClass()),
      generate: (from) => this.run(GENERATE, from instanceof Node ? from.target : atCursor()),
      showPaths: () => this.run(SHOW_PATHS, atCursor()),
      coverLine: () => this.run(COVER_LINE, atCursor()),
      showReport: () => this.run(SHOW_REPORT, this.wholeClass()),
      showInstalling: () => this.showInstalling(),
      restart: () => this.start(),
    };
    context.subscriptions.push(
      this.tree.view,
      ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`suitesmith.editor.${name}`, run)),
      vscode.window.onDidChangeActiveTextEditor(() => this.refresh()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refresh()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (isJava(document)) {
          clearTimeout(this.timer);
          this.timer = setTimeout(() => void this.refresh(), PAUSE_MS);
        }
      }),
      vscode.workspace.onDidChangeConfiguration(async (change) => {
        await (change.affectsConfiguration("suitesmith.path") ? this.start() : this.refresh());
      }),
    );
  }

  async start(): Promise<void> {
    const problem = await this.server.start();
    await vscode.commands.executeCommand("setContext", "suitesmith.isMissing", problem !== undefined);
    await this.refresh();
    if (problem) {
      void this.offerHelp(problem);
    }
  }

  private async offerHelp(problem: string): Promise<void> {
    const choice = await vscode.window.showErrorMessage(
      `The program suitesmith ${problem}. Install it from its archive or with cargo, or say where it is.`,
      "How to Install",
      "Set Its Path",
    );
    if (choice === "How to Install") {
      await this.showInstalling();
    } else if (choice) {
      await vscode.commands.executeCommand("workbench.action.openSettings", "suitesmith.path");
    }
  }

  private async showInstalling(): Promise<void> {
    // vsce packs the file under this name.
    await vscode.commands.executeCommand("markdown.showPreview", vscode.Uri.joinPath(this.context.extensionUri, "readme.md"));
  }

  private wholeClass(): Target | undefined {
    return this.source ? { uri: this.source.toString() } : undefined;
  }

  private async run(command: string, target: Target | undefined): Promise<unknown> {
    if (!this.server.isRunning) {
      await this.start();
    }
    if (!this.server.isRunning) {
      return undefined;
    }
    if (!target) {
      void vscode.window.showInformationMessage("Open a Java class first.");
      return undefined;
    }
    const result = await this.server.execute(command, target);
    await Promise.all([this.refresh(), this.report.reload()]);
    if (result && command === SHOW_REPORT) {
      const page = vscode.Uri.parse((result as { uri: string }).uri);
      await this.report.show(page, target.class ?? basename(vscode.Uri.parse(target.uri).path, ".java"));
    } else if (result && command === SHOW_PATHS) {
      await this.tree.reveal((result as { target: Target }[]).map((it) => it.target));
    }
    return result;
  }

  private async refresh(): Promise<void> {
    for (const editor of vscode.window.visibleTextEditors.filter(({ document }) => isJava(document))) {
      const results = await this.server.results(editor.document.uri.toString());
      this.gutter.show(editor, results);
      if (results && editor === vscode.window.activeTextEditor) {
        this.source = editor.document.uri;
      }
    }
    const source = this.source;
    const results = source ? await this.server.results(source.toString()) : null;
    if (source === this.source) {
      this.tree.show(results);
    }
  }
}

function isJava(document: vscode.TextDocument): boolean {
  return document.languageId === "java" && document.uri.scheme === "file";
}

function atCursor(): Target | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && { uri: editor.document.uri.toString(), line: editor.selection.active.line };
}

let extension: Extension | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  extension = new Extension(context);
  await extension.start();
}

export async function deactivate(): Promise<void> {
  await extension?.server.stop();
}
