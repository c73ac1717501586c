// Brings the designer up to date in place. Replacing the form would close an open list, and lose
// the focus and whatever was being typed.

function morph(old, fresh) {
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  const { value, checked } = fresh;
  const isBeingTyped = old === document.activeElement && old.id === fresh.id;
  if (!old.isEqualNode(fresh)) morphAttributes(old, fresh);
  morphChildren(old, fresh);
  if (old.matches("[type=checkbox]")) old.checked = checked;
  const isSetByServer = old.matches("select") || (old.matches("[type=number]") && !isBeingTyped);
  if (isSetByServer && old.value !== value) old.value = value;
}

function morphAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

function morphChildren(old, fresh) {
  const olds = [...old.childNodes];
  const freshes = [...fresh.childNodes];
  freshes.forEach((child, at) => (olds[at] ? morph(olds[at], child) : old.append(child)));
  for (const child of olds.slice(freshes.length)) child.remove();
}

// An answer that a later change has overtaken would undo it. That change's request is queued.
const designer = document.getElementById("designer");
let isOvertaken = false;
document.addEventListener("change", ({ target }) => (isOvertaken ||= designer.contains(target)), true);
designer.addEventListener("htmx:beforeRequest", () => (isOvertaken = false));

htmx.defineExtension("morph", {
  handleSwap(style, form, response) {
    if (isOvertaken) return [];
    const fresh = response.querySelector("form");
    // Without the form, the answer is another page, such as the one for signing in again.
    if (fresh?.id === form.id) morphChildren(form, fresh);
    else form.requestSubmit();
    return [];
  },
});
