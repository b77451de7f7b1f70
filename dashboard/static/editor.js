// The editor sends only what was edited, and keeps its draft through a conflict, a reload or Back.

import { post, valuesOf } from "./server.js";

const form = document.querySelector("#editor");
const TRIPLE = ["subject", "relation", "object"];
/** What only a new memory takes. */
const ADDING = ["pin", "share", "personal", "multi"];
let saving = false;

const part = (selector) => form.querySelector(selector);
const named = () => [...form.elements].filter((field) => field.name && field.type !== "radio");
const enabled = () => named().filter((field) => !field.matches(":disabled"));
const remember = (state) => history.replaceState({ ...history.state, ...state }, "");

function isEdited(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (field.options) return !field.selectedOptions[0].defaultSelected;
  return field.value !== field.defaultValue;
}

/** A fact's three parts go together. */
function edits() {
  const isNewFact = enabled().some((field) => TRIPLE.includes(field.name) && isEdited(field));
  return valuesOf(enabled().filter((field) => isEdited(field) || (isNewFact && TRIPLE.includes(field.name))));
}

function showShape() {
  const shape = form.elements.shape?.value;
  for (const fields of shape ? form.querySelectorAll("[data-shape]") : []) fields.disabled = fields.dataset.shape !== shape;
}

async function save(address, fields) {
  if (saving || !form.reportValidity()) return;
  saving = true;
  part("[data-error]").hidden = part("#conflict").hidden = true;
  try {
    const receipt = await post(address, fields);
    const [path, query = ""] = form.dataset.add.split(/(?=\?)/);
    if (!form.dataset.edit) remember({ saved: `${path}/${receipt.id}${query}` });
    sessionStorage.receipt = JSON.stringify(receipt);
    location.assign(receipt.page);
  } catch (error) {
    saving = false;
    const conflict = error.cause?.conflict;
    if (!conflict) return Object.assign(part("[data-error]"), { textContent: error.message, hidden: false });
    // The server made this from its own template, in which every value is escaped.
    offer([...new DOMParser().parseFromString(conflict.html, "text/html").body.children], conflict);
  }
}

/** Say what stands in the way, and let the person choose between editing that and adding another. */
function offer(explanation, { post: address, revision }) {
  part("[data-changed]").replaceChildren(...explanation);
  part("[data-onto]").hidden = !address;
  part("[data-onto]").onclick = () => {
    const fields = Object.entries(edits()).filter(([name]) => !ADDING.includes(name));
    save(address, { ...Object.fromEntries(fields), revision });
  };
  part("#conflict").hidden = false;
  part("#conflict").focus();
}

const add = () => save(form.dataset.add, valuesOf(enabled()));

if (form) {
  const { draft = {}, shape, revision = form.dataset.revision } = history.state ?? {};
  for (const field of named().filter((field) => field.name in draft)) {
    field[field.type === "checkbox" ? "checked" : "value"] = draft[field.name];
  }
  if (shape) form.elements.shape.value = shape;
  showShape();

  form.addEventListener("input", () => {
    showShape();
    remember({ draft: valuesOf(named().filter(isEdited)), shape: form.elements.shape?.value, revision });
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (form.dataset.edit) save(form.dataset.edit, { ...edits(), revision });
    else if (history.state?.saved) offer(["You have saved this form as a memory already."], { post: history.state.saved });
    else add();
  });
  part("[data-anew]").onclick = add;
  addEventListener("pageshow", () => (saving = false));
}
