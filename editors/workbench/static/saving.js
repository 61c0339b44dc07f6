// Saving, and keeping what is not saved. The browser holds each tab's unsaved text until it is saved.

import { ask } from "./api.js";
import { alert, button, shared } from "./page.js";

/** The state of the file that this tab's text began from. Only that state is ever replaced. */
let base = null;
let isSaving = false;
let isKept = true;
/** A tab that is duplicated copies its session, so each loading of the page takes a new name. */
const draftName = crypto.randomUUID();

const prefix = () => `metatag ${shared.about.fileId} `;

function drafts() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix()));
  return keys.map((key) => ({ key, ...JSON.parse(localStorage[key]) })).sort((a, b) => b.time - a.time);
}

function forget(text) {
  for (const draft of drafts()) if (draft.text === text) localStorage.removeItem(draft.key);
}

function isChanged() {
  return shared.editor.text !== base.text;
}

/** The text to open: this tab's unsaved one, else the latest that any tab left, else the file's. */
export function firstText() {
  base = shared.about.saved;
  forget(base.text);
  const earlier = sessionStorage[prefix()];
  const draft = earlier ? drafts().find((each) => each.key === earlier) : drafts()[0];
  sessionStorage[prefix()] = prefix() + draftName;
  if (!draft) return base.text;
  // The text of the file is not kept, so until the file is seen to be unchanged the draft counts as unsaved.
  if (draft.version !== base.version) base = { text: null, version: draft.version };
  forget(draft.text);
  const discard = () => { alert("restored"); load(shared.about.saved); };
  alert("restored", "Your unsaved text is restored.", button("Keep it", () => alert("restored")), button("Go back to the file", discard));
  return draft.text;
}

/** Call after each change of the text or of the file. */
export function keep() {
  const key = prefix() + draftName;
  try {
    if (isChanged()) localStorage[key] = JSON.stringify({ text: shared.editor.text, version: base.version, time: Date.now() });
    else localStorage.removeItem(key);
    isKept = true;
  } catch {
    isKept = false;
  }
  alert("full", !isKept && "The browser has no room for a copy of this text. Save it before you leave the page.");
  byId("state").textContent = isChanged() ? "Not saved" : "Saved";
  byId("save").disabled = !isChanged();
  document.title = `${isChanged() ? "• " : ""}${shared.about.name} · metatag workbench`;
}

export function download() {
  const href = URL.createObjectURL(new Blob([shared.editor.text], { type: "text/plain" }));
  element("a", { href, download: shared.about.name }).click();
}

function adopt(saved) {
  base = shared.about.saved = saved;
  alert("conflict");
  keep();
  dispatchEvent(new Event("saved"));
}

function load(saved) {
  shared.editor.replace(saved.text);
  adopt(saved);
}

function conflict(saved) {
  shared.about.saved = saved;
  alert(
    "conflict",
    `${shared.about.name} was ${saved.version ? "changed" : "removed"} outside this tab, and your text is not saved.`,
    button(saved.version ? "Overwrite it with mine" : "Save mine", () => save(saved.version)),
    saved.version && button("Load it in place of mine", () => load(saved)),
    button("Download mine", download),
  );
}

export async function save(version = base.version) {
  if (isSaving) return;
  isSaving = true;
  try {
    const answer = await ask("save", { text: shared.editor.text, version });
    alert("unsaved", answer.error && `Not saved: ${answer.error}`, button("Download the text", download));
    if (answer.error) return;
    if (!answer.isSaved) return conflict(answer.saved);
    alert("restored");
    adopt(answer.saved);
  } finally {
    isSaving = false;
  }
}

/** Follow the file while nothing is unsaved. This also shows soon that the server is gone. */
export async function watch() {
  const known = shared.about.saved.version;
  const saved = await ask("saved", { version: known });
  if (isSaving || known !== shared.about.saved.version || saved.error) return;
  if (saved.version === known) {
    if (base.version !== known && !document.querySelector("[data-kind=conflict]")) conflict(shared.about.saved);
  } else if (saved.version && (!isChanged() || saved.text === shared.editor.text)) load(saved);
  else conflict(saved);
}

addEventListener("beforeunload", (event) => {
  if (!isKept && isChanged()) event.preventDefault();
});
