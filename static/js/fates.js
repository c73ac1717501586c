// An element that survived was nobody's kill. This runs before a form's own listeners.

document.addEventListener(
  "input",
  ({ target }) => {
    if (target.matches("select.fate") && target.value === "survived") {
      target.closest(".paper-element").querySelector(".killer select").value = "";
    }
  },
  { capture: true },
);
