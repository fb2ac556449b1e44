// Starts `suitesmith lsp`, and asks it things.

import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { homedir } from "node:os";
import { promisify } from "node:util";
import * as vscode from "vscode";
import {
  ExecuteCommandRequest,
  LanguageClient,
  type LanguageClientOptions,
  MessageType,
  RevealOutputChannelOn,
  type ShowDocumentParams,
  ShowMessageNotification,
  WorkDoneProgress,
} from "vscode-languageclient/node";
import type { Paths, Results, Target } from "./protocol";

const SHORT_MESSAGE = 55;
const MAX_LINES = 4;

/** Does what a lens or an action asks for. */
type Runner = (command: string, target: Target) => Promise<unknown>;

export class Server {
  private readonly log = vscode.window.createOutputChannel("suitesmith", { log: true });
  private client: LanguageClient | undefined;

  constructor(private readonly runner: Runner) {}

  get isRunning(): boolean {
    return this.client?.isRunning() ?? false;
  }

  /** Returns why the program cannot be run, if it cannot. */
  async start(): Promise<string | undefined> {
    await this.stop();
    const setting = vscode.workspace.getConfiguration("suitesmith").get("path", "");
    const command = setting.trim().replace(/^~(?=[/\\])/, homedir) || "suitesmith";
    // Windows would look for the program in the workspace first.
    const options = { cwd: homedir() };
    try {
      await promisify(execFile)(command, ["lsp", "--help"], options);
    } catch (error) {
      this.log.error(String(error));
      const isAbsent = (error as NodeJS.ErrnoException).code === "ENOENT";
      return isAbsent ? "is not installed" : "does not start, or is too old";
    }
    this.client = new LanguageClient("suitesmith", { command, args: ["lsp"], options }, this.options());
    await this.client.start();
    this.client.onNotification(ShowMessageNotification.type, ({ type, message }) => void this.tell(type, message));
    return undefined;
  }

  async stop(): Promise<void> {
    const client = this.isRunning ? this.client : undefined;
    this.client = undefined;
    await client?.dispose();
  }

  private options(): LanguageClientOptions {
    return {
      documentSelector: [{ scheme: "file", language: "java" }],
      initializationOptions: { hasOwnViews: true },
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: {
        executeCommand: (command, [target]) => this.runner(command, target as Target),
        window: { showDocument: (params) => this.showBeside(params) },
      },
    };
  }

  /** The source stays in view, since the results are shown in it. */
  private async showBeside({ uri, selection }: ShowDocumentParams): Promise<{ success: boolean }> {
    const file = vscode.Uri.parse(uri);
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const open = tabs.find(
      ({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === file.toString(),
    );
    await vscode.window.showTextDocument(file, {
      viewColumn: open?.group.viewColumn ?? vscode.ViewColumn.Beside,
      preserveFocus: true,
      selection: this.client?.protocol2CodeConverter.asRange(selection),
    });
    return { success: true };
  }

  /** `null` for a file that is not under test. */
  async results(uri: string): Promise<Results | null> {
    const client = this.isRunning ? this.client : undefined;
    return (await client?.sendRequest<Results | null>("suitesmith/results", { uri })) ?? null;
  }

  /** `undefined` if that would take a build. */
  async paths(target: Target): Promise<Paths | undefined> {
    const found = await this.client?.sendRequest<Paths[]>("suitesmith/paths", target).catch(() => []);
    return found?.[0];
  }

  /** Shows its progress and its failure. `undefined` if it failed or was cancelled. */
  async execute(command: string, target: Target): Promise<unknown> {
    const [client, workDoneToken] = [this.client, randomUUID()];
    const location = vscode.ProgressLocation.Notification;
    return vscode.window.withProgress({ location, cancellable: true }, async (progress, cancel) => {
      let title = "";
      const listener = client?.onProgress(WorkDoneProgress.type, workDoneToken, (event) => {
        title = event.kind === "begin" ? event.title : title;
        progress.report({ message: event.message ? `${title}: ${event.message}` : title });
      });
      try {
        const params = { command, arguments: [target], workDoneToken };
        return (await client?.sendRequest(ExecuteCommandRequest.type, params, cancel)) as unknown;
      } catch (error) {
        if (!cancel.isCancellationRequested) {
          this.log.error((error as Error).message);
          void this.tell(MessageType.Error, (error as Error).message);
        }
        return undefined;
      } finally {
        listener?.dispose();
      }
    });
  }

  /** VS Code cuts a notification off after one line, unless it has a button. */
  private async tell(type: MessageType, message: string): Promise<void> {
    const { showErrorMessage, showWarningMessage, showInformationMessage } = vscode.window;
    const grave = type === MessageType.Error ? showErrorMessage : showWarningMessage;
    const show = type === MessageType.Info ? showInformationMessage : grave;
    const buttons = message.length > SHORT_MESSAGE ? ["Show Log"] : [];
    if (await show(message.split("\n", MAX_LINES).join(" \u00b7 "), ...buttons)) {
      this.log.show(true);
    }
  }
}
