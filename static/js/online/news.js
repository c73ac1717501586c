// Showing what has just happened: pieces glide to their new places, and dice fall one by one.

const GLIDE_MS = 700;
const FALL_MS = 1200;
const LINGER_MS = 5000;

const still = matchMedia("(prefers-reduced-motion: reduce)");
const title = document.title;

export class News {
  #before = new Map();
  #queue = [];
  #timer = null;

  constructor(svg, tray) {
    Object.assign(this, { svg, tray });
    this.show();
  }

  show() {
    const status = document.getElementById("status");
    document.title = status.dataset.due ? `Your move · ${title}` : title;
    this.#glide();
    this.#queue = [...this.#queue, ...status.querySelectorAll("li")].slice(-12);
    if (!this.#timer) this.#fall();
  }

  #glide() {
    const tokens = [...this.svg.querySelectorAll("#pieces .token")];
    const place = ({ at }) => `translate(${at.replace(" ", "px, ")}px)`;
    for (const token of still.matches ? [] : tokens) {
      const was = this.#before.get(token.dataset.key);
      if (was && was.at !== token.dataset.at) {
        token.animate({ transform: [place(was), place(token.dataset)] }, { duration: GLIDE_MS, easing: "ease-in-out" });
      }
      if (was && !("fallen" in was) && "fallen" in token.dataset) token.classList.add("struck");
    }
    this.#before = new Map(tokens.map((token) => [token.dataset.key, { ...token.dataset }]));
  }

  #fall() {
    const line = this.#queue.shift();
    this.#timer = line && setTimeout(() => this.#fall(), FALL_MS);
    if (!line) return;
    this.tray.append(line);
    setTimeout(() => line.remove(), LINGER_MS);
  }
}
