// The Find screen: kinds of error, their sentences and the rules suggested for them, and the search.

import { ask, asker } from "./api.js";
import { PAGE, button, drawCounts, drawListing, failure, fill, shared, takeText } from "./page.js";

const askFound = asker();
const askSuggestions = asker();
const form = byId("search");
const HOME = { where: null, by: null, group: null, kind: null, token: null };
/** The rules suggested for one kind under one text. They outlast a redrawing. */
let suggestions = {};

function back() {
  return button("← All kinds", () => address.go(HOME), "link");
}

function choices(label, options, chosen, choose) {
  const buttons = options.map(([value, name]) => Object.assign(button(name, () => choose(value), ""), { ariaPressed: value === chosen }));
  return options.length > 1 && element("div", { className: "choices", role: "group", ariaLabel: label }, buttons);
}

function drawBar(label, count, most, note, onclick) {
  const meter = element("span", { className: "meter" }, element("i", { style: `width: ${(100 * count) / most}%` }));
  return button([element("span", {}, label, note && element("small", {}, note)), meter, element("b", {}, number(count))], onclick, "bar");
}

async function drawKinds({ of = "errors", layer = "" }, limit) {
  const answer = await askFound("kinds", { text: shared.goodText, of, layer, limit });
  if (answer.error) return failure(answer);
  const isErrors = answer.of === "errors";
  const layers = answer.layers.length > 1 ? [["", "All"], ...answer.layers.map((name) => [name, name])] : [];
  const bars = answer.kinds.map(({ kind, title, count, agreed }) => {
    const open = () => address.go({ of: answer.of, kind: JSON.stringify(kind), token: null });
    const note = agreed > 0 && shared.about.names.length > 1 && `the taggers agree on ${number(agreed)}`;
    return drawBar([faint(`${kind[1]}: `), title], count, answer.kinds[0].count, note, open);
  });
  const about = isErrors ? "“A for B” is A where B is right. The part held back is left out." : "Where one tagger gives the one value, and another the other.";
  return [
    element(
      "div",
      { className: "toolbar" },
      element("h2", {}, isErrors ? "What is still wrong" : "Where the taggers differ"),
      choices("What to list", answer.offered.map((name) => [name, name === "errors" ? "Errors" : "Disagreements"]), answer.of, (of) => address.go({ of })),
      choices("Layer", layers, answer.layer, (layer) => address.go({ layer })),
    ),
    element("p", { className: "faint note" }, bars.length ? about : `There are no ${answer.of}.`),
    bars,
    answer.total > bars.length && button(`Show more (${number(answer.total - bars.length)} left)`, () => showFind(2 * bars.length), "more"),
  ];
}

function drawSuggestions(kind) {
  const text = shared.goodText;
  const suggest = async () => {
    const own = (suggestions = { kind, text, drawn: element("p", { className: "faint" }, "Looking for rules…") });
    fill("suggestions", own.drawn);
    const answer = await askSuggestions("suggest", { text, kind: JSON.parse(kind) }).catch(() => ({}));
    const drawn = answer.suggestions?.map((each) =>
      element(
        "div",
        { className: "suggestion" },
        element("pre", {}, each.rule),
        drawCounts(each.layers),
        button(answer.isTree ? "Rewrite the tree as rules, and insert" : "Insert", () => takeText(each.text, text), "button primary"),
      ),
    );
    own.drawn = answer.error ? failure(answer) : drawn?.length === 0 ? faint("No rule was found that fixes more than it breaks.") : drawn;
    if (suggestions === own && byId("suggestions")) fill("suggestions", drawSuggestions(kind));
  };
  return (suggestions.kind === kind && suggestions.text === text && suggestions.drawn) || button("Suggest rules", suggest, "button primary");
}

async function drawKind({ of = "errors", kind }, limit) {
  const parts = /^\["[^"]+"(,"(\\.|[^"\\])*"){3}\]$/.test(kind) && JSON.parse(kind);
  if (!parts) return [back(), failure({ error: "The address names no kind of error." })];
  const answer = await askFound("kind", { text: shared.goodText, of, kind: parts, limit });
  if (answer.error) return [back(), failure(answer)];
  const count = answer.total - answer.heldBack;
  return [
    back(),
    element("h2", {}, `${parts[1]}: ${answer.title} (${number(count)})`),
    count ? of === "errors" && element("div", { id: "suggestions" }, drawSuggestions(kind)) : faint("None is left under these rules."),
    drawListing(answer, showFind),
  ];
}

async function drawSearch({ where, by = "", group = "" }, limit) {
  const answer = await askFound("search", { text: shared.goodText, where, by, group, limit });
  if (answer.error) return [back(), failure(answer)];
  const { hits, groups, groupCount } = answer;
  const bars = groups.map(([name, count]) => drawBar(name, count, groups[0][1], "", () => address.go({ group: name, token: null })));
  if (bars.length && !group) {
    const more = groupCount > bars.length && element("p", { className: "faint note" }, `These are the largest ${bars.length}.`);
    return [back(), element("h2", {}, `${counted(hits, "token")} in ${counted(groupCount, "group")}`), bars, more];
  }
  return [
    group ? button("← All groups", () => address.go({ group: null }), "link") : back(),
    element("h2", {}, counted(answer.total, "token"), group && ` with ${by} ${group}`),
    drawListing(answer, showFind),
  ];
}

let drawn = { view: null, limit: PAGE };

export async function showFind(limit) {
  const state = address.read();
  const view = JSON.stringify([state.where, state.by, state.group, state.kind, state.of, state.layer]);
  const isNew = view !== drawn.view;
  if (isNew) [form.where.value, form.by.value] = [state.where ?? "", state.by ?? ""];
  drawn = { view, limit: limit ?? (isNew ? PAGE : drawn.limit) };
  if (shared.goodText === null) return fill("found", faint("This needs rules without errors."));
  fill("found", await (state.where ? drawSearch : state.kind ? drawKind : drawKinds)(state, drawn.limit));
  if (isNew) byId("find").scrollTop = 0;
}

form.onsubmit = (event) => {
  event.preventDefault();
  address.go({ ...HOME, where: form.where.value.trim(), by: form.by.value.trim() });
};

form.by.addEventListener("focus", async () => {
  const { features } = await ask("features");
  fill("features", [...new Set(features)].map((value) => element("option", { value })));
}, { once: true });
