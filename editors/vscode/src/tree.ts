// The methods of one file, each with its paths and its tests.

import * as vscode from "vscode";
import { GENERATE, type Method, type Paths, type Results, SHOW_PATHS, SHOW_TEST, type Target } from "./protocol";
import type { Server } from "./server";

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

export class Node extends vscode.TreeItem {
  parent: Node | undefined;
  target: Target | undefined;
  children: () => Node[] | Promise<Node[]> = () => [];

  constructor(label: string, icon: vscode.ThemeIcon, rest: Partial<Node> = {}) {
    super(label, None);
    Object.assign(this, { iconPath: icon, tooltip: label }, rest);
  }
}

function icon(name: string, colour?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, colour === undefined ? undefined : new vscode.ThemeColor(colour));
}

function idOf(target: Target): string {
  return [target.uri, target.class, target.method].join(" ");
}

function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function commandNode(title: string, command: string, target: Target): Node {
  return new Node(title, icon("play"), { command: { title, command, arguments: [target] } });
}

function pathNodes({ paths, cuts }: Paths): Node[] {
  const listed = paths.map(({ condition, effects, throws }) => {
    return new Node(condition, throws ? icon("zap", "list.warningForeground") : icon("git-branch"), {
      description: effects.filter((it) => !it.startsWith("example: ")).join("; "),
      tooltip: [condition, ...effects].join("\n"),
      collapsibleState: Collapsed,
      children: () => effects.map((it) => new Node(it, icon("blank"))),
    });
  });
  return [...listed, ...cuts.map((it) => new Node(`not complete: ${it}`, icon("info")))];
}

function testNodes({ target, tests }: Method): Node[] {
  if (!tests?.length) {
    return [commandNode("Generate tests", GENERATE, target)];
  }
  return tests.map((test) => {
    const command = { title: "Show test", command: SHOW_TEST, arguments: [{ ...target, test }] };
    return new Node(test, icon("beaker", "testing.iconPassed"), { command });
  });
}

export class Tree implements vscode.TreeDataProvider<Node> {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view = vscode.window.createTreeView("suitesmith.methods", { treeDataProvider: this, showCollapseAll: true });
  private classes: Node[] = [];
  private methods: Node[] = [];
  private shown = "";

  constructor(private readonly server: Server) {}

  show(results: Results | null): void {
    const methods = results?.methods ?? [];
    const shown = JSON.stringify(methods);
    if (shown !== this.shown) {
      this.shown = shown;
      // Half-typed code can have two methods of one signature, and ids have to differ.
      const unique = new Map(methods.map((it) => [idOf(it.target), it]));
      this.methods = [...unique].map(([id, method]) => this.methodNode(id, method));
      const owners = new Map(methods.map(({ target }) => [target.class, target.uri]));
      this.classes = [...owners].map(([name, uri]) => this.classNode({ uri, class: name }));
      this.changed.fire(undefined);
    }
  }

  async reveal(methods: Target[]): Promise<void> {
    const ids = methods.map(idOf);
    for (const node of this.methods.filter(({ id = "" }) => ids.includes(id)).reverse()) {
      await this.view.reveal(node, { expand: true });
    }
  }

  private classNode(target: Target & { class: string }): Node {
    const methods = this.methods.filter((it) => it.target?.class === target.class);
    const rest = { id: idOf(target), collapsibleState: Expanded, children: () => methods };
    const parent = new Node(target.class, icon("symbol-class"), rest);
    methods.forEach((it) => (it.parent = parent));
    return parent;
  }

  private methodNode(id: string, method: Method): Node {
    const { target, range, tests } = method;
    const start = new vscode.Position(range.start.line, range.start.character);
    const options = { selection: new vscode.Range(start, start), preserveFocus: true };
    return new Node(target.method, icon("symbol-method"), {
      id,
      target,
      contextValue: "method",
      description: tests ? plural(tests.length, "test") : undefined,
      command: { title: "Show method", command: "vscode.open", arguments: [vscode.Uri.parse(target.uri), options] },
      collapsibleState: Collapsed,
      children: async () => {
        const paths = method.paths ?? (await this.server.paths(target));
        return [
          new Node("Paths", icon("list-tree"), {
            id: `${id} paths`,
            collapsibleState: Expanded,
            children: () => (paths ? pathNodes(paths) : [commandNode("Compile and show paths", SHOW_PATHS, target)]),
          }),
          new Node("Tests", icon("checklist"), {
            id: `${id} tests`,
            collapsibleState: Expanded,
            children: () => testNodes(method),
          }),
        ];
      },
    });
  }

  getTreeItem(node: Node): Node {
    return node;
  }

  getParent(node: Node): Node | undefined {
    return node.parent;
  }

  async getChildren(parent?: Node): Promise<Node[]> {
    const children = parent ? await parent.children() : this.classes;
    return children.map((child) => Object.assign(child, { parent }));
  }
}
