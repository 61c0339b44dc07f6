// The Edit screen: the figures that follow each change, the problems, and the rule at the cursor.

import { ask, asker, server } from "./api.js";
import { PAGE, alert, button, drawChanges, drawListing, fill, gain, sentenceCase, shared } from "./page.js";

/** Milliseconds without a key before the figures are asked for, and then before all that is slower. */
const SOON = 10;
const LATER = 200;
/** The list of problems shows so many. */
const LISTED = 50;

const askFigures = asker();
const askRules = asker();
const askGains = asker();
const askRule = asker();
let timer = null;
/** The first line of the rule on show, and the text that it is from. */
let shown = {};
/** The text and the line that the last gains were for, unless more are on their way. */
let gainsAsked = null;

function after(delay, action) {
  clearTimeout(timer);
  timer = setTimeout(action, delay);
}

export function markStale(reason) {
  document.body.classList.toggle("stale", Boolean(reason));
  byId("accuracy").dataset.stale = reason;
}

function drawAccuracy({ layer, score, correct, gold, before, best, heldBack, heldBackBefore }) {
  const change = (now, then) => then !== null && now !== then && [" ", gain(now - then)];
  return element(
    "div",
    { className: "card", title: `${number(correct)} of ${number(gold)} are right` },
    element("p", {}, faint(`${layer} `), element("strong", {}, exactPercent(score)), change(correct, before)),
    heldBack && element(
      "p",
      { className: "held", title: `${number(heldBack[0])} of ${number(heldBack[1])} in the last fifth of the sentences, which no list shows` },
      `Held back ${exactPercent(heldBack[0] / heldBack[1])}`,
      change(heldBack[0], heldBackBefore?.[0] ?? null),
    ),
    !heldBack && element("p", {}, `${number(correct)} of ${number(gold)} right`),
    element("p", { className: best[1] > score ? "better" : "" }, `${best[0]} alone ${exactPercent(best[1])}`),
  );
}

function drawFigures({ accuracy, changes }) {
  shared.holdsBack = accuracy.some((each) => each.heldBack);
  fill("accuracy", accuracy.length ? accuracy.map(drawAccuracy) : faint("With gold tags or answers, the accuracy shows here."));
  let body = changes && drawChanges(changes, (limit) => refresh(limit));
  if (!changes) body = faint("The saved rules read the text in another way, so the two are not compared.");
  else if (shared.goodText === shared.about.saved.text) body = faint("Edit a rule, and the tokens that it changes show here.");
  fill("changes", element("h2", {}, "Since the last save"), body);
}

async function refresh(limit = PAGE / 2) {
  const { text } = shared.editor;
  const answer = await askFigures("figures", { text, limit });
  if (text !== shared.editor.text) return;
  document.body.classList.remove("busy");
  const isFirst = shared.goodText === null;
  if (answer.error) {
    markStale(isFirst ? "No figures until the error is mended" : "Stale: these are the last figures before the error");
    if (isFirst) fill("changes", faint("What the rules do shows here once the error below the editor is mended."));
    after(LATER, () => check(text, answer));
    return;
  }
  shared.goodText = text;
  gainsAsked = null;
  markStale("");
  drawFigures(answer);
  after(isFirst ? 0 : LATER, () => follow(text));
}

/** All that can wait until the typing stops. What each rule gains is slowest. */
async function follow(text) {
  dispatchEvent(new Event("figures"));
  const { rules } = await askRules("rules", { text });
  if (!rules || text !== shared.editor.text) return;
  showRules(rules);
  await check(text, {});
  await new Promise((done) => setTimeout(done, 2 * LATER));
  if (text === shared.editor.text) await showGains(text);
}

function showRules(rules) {
  shared.rules = rules;
  shared.editor.showFigures(rules);
  shown = { limit: shown.limit };
  showRule();
}

/** An answer has the slow gains only near the cursor, so more are asked for when that moves on. */
async function showGains(text) {
  const { line } = shared.editor;
  gainsAsked = null;
  const { gains } = await askGains("gains", { text, line });
  if (!gains || text !== shared.editor.text) return;
  gainsAsked = { text, line };
  showRules(shared.rules.map((rule) => ({ ...rule, ...gains[rule.line] })));
}

function lacksGain(rule) {
  const hasTried = rule.line <= gainsAsked?.line && gainsAsked.line <= rule.end;
  return gainsAsked?.text === shared.goodText && !hasTried && rule.canGain && rule.net === undefined;
}

function drawProblem(problem) {
  const { code, severity, span, message, hint, fix } = problem;
  const isAddition = span && span[0] === span[2] && span[1] === span[3];
  return element(
    "li",
    { className: severity },
    span && button(`Line ${span[0]}`, () => shared.editor.goTo(span[0], span[1]), "link"),
    element("span", {}, message, hint && faint(` – ${hint}`), code && faint(` ${code}`)),
    typeof fix === "string" && button(`${isAddition ? "Add" : "Change to"} ${fix.trim()}`, () => shared.editor.fix(problem)),
  );
}

/** Some errors show only on the corpus, and so are not among those of the check. */
async function check(text, failed) {
  const { problems = [] } = await ask("check", { text });
  if (text !== shared.editor.text) return;
  shared.editor.showProblems(problems);
  const errors = problems.filter((problem) => problem.severity === "error");
  const listed = [...errors, ...problems.filter((problem) => problem.severity !== "error")];
  if (failed.error && !errors.length) listed.unshift({ severity: "error", message: failed.error });
  fill("problems", listed.slice(0, LISTED).map(drawProblem), listed.length > LISTED && element("li", {}, `and ${number(listed.length - LISTED)} more`));
}

export function ruleAtCursor() {
  const { line, text } = shared.editor;
  return text === shared.goodText ? shared.rules.find((rule) => rule.line <= line && line <= rule.end) : undefined;
}

function drawRecord({ fired, isBranch, net, layers = [] }) {
  if (!fired && !layers.length) return element("p", {}, isBranch ? "No disagreement reaches this branch." : "It never fires on this text.");
  const parts = layers.map(([layer, count], index) => [index > 0 && ", ", gain(count), ` in ${layer}`]);
  const worth = parts.length ? [" Compared with the file without it: ", parts, "."] : " Without it, as many values would be right.";
  return element("p", {}, `${isBranch ? "With the nodes below it, it" : "It"} fires ${counted(fired, "time")}.`, net !== undefined && worth);
}

export async function showRule(limit) {
  const text = shared.goodText;
  if (text !== shared.editor.text) return;
  const rule = ruleAtCursor();
  if (!rule) {
    shown = {};
    return fill("rule", faint("Put the cursor in a rule to see what it does. Beside each rule stand how often it fires and, with gold, what it gains."));
  }
  if (lacksGain(rule)) showGains(text);
  if (!limit && shown.line === rule.line && shown.text === text) return;
  shown = { line: rule.line, text, limit: limit ?? (shown.line ? undefined : shown.limit) };
  const answer = await askRule("rule", { text, line: rule.line, limit: shown.limit ?? PAGE / 2 });
  if (!answer.tokens || shown.line !== rule.line) return;
  const where = answer.conditions.length ? ` where ${answer.conditions.join(", and ")}` : ", where no other rule decides";
  fill(
    "rule",
    element("h2", {}, `The rule on line ${rule.line}`),
    element("p", { className: "faint" }, sentenceCase(answer.action + where)),
    drawRecord(rule),
    drawListing(answer, showRule),
  );
}

export function edited() {
  alert("outdated");
  if (server.lost) return;
  document.body.classList.add("busy");
  after(SOON, () => refresh());
}
