// A real VS Code on loopback, with the packed extension, open in Chromium on a copy of the fixture.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { type Browser, chromium, type FrameLocator, type Locator, type Page } from "playwright-core";

const ROOT = resolve("../..");
const CODE_SERVER = join(ROOT, "target/tools/code-server");
const NODE = join(CODE_SERVER, "bin/node");
const ENTRY = join(CODE_SERVER, "share/code-server/out/node/entry.js");
const PATIENCE_MS = 60_000;
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Light Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "chat.disableAIFeatures": true,
  "extensions.ignoreRecommendations": true,
  "extensions.autoCheckUpdates": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
};

export class Workbench {
  readonly folder = mkdtempSync(join(tmpdir(), "vscode-"));
  readonly project = join(this.folder, "shop");
  page!: Page;
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;

  async start(vsix: string): Promise<void> {
    cpSync(join(ROOT, "testdata/projects/editor"), this.project, { recursive: true });
    this.setProgram(join(this.folder, "missing"));
    const places = ["config", "user-data-dir", "extensions-dir"].map((it) => `--${it}=${join(this.folder, it)}`);
    const env = { ...process.env, XDG_CACHE_HOME: this.folder, XDG_DATA_HOME: this.folder, EXTENSIONS_GALLERY: "{}" };
    execFileSync(NODE, [ENTRY, ...places, "--install-extension", vsix], { env });
    // Other users of this machine can reach loopback too.
    const password = randomUUID();
    const flags = ["--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const server = spawn(NODE, [ENTRY, ...places, ...flags], {
      env: { ...env, PASSWORD: password },
      stdio: ["ignore", "pipe", "inherit"],
      detached: true,
    });
    this.server = server;
    const address = await addressIn(server.stdout);
    const name = process.env.SUITESMITH_CHROMIUM ?? "chromium";
    this.browser = await chromium.launch({
      executablePath: execFileSync("which", [name], { encoding: "utf8" }).trim(),
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.page = await this.browser.newPage({ viewport: { width: 1500, height: 820 } });
    this.page.setDefaultTimeout(PATIENCE_MS);
    await this.page.request.post(`${address}login`, { form: { password } });
    await this.page.goto(`${address}?folder=${encodeURIComponent(this.project)}`);
    await this.sees(".explorer-folders-view", "pom.xml");
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid !== undefined && this.server.exitCode === null) {
      process.kill(-this.server.pid);
      await once(this.server, "exit");
    }
    rmSync(this.folder, { recursive: true, maxRetries: 10 });
  }

  setProgram(path: string): void {
    for (const [scope, settings] of Object.entries({ User: SETTINGS, Machine: { "suitesmith.path": path } })) {
      const folder = join(this.folder, "user-data-dir", scope);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, "settings.json"), JSON.stringify(settings));
    }
  }

  async sees(selector: string, text?: string | RegExp): Promise<Locator> {
    const found = this.page.locator(selector, { hasText: text }).filter({ visible: true }).first();
    await found.waitFor();
    return found;
  }

  webview(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  async click(selector: string, text?: string | RegExp): Promise<void> {
    await (await this.sees(selector, text)).click();
  }

  /** Takes the name of a file, or `>` and that of a command. */
  async go(typed: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await (await this.sees(".quick-input-box input")).fill(typed);
    await this.click(".quick-input-list .monaco-list-row", typed.startsWith(":") ? /line \d/ : typed.replace(">", ""));
  }

  async shoot(name: string): Promise<void> {
    // Notifications slide in.
    await this.page.waitForTimeout(1000);
    await this.page.screenshot({ path: join(ROOT, "target/vscode", `${name}.png`) });
  }
}

async function addressIn(log: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface(log)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) {
      return address;
    }
  }
  throw new Error("code-server ended");
}
