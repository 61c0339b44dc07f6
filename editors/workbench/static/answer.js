// The Answer screen: one question at a time, and learning again from what is known.

import { ask, asker } from "./api.js";
import { edited } from "./edit.js";
import { button, drawChanges, drawSentence, failure, fill, shared, takeText } from "./page.js";

const askQuestions = asker();
const askLearning = asker();
/** The questions, and for each layer the values that can be completed, with their readings. */
let sheet = null;
/** Each answer given here, as its question and the answer that it replaced. */
const given = [];
let isSaving = false;
let timer = null;

function position() {
  const wanted = Number(address.read().question);
  if (wanted >= 1 && wanted <= sheet.questions.length + 1) return Math.floor(wanted) - 1;
  const open = sheet.questions.findIndex((question) => !question.answer);
  return open < 0 ? sheet.questions.length : open;
}

function moveTo(index) {
  address.go({ question: Math.min(Math.max(index, 0), sheet.questions.length) + 1, token: null });
}

/** Only a saved answer moves on. Keys that come while one is being saved are dropped. */
async function save(question, value, isUndo = false) {
  if (isSaving) return false;
  isSaving = true;
  try {
    const answer = await ask("answer", { key: question.key, value, is_undo: isUndo });
    if (answer.error) {
      fill("refusal", failure(answer));
      return false;
    }
    question.answer = answer.saved;
    if (!isUndo) given.push([question, answer.earlier]);
    moveTo(sheet.questions.indexOf(question) + !isUndo);
    clearTimeout(timer);
    timer = setTimeout(edited, 600);
    return true;
  } finally {
    isSaving = false;
  }
}

async function undo() {
  if (given.length && (await save(...given.at(-1), true))) given.pop();
  draw();
}

function key(name) {
  return element("kbd", {}, name);
}

/** The parts in which the options differ stand out. */
function drawReading(reading, options) {
  const isShared = (part) => options.every((other) => other.reading.split(" ").includes(part));
  return element("small", {}, reading.split(" ").map((part) => [isShared(part) ? faint(part) : part, " "]));
}

function drawOptions(question) {
  return question.options.map(({ value, reading, taggers }, index) => {
    const label = [key(index + 1), element("span", {}, drawValue(value), reading && drawReading(reading, question.options)), faint(taggers.join(", "))];
    return Object.assign(button(label, () => save(question, value), "option"), { ariaPressed: value === question.answer });
  });
}

function drawOther(question) {
  const input = element("input", { id: "other", ariaLabel: "Another value", placeholder: "Something else", spellcheck: false, autocomplete: "off", autocapitalize: "off" });
  input.setAttribute("list", "values");
  const known = sheet.values[question.layer] ?? [];
  const onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim()) save(question, input.value.trim());
  };
  const values = element("datalist", { id: "values" }, known.map(([value, label]) => element("option", { value, label })));
  return element("form", { className: "option", onsubmit }, key("T"), input, values, element("button", { className: "button" }, "Answer"));
}

function drawQuestion(question) {
  return [
    drawSentence(question.sentence),
    element("h2", {}, `Which ${{ Lemma: "lemma is", Feats: "features are" }[question.layer] ?? `${question.layer} is`} right for the marked word?`),
    drawOptions(question),
    drawOther(question),
    question.answer && element("p", { id: "given" }, "Your answer: ", element("code", {}, question.answer)),
  ];
}

function draw() {
  const { questions } = sheet;
  const index = position();
  const answered = questions.filter((question) => question.answer).length;
  const move = (label, name, action, isPossible) => Object.assign(button([key(name), ` ${label}`], action), { disabled: !isPossible });
  const title = index < questions.length ? `Question ${index + 1} of ${number(questions.length)}` : questions.length ? "That was the last question" : "There is nothing to ask";
  const open = questions.findIndex((question) => !question.answer);
  fill(
    "question",
    element("div", { className: "toolbar" }, element("h2", { id: "progress" }, title), faint(`${number(answered)} answered and saved`)),
    index < questions.length ? drawQuestion(questions[index]) : element(
      "div",
      { className: "toolbar" },
      open >= 0 && button("Go to the first open one", () => moveTo(open)),
      sheet.mayHaveMore && button("Ask more", () => load(true), "button primary"),
    ),
    element("div", { id: "refusal", role: "alert" }),
    element(
      "div",
      { className: "toolbar" },
      move("Previous", "←", () => moveTo(index - 1), index > 0),
      move("Skip", "→", () => moveTo(index + 1), index < questions.length),
      move("Undo", "U", undo, given.length > 0),
    ),
  );
  if (!address.read().token && !shared.editor.view.hasFocus) byId("question").focus({ preventScroll: true });
}

async function load(more = false) {
  if (shared.goodText === null) return fill("question", faint("This needs rules without errors."));
  if (more || !sheet) fill("question", faint("Choosing questions…"));
  const answer = await askQuestions("questions", { text: shared.goodText, more });
  if (answer.error) return fill("question", failure(answer));
  sheet = answer;
  address.go({ question: position() + 1 }, { replace: true });
}

async function relearn() {
  const text = shared.goodText;
  fill("learning", element("p", { className: "faint" }, "Learning… You can go on answering."));
  const answer = await askLearning("relearn", { text }).catch(() => ({ error: "Learning was cut short." }));
  if (answer.error) return drawLearning(failure(answer));
  const take = () => {
    drawLearning();
    takeText(answer.text, text);
  };
  const lines = answer.difference.map((line) => element("span", { className: { "+": "gain", "-": "loss" }[line[0]] ?? "faint" }, line.startsWith("@@") ? "⋯\n" : `${line}\n`));
  fill(
    "learning",
    element("div", { className: "toolbar" }, element("h2", {}, "The new rules, beside yours"), button("Take them", take, "button primary"), button("Discard them", () => drawLearning())),
    element("p", { className: "faint note" }, answer.summary),
    element("details", { open: lines.length < 200 }, element("summary", {}, "The lines that change, but for the tag table and records that go at the end"), element("pre", { id: "difference", tabIndex: 0 }, lines.length ? lines : "None.")),
    drawChanges(answer.changes),
  );
}

function drawLearning(note) {
  const about = "Your own rules stay. Nothing changes until you take the result.";
  fill("learning", element("div", { className: "toolbar" }, button("Learn again", relearn), faint(about)), note);
}

export function showAnswer() {
  if (!byId("learning").hasChildNodes() && shared.goodText !== null) drawLearning();
  if (!shared.about.hasAnswers) {
    return fill("question", element("p", {}, "To answer questions, start the workbench with ", element("code", {}, "--answers answers.tsv"), ". The file need not exist yet."));
  }
  return sheet ? draw() : load();
}

/** New figures change no question, and a redrawing would lose what is being typed. */
export function refreshAnswer() {
  if (!sheet) showAnswer();
}

addEventListener("keydown", (event) => {
  const { target } = event;
  if (!sheet || byId("answer").hidden || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.id === "other" && event.key === "Escape") byId("question").focus();
  if (target.closest("input, #source, #token, .sentence, #difference")) return;
  const index = position();
  const question = sheet.questions[index];
  const option = /^[1-9]$/.test(event.key) && question?.options[event.key - 1];
  const action = option ? () => event.repeat || save(question, option.value) : {
    arrowleft: () => moveTo(index - 1),
    arrowright: () => moveTo(index + 1),
    t: () => byId("other")?.focus(),
    u: undo,
  }[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});
