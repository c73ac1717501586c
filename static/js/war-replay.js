// Plays a war's turns by moving the slider, which fetches each one.

const MILLISECONDS_A_TURN = 1800;
const scrubber = document.getElementById("scrubber");

if (scrubber) {
  const [button, slider] = [scrubber.querySelector("[data-play]"), scrubber.elements.turn];
  let timer = null;

  const show = (turn) => {
    slider.value = turn;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const stop = () => {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  };
  const step = () => {
    show(slider.valueAsNumber + 1);
    if (slider.value === slider.max) stop();
  };

  button.hidden = false;
  button.addEventListener("click", () => {
    if (timer) return stop();
    if (slider.value === slider.max) show(0);
    timer = setInterval(step, MILLISECONDS_A_TURN);
    button.textContent = "Pause";
  });
  slider.addEventListener("input", (event) => event.isTrusted && stop());
}
