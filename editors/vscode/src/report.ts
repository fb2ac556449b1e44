// Shows the report's page. It has no script, and the panel would run none.

import * as vscode from "vscode";

export class ReportPanel {
  private panel: vscode.WebviewPanel | undefined;
  private page: vscode.Uri | undefined;

  async show(page: vscode.Uri, name: string): Promise<void> {
    if (!this.panel) {
      const options = { enableFindWidget: true, localResourceRoots: [] };
      this.panel = vscode.window.createWebviewPanel("suitesmith.report", "", vscode.ViewColumn.Beside, options);
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    this.page = page;
    this.panel.title = `Report: ${name}`;
    this.panel.reveal();
    await this.reload();
  }

  /** A run writes its class's page anew. */
  async reload(): Promise<void> {
    const bytes = this.panel && this.page && (await vscode.workspace.fs.readFile(this.page));
    if (bytes && this.panel) {
      this.panel.webview.html = new TextDecoder().decode(bytes);
    }
  }
}
