// On a page with a map and one pair of position inputs, a tap on the map fills them in.

import { svg as draw } from "./elements.js";

const map = document.querySelector(".field-sheet svg");
const inputs = ["west", "north"].map((edge) => document.querySelector(`input[type=number][name$="-${edge}"]`));

if (map && inputs.every(Boolean)) {
  const scale = Number(map.dataset.scale);
  const mark = draw("path", { class: "crosshair", d: "M-26 0h18M26 0h-18M0-26v18M0 26v-18" });
  const show = () => mark.setAttribute("transform", `translate(${inputs.map((input) => input.value * scale)})`);
  map.append(mark);
  map.classList.add("takes-position");
  map.addEventListener("click", ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(map.getScreenCTM().inverse());
    [x, y].forEach((length, axis) => (inputs[axis].value = Math.max(length / scale, 0).toFixed(1)));
    show();
  });
  for (const input of inputs) input.addEventListener("input", show);
  document.getElementById("position-hint").hidden = false;
  show();
}
