// What the screens share: the rules' text, and the pieces that each of them draws.

export const PAGE = 20;

export const shared = {
  /** What the server said at the start. */
  about: null,
  editor: null,
  /** The latest text that could be run, which every view shows, and its rules. */
  goodText: null,
  rules: [],
  /** Whether part of the gold is held back. */
  holdsBack: false,
};

export function button(label, onclick, className = "button") {
  return element("button", { className, onclick, type: "button" }, label);
}

export function signed(count) {
  return `${count > 0 ? "+" : count < 0 ? "−" : "±"}${number(Math.abs(count))}`;
}

export function gain(count) {
  return element("b", { className: count > 0 ? "gain" : count < 0 ? "loss" : "faint" }, signed(count));
}

export function sentenceCase(text) {
  return text[0].toUpperCase() + text.slice(1).replace(/(?<![.?!])$/, ".");
}

export function failure(answer) {
  return element("p", { className: "failure" }, answer.error);
}

/** Replace what an element holds. The keyboard's focus stays on the control of the same name. */
export function fill(id, ...children) {
  const parent = byId(id);
  const name = (control) => control.dataset.name ?? control.textContent;
  const focused = parent.contains(document.activeElement) && name(document.activeElement);
  parent.replaceChildren(...element("div", {}, children).childNodes);
  if (focused) [...parent.querySelectorAll("button")].find((each) => name(each) === focused)?.focus({ preventScroll: true });
}

/** A message at the top of the page. Each kind has at most one, and no message takes it away. */
export function alert(kind, message, ...buttons) {
  byId("alerts").querySelector(`[data-kind=${kind}]`)?.remove();
  if (!message) return;
  const box = element("div", { className: "alert" }, element("span", {}, message), buttons);
  box.dataset.kind = kind;
  byId("alerts").append(box);
}

/** Each word explains itself when it is clicked. The arrow keys move among them. */
export function drawSentence({ id, first, words, cut }) {
  const drawn = words.map((word, index) => {
    const isOwn = first + index === id;
    const each = button(isOwn ? element("mark", {}, word) : word, () => address.go({ token: first + index }), "word");
    each.tabIndex = isOwn ? 0 : -1;
    each.dataset.name = `word ${first + index}`;
    return [each, " "];
  });
  const onkeydown = ({ key, target }) => {
    ({ ArrowLeft: target.previousElementSibling, ArrowRight: target.nextElementSibling })[key]?.focus();
  };
  return element("p", { dir: "auto", className: "sentence", onkeydown }, cut[0] && "… ", drawn, cut[1] && "…");
}

/** A token that is listed for several layers in a row has its sentence once. */
function drawToken(token, index, tokens) {
  const isAgain = tokens[index - 1]?.id === token.id;
  const { taggers, old, merged, gold, layer, place } = token;
  const values = old === null ? [...taggers, ["Merged", merged, true]] : [["Was", old], ["Now", merged, true]];
  return element(
    "div",
    { className: isAgain ? "example again" : "example" },
    !isAgain && drawSentence(token),
    drawValues(values, gold, new Map(token.readings), layer === "Tag" ? place : `${layer}, ${place}`),
  );
}

/** Some of a list's tokens. `showMore` is given a higher limit. */
export function drawListing({ tokens, total, heldBack }, showMore) {
  const left = total - heldBack - tokens.length;
  return [
    tokens.map(drawToken),
    left > 0 && showMore && button(`Show more (${number(left)} left)`, () => showMore(tokens.length * 2), "more"),
    heldBack > 0 && element("p", { className: "faint note" }, `Held back, and so not shown: ${number(heldBack)}.`),
  ];
}

const OUTCOMES = { broken: "Broken", fixed: "Fixed", "still wrong": "Still wrong", unjudged: "Changed" };

/** How many values were fixed and broken in each layer. */
export function drawCounts(layers) {
  const outcomes = Object.keys(OUTCOMES).filter((outcome) => layers.some((layer) => layer.all[outcome]));
  const isJudged = outcomes.some((outcome) => outcome !== "unjudged");
  const others = outcomes.filter((outcome) => outcome !== "fixed" && outcome !== "broken");
  const net = (counts) => gain(counts.fixed - counts.broken);
  const heading = (outcome) => (isJudged && outcome === "unjudged" ? "No gold" : OUTCOMES[outcome]);
  const hasHeldBack = isJudged && shared.holdsBack;
  return drawTable(
    ["", ...(isJudged ? ["Fixed", "Broken", "Net"] : []), ...(hasHeldBack ? ["Of that, held back"] : []), ...others.map(heading)],
    layers.map(({ layer, all, heldBack }) => [
      layer,
      ...(isJudged ? [number(all.fixed), number(all.broken), net(all)] : []),
      ...(hasHeldBack ? [net(heldBack)] : []),
      ...others.map((outcome) => number(all[outcome])),
    ]),
  );
}

export function drawChanges({ layers, groups }, showMore) {
  if (!layers.length) return element("p", { className: "faint" }, "No value changes.");
  return [
    drawCounts(layers),
    Object.entries(OUTCOMES).map(([outcome, title]) => {
      const group = groups[outcome];
      return group.total > 0 && [element("h3", {}, `${title} (${number(group.total)})`), drawListing(group, showMore)];
    }),
  ];
}

export function drawTable(headings, rows) {
  const row = (name, cells) => element("tr", {}, cells.map((cell) => element(name, {}, cell)));
  const table = element("table", {}, row("th", headings), rows.map((cells) => row("td", cells)));
  return element("div", { className: "scrolls" }, table);
}

/** Put a text that the server made into the editor, unless the text that it was made from has changed. */
export function takeText(text, madeFrom) {
  if (shared.editor.text !== madeFrom) {
    const message = "The rules have changed since this was worked out, or they have an error. Mend them and try again.";
    return alert("outdated", message, button("Close", () => alert("outdated")));
  }
  alert("outdated");
  address.go({ screen: "edit", token: null });
  shared.editor.replace(text, { reveal: true });
}
