// Starts `nslc lsp`, and starts it again when asked or when its path changes.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

/** Restarts wait for each other, so that there is never more than one server. */
let lastRestart = Promise.resolve();

export function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("nsl.restartServer", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("nsl.serverPath") && restart()),
  );
  return restart();
}

export async function deactivate(): Promise<void> {
  await lastRestart;
  await stop();
}

function restart(): Promise<void> {
  lastRestart = lastRestart.then(stop).then(start);
  return lastRestart;
}

async function start(): Promise<void> {
  const command = workspace.getConfiguration("nsl").get<string>("serverPath") || "nslc";
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "nsl" }));
  client = new LanguageClient("nsl", "NSL", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch (cause) {
    void window.showErrorMessage(`Cannot start "${command} lsp": ${cause}. Install nslc, or set nsl.serverPath.`);
  }
}

async function stop(): Promise<void> {
  // A server that never started, or that has died, refuses to stop.
  await client?.dispose().catch(() => {});
  client = undefined;
}
