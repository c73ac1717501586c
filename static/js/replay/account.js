// A frame's lines with their dice and chits, in the markup of templates/battles/workings.html.

import { html } from "../elements.js";

export function linesOf({ lines = [], typed }, sides) {
  return lines.map((line) => {
    const { text, tone = "plain", side, rule, dice = [], chits = [], reasons = [] } = line;
    const thrown = dice.length || chits.length;
    const workings = [
      ...dice.map(({ label, rolls }) => throwOf(label, rolls.map(die))),
      chits.length && throwOf("Chits", chits.map(chit)),
      thrown && typed && html("span", { class: "badge warn" }, "Typed in"),
      reasons.length && html("p", { class: "reasons" }, reasons.join(" · ")),
    ].filter(Boolean);
    return html(
      "div",
      { class: `line tone-${tone.replace(" ", "-")} ${sides[side] ? `side-${sides[side].colour}` : ""}` },
      html("p", {}, `${text} `, rule && html("span", { class: "rule" }, rule)),
      workings.length && html("div", { class: "workings" }, ...workings),
    );
  });
}

const throwOf = (whose, faces) => html("span", { class: "throw" }, html("span", { class: "whose" }, whose), ...faces);

const token = (kind, label, face, under) =>
  html("span", { class: kind, role: "img", "aria-label": label }, html("b", {}, face), html("small", {}, under));

const die = ([sides, score]) => token(`die d${sides}`, `${score} on a D${sides}`, String(score), `D${sides}`);

function chit({ face, colour, counted }) {
  const kind = `chit chit-${colour}${counted ? "" : " uncounted"}${face.length > 2 ? " worded" : ""}`;
  return token(kind, `${colour} ${face}, ${counted ? "" : "not "}counted`, face, colour === "black" ? "special" : colour);
}
