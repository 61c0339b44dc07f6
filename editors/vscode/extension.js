const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const [command, ...args] = workspace.getConfiguration("metatag").get("command");
  client = new LanguageClient("metatag", { command, args }, { documentSelector: [{ language: "metatag" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
