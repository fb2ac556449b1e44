// Uses the extension as a person would. Takes the paths of the .vsix and of the program.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Workbench } from "./workbench";

const LENS = ".codelens-decoration a";
const ROW = ".pane-body .monaco-list-row";
const NOTIFICATION = ".notification-list-item";
const BUTTON = ".monaco-button";
const SUITE = "src/test/java/shop/BasketGeneratedTest.java";

async function staysOffUntilTrusted(code: Workbench): Promise<void> {
  await code.go("Basket.java");
  await code.sees(".statusbar-item", "Restricted Mode");
  await code.go(">Extensions: Show Installed Extensions");
  await code.click(".extension-list-item", "suitesmith");
  await code.sees(".extension-editor .action-label", "Enable (Workspace)");
  assert.equal(await code.page.locator(NOTIFICATION, { hasText: "suitesmith" }).count(), 0);
  await code.shoot("1-untrusted");
  await code.go(">Workspaces: Manage Workspace Trust");
  await code.click(`.workspace-trust-editor ${BUTTON}`, /^Trust/);
  await code.page.keyboard.press("Escape");
}

async function saysHowToInstall(code: Workbench, program: string): Promise<void> {
  await code.go("Basket.java");
  await code.sees(NOTIFICATION, "The program suitesmith is not installed");
  await code.shoot("2-missing");
  await code.click(`${NOTIFICATION} ${BUTTON}`, "How to Install");
  await code.webview().getByText("cargo install").waitFor();
  await code.go(">View: Close All Editors");
  code.setProgram(program);
}

async function generates(code: Workbench): Promise<void> {
  await code.go("Basket.java");
  await code.sees(LENS, "Generate tests");
  assert(!existsSync(join(code.project, "target")), "opening a file ran the build");
  await code.click(LENS, "Generate tests");
  await code.sees(NOTIFICATION, "running Maven");
  await code.shoot("3-progress");
  await code.sees(".view-line", /class\sBasketGeneratedTest/);
  await code.sees(LENS, "Report: 9/10 branches");
  await code.sees(".squiggly-warning");
  await code.sees(".glyph-margin-widgets .cgmr");
  await code.shoot("4-suite");
}

async function showsPathsAndTests(code: Workbench): Promise<void> {
  await code.go(">Notifications: Clear All Notifications");
  await code.go("Basket.java");
  await code.page.locator(".codelens-decoration", { hasText: /Update \d tests/ }).first().getByText("Show paths").click();
  await code.sees(ROW, "when price <= 0");
  await code.click(ROW, /^addThrows/);
  await (await code.sees(ROW, "shipping(boolean)")).locator(".monaco-tl-twistie").click();
  await code.sees(ROW, "when express");
  await code.go(":16:18");
  await code.go(">Show or Focus Hover");
  await code.sees(".monaco-hover", /Likely bug.*Basket\(\)\.averagePrice\(\).*reach(es)? this line/s);
  await code.shoot("5-results");
  await code.go(":19:18");
  await code.go(">Show or Focus Hover");
  await code.sees(".monaco-hover", /3 paths.*returns 900/s);
  await code.shoot("6-paths");
}

async function showsTheReport(code: Workbench): Promise<void> {
  await code.go(">suitesmith: Show Report");
  await code.webview().getByText("branches covered").first().waitFor();
  await code.shoot("7-report");
  await code.webview().getByRole("link", { name: "Source" }).click();
  await code.shoot("7-source");
  await code.go(">View: Close All Editors");
}

async function keepsUnsavedEdits(code: Workbench): Promise<void> {
  const before = readFileSync(join(code.project, SUITE), "utf8");
  await code.go("BasketGeneratedTest.java");
  await code.sees(".view-line", /class\sBasketGeneratedTest/);
  await code.page.keyboard.type("// Mine. ");
  await code.go(">suitesmith: Generate Tests for Class");
  await code.sees(`${NOTIFICATION}.expanded`, "has unsaved edits");
  await code.shoot("8-unsaved");
  assert.equal(readFileSync(join(code.project, SUITE), "utf8"), before);
  await code.go(">File: Revert File");
}

async function updatesAfterAnEdit(code: Workbench): Promise<void> {
  await code.go("Basket.java");
  await code.go(":21:23");
  await code.page.keyboard.type("0");
  await code.go(">File: Save");
  await code.go(":1");
  await code.click(LENS, "the code has changed");
  await code.sees(`${NOTIFICATION}.expanded`, /behaviour changed: shipping.*9000/);
  await code.shoot("9-update");
  await code.go(">View: Close All Editors");
}

async function cancels(code: Workbench): Promise<void> {
  await code.go(">Notifications: Clear All Notifications");
  await code.go("Safe.java");
  await code.click(LENS, "Generate tests");
  const progress = await code.sees(NOTIFICATION, /Tests for Safe: \d+\/\d+ branches/);
  await code.click(`${NOTIFICATION} ${BUTTON}`, "Cancel");
  await progress.waitFor({ state: "detached" });
  await code.go(":9");
  await code.go(">suitesmith: Cover This Line");
  await code.sees(NOTIFICATION, "Safe.java:9: covered by");
  await code.shoot("10-line");
}

const STEPS = [
  staysOffUntilTrusted,
  saysHowToInstall,
  generates,
  showsPathsAndTests,
  showsTheReport,
  keepsUnsavedEdits,
  updatesAfterAnEdit,
  cancels,
];

async function main([vsix, program]: string[]): Promise<void> {
  assert(vsix && program, "usage: drive VSIX PROGRAM");
  const code = new Workbench();
  try {
    await code.start(vsix);
    for (const step of STEPS) {
      await step(code, program).catch(async (error: unknown) => {
        await code.shoot("failure");
        throw error;
      });
      console.log(`ok: ${step.name}`);
    }
  } finally {
    await code.stop();
  }
}

void main(process.argv.slice(2));
