// One token's explanation, which any screen can show.

import { asker } from "./api.js";
import { ruleAtCursor } from "./edit.js";
import { button, drawSentence, drawTable, failure, fill, shared, takeText } from "./page.js";

const askToken = asker();
const askExample = asker();
const LAYERS = ["UPOS", "XPOS", "Feats", "Lemma"];
let shownToken = null;

function drawAnalyses(analyses) {
  const layers = LAYERS.filter((layer) => analyses.some((each) => layer in each.layers));
  const gold = analyses.find((each) => each.name === "Gold")?.layers ?? {};
  const rows = analyses.map(({ name, layers: own, reading, ignored }) => [
    name,
    ...layers.map((layer) => drawValue(own[layer], gold[layer])),
    faint([reading, ignored && `(ignored: ${ignored})`].filter(Boolean).join(" ")),
  ]);
  return drawTable(["", ...layers, ""], rows);
}

function drawActions({ id: token, lines, isTree }) {
  const text = shared.goodText;
  const add = (line, leaves) => async () => {
    const answer = await askExample("example", { text, token, line, leaves });
    if (answer.error) byId("token").append(failure(answer));
    else takeText(answer.text, text);
  };
  const other = ruleAtCursor()?.line;
  const exampleOf = (line) => [
    button(`Example for line ${line}`, add(line, false)),
    button(`Counterexample for line ${line}`, add(line, true)),
  ];
  const goTo = (line) => () => {
    address.go({ screen: "edit" });
    shared.editor.goTo(line);
  };
  return element(
    "div",
    { className: "toolbar" },
    lines.map((line) => button(`Go to line ${line}`, goTo(line))),
    !isTree && [...new Set([...lines, other])].filter(Boolean).map(exampleOf),
  );
}

export async function showToken() {
  const { token } = address.read();
  const panel = byId("token");
  const isNew = token !== shownToken;
  shownToken = token;
  if (token === undefined || shared.goodText === null) {
    panel.hidden = true;
    return;
  }
  const answer = await askToken("explain", { text: shared.goodText, token: /^\d+$/.test(token) ? Number(token) : -1 });
  if (token !== shownToken) return;
  const opener = document.activeElement;
  const close = () => {
    address.go({ token: null });
    opener.focus();
  };
  fill(
    "token",
    element("div", { className: "toolbar" }, element("h2", {}, answer.error ? "No token" : `How ${answer.place} was decided`), button("Close", close)),
    answer.error ? failure(answer) : [
      drawSentence(answer),
      drawAnalyses(answer.analyses),
      element("pre", {}, answer.reasons.join("\n")),
      drawActions(answer),
    ],
  );
  panel.hidden = false;
  panel.onkeydown = ({ key }) => key === "Escape" && close();
  if (isNew) panel.focus();
}
