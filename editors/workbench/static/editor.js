// The code editor. The server counts lines and columns from 1, and columns in whole characters.

import * as cm from "./codemirror/index.js";
import { ask } from "./api.js";
import { gain, signed } from "./page.js";

/** Colours by the patterns of the TextMate grammar: at each place, the first that matches soonest wins. */
function highlighting(patterns) {
  const rules = patterns.map(({ begin, beginCaptures, match = begin, name, captures = beginCaptures }) => ({
    pattern: new RegExp(match.replace("(?i)", ""), match.startsWith("(?i)") ? "dgi" : "dg"),
    names: captures ? Object.entries(captures).map(([group, each]) => [group, each.name]) : [[0, name]],
  }));

  function* marks({ text, from }) {
    for (let start = 0; start < text.length; ) {
      let best = null;
      for (const { pattern, names } of rules) {
        pattern.lastIndex = start;
        const found = pattern.exec(text);
        if (found?.[0] && (!best || found.index < best.found.index)) best = { found, names };
      }
      if (!best) return;
      for (const [group, name] of best.names) {
        const [begin, end] = best.found.indices[group] ?? [0, 0];
        const scope = name.split(".").slice(0, 2).map((part) => `is-${part}`);
        if (begin < end) yield cm.Decoration.mark({ class: scope.join(" ") }).range(from + begin, from + end);
      }
      start = best.found.indices[0][1];
    }
  }

  function decorate({ state: { doc }, viewport }) {
    const found = [];
    for (let n = doc.lineAt(viewport.from).number; n <= doc.lineAt(viewport.to).number; n++) found.push(...marks(doc.line(n)));
    return cm.Decoration.set(found, true);
  }

  const plugin = (view) => ({
    decorations: decorate(view),
    update(change) {
      if (change.docChanged || change.viewportChanged) this.decorations = decorate(change.view);
    },
  });
  return cm.ViewPlugin.define(plugin, { decorations: (each) => each.decorations });
}

/** Marks that follow the text through edits, until they are set anew. */
function marksField(provide) {
  const set = cm.StateEffect.define();
  const field = cm.StateField.define({
    create: () => cm.RangeSet.empty,
    update: (marks, change) => change.effects.find((effect) => effect.is(set))?.value ?? marks.map(change.changes),
    provide,
  });
  return { set, field };
}

class RuleFigures extends cm.GutterMarker {
  constructor(rule) {
    super();
    this.rule = rule;
  }

  toDOM() {
    const { fired, net, layers = [] } = this.rule;
    const lost = layers.map(([layer, count]) => `${signed(count)} in ${layer}`).join(", ") || "nothing";
    const title = `Fires ${counted(fired, "time")}${net === undefined ? "" : `, and gains ${lost}`}`;
    const figures = [element("span", {}, `${number(fired)}×`), element("span", {}, net !== undefined && gain(net))];
    return element("span", { className: `beside figure ${fired ? "" : "idle"}`, title }, figures);
  }
}

function offset(doc, number, column) {
  if (number > doc.lines) return doc.length;
  const line = doc.line(Math.max(number, 1));
  return line.from + [...line.text].slice(0, Math.max(column - 1, 0)).join("").length;
}

function range(doc, span) {
  return { from: offset(doc, span[0], span[1]), to: offset(doc, span[2], span[3]) };
}

function place(doc, position) {
  const line = doc.lineAt(position);
  return { text: doc.toString(), line: line.number, column: [...doc.sliceString(line.from, position)].length + 1 };
}

async function complete({ state, pos, explicit }) {
  if (!explicit && !/[\p{L}\p{N}_@{[]$|[=,] $/u.test(state.sliceDoc(Math.max(pos - 2, 0), pos))) return null;
  const { span, offers } = await ask("complete", place(state.doc, pos)).catch(() => ({}));
  // A word that is whole already needs no list, which would take the Enter key.
  const isWhole = (typed) => !explicit && offers.some(([label]) => label === typed);
  if (!offers?.length || isWhole(state.sliceDoc(range(state.doc, span).from, pos))) return null;
  const options = offers.map(([label, , detail]) => ({ label, detail: detail.slice(0, 60) }));
  return { from: range(state.doc, span).from, options, validFor: (typed) => /^[\p{L}\p{N}_]*$/u.test(typed) && !isWhole(typed) };
}

export class Editor {
  #problems = marksField((field) => cm.EditorView.decorations.from(field));
  #figures = marksField((field) => cm.gutter({ class: "cm-figures", markers: (view) => view.state.field(field) }));
  /** The text that the server last checked. */
  #checked = null;

  constructor(text, syntax, onChange, onMove) {
    const language = [{ autocomplete: complete, commentTokens: { line: "#" } }];
    this.view = new cm.EditorView({
      doc: text,
      parent: byId("editor"),
      extensions: [
        cm.basicSetup,
        cm.EditorView.lineWrapping,
        cm.EditorState.languageData.of(() => language),
        cm.EditorView.contentAttributes.of({ "aria-label": "The rule file" }),
        cm.hoverTooltip((view, position) => this.#hover(position)),
        cm.tooltips({ position: "fixed" }),
        highlighting(syntax),
        this.#problems.field,
        this.#figures.field,
        cm.EditorView.updateListener.of((update) => {
          if (update.docChanged) onChange();
          else if (update.selectionSet) onMove();
        }),
      ],
    });
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** The cursor's line. */
  get line() {
    return this.view.state.doc.lineAt(this.view.state.selection.main.head).number;
  }

  async #hover(position) {
    const { state } = this.view;
    const lines = [];
    state.field(this.#problems.field).between(position, position, (from, to, mark) => void lines.push(mark.spec.message));
    if (!lines.length && this.text === this.#checked) lines.push((await ask("hover", place(state.doc, position)).catch(() => ({}))).text);
    return lines[0] ? { pos: position, create: () => ({ dom: element("div", { className: "hint" }, lines.join("\n")) }) } : null;
  }

  showProblems(problems) {
    const { doc } = this.view.state;
    const marks = problems.map(({ span, severity, message, hint }) => {
      const { from, to } = range(doc, span);
      const mark = cm.Decoration.mark({ class: `cm-${severity}`, message: `${message}\n${hint}`.trim() });
      return to > 0 && mark.range(Math.min(from, to - 1), to);
    });
    this.#checked = this.text;
    this.view.dispatch({ effects: this.#problems.set.of(cm.Decoration.set(marks.filter(Boolean), true)) });
  }

  showFigures(rules) {
    const { doc } = this.view.state;
    const own = rules.filter((rule) => rule.line > 0 && rule.line <= doc.lines);
    const marks = own.map((rule) => new RuleFigures(rule).range(doc.line(rule.line).from));
    this.view.dispatch({ effects: this.#figures.set.of(cm.RangeSet.of(marks, true)) });
  }

  /** A fix is for the text that was checked, so it is not made in any other. */
  fix({ span, fix }) {
    if (this.text === this.#checked) this.view.dispatch({ changes: { ...range(this.view.state.doc, span), insert: fix } });
    this.view.focus();
  }

  goTo(line, column = 1, focus = true) {
    const anchor = offset(this.view.state.doc, line, column);
    this.view.dispatch({ selection: { anchor }, effects: cm.EditorView.scrollIntoView(anchor, { y: "center" }) });
    if (focus) this.view.focus();
  }

  /** Change only the lines that differ, in one step that can be undone. */
  replace(text, { reveal = false } = {}) {
    const old = this.text;
    const most = Math.min(old.length, text.length);
    let from = 0;
    let kept = 0;
    while (from < most && old[from] === text[from]) from++;
    while (from > 0 && text[from - 1] !== "\n") from--;
    while (kept < most - from && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
    const insert = text.slice(from, text.length - kept);
    const changes = { from, to: old.length - kept, insert };
    this.view.dispatch({ changes, annotations: cm.isolateHistory.of("full") });
    if (reveal) this.goTo(this.view.state.doc.lineAt(from + Math.max(insert.search(/\S/), 0)).number);
  }
}
