// Starts `tablet lsp` once a ruleset is opened.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
exports.activate = async function (context) {
  const command = vscode.workspace.getConfiguration("tablet").get("path", "tablet");
  const documentSelector = [{ language: "tablet" }];
  const client = new LanguageClient("tablet", "tablet", { command, args: ["lsp"] }, { documentSelector });
  context.subscriptions.push(client);
  await client.start();
};
