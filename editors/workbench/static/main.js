// Puts the page together. The address holds the screen and all that it shows, so Back and reloading work.

import { refreshAnswer, showAnswer } from "./answer.js";
import { ask, server } from "./api.js";
import { edited, markStale, showRule } from "./edit.js";
import { Editor } from "./editor.js";
import { showFind } from "./find.js";
import { alert, button, shared } from "./page.js";
import { download, firstText, keep, save, watch } from "./saving.js";
import { showToken } from "./token.js";

/** Milliseconds between two looks at the file. */
const WATCH = 1500;
const SCREENS = ["edit", "find", "answer"];

function screen() {
  return SCREENS.find((name) => name === address.read().screen) ?? "edit";
}

function show() {
  document.body.dataset.screen = screen();
  for (const name of SCREENS) byId(name).hidden = name !== screen();
  for (const each of document.querySelectorAll("nav button")) each.ariaPressed = each.dataset.screen === screen();
  ({ edit: showRule, find: showFind, answer: showAnswer })[screen()]();
  showToken();
}

function changed() {
  keep();
  edited();
}

let cursorTimer = null;

/** Browsers limit how often a page may rewrite its address. */
function moved() {
  clearTimeout(cursorTimer);
  cursorTimer = setTimeout(() => {
    address.note({ line: shared.editor.line });
    showRule();
    showToken();
  }, 80);
}

server.onLost = (reason) => {
  alert("lost", reason && `${reason} Your unsaved text is kept in this browser.`, button("Download the text", download));
  if (reason) markStale("Stale: the workbench does not answer");
  else edited();
};

const about = (shared.about = await ask("start"));
if (about.error) {
  alert("start", about.error);
} else {
  byId("name").textContent = about.name;
  byId("about").textContent = `${counted(about.tokens, "token")} of ${about.inputs.join(", ")}`;
  byId("notes").hidden = !about.notes.length;
  byId("notes").lastChild.append(...about.notes.map((note) => element("li", {}, note)));
  shared.editor = new Editor(firstText(), about.syntax, changed, moved);
  shared.editor.goTo(Number(address.read().line) || 1, 1, false);

  byId("save").onclick = () => save();
  for (const each of document.querySelectorAll("nav button")) each.onclick = () => address.go({ screen: each.dataset.screen, token: null });
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    save();
  });
  addEventListener("saved", edited);
  // A file that the rules name may have been edited meanwhile.
  addEventListener("focus", edited);
  addEventListener("figures", () => {
    ({ find: showFind, answer: refreshAnswer })[screen()]?.();
    showToken();
  });
  address.onChange(show);
  show();
  changed();
  watch();
  setInterval(watch, WATCH);
}
