// Buttons and forms with `data-post` send JSON there, and report the receipt.

import { refresh } from "./live.js";
import { toast } from "./toast.js";

// One change at a time: a double click must not settle the case that slides under the pointer.
let busy = false;

async function post(address, body) {
  let response;
  try {
    response = await fetch(address, { method: "POST", headers: { "Content-Type": "application/json" }, body });
  } catch {
    throw new Error("The dashboard is not running, so nothing was changed.");
  }
  const answer = await response.json().catch(() => ({ error: "The dashboard failed. Its terminal says why." }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function report({ summary, warnings, undo }) {
  toast([summary, ...warnings].join(" "), { undo, stays: warnings.length > 0 });
}

async function decide(button) {
  const landings = () => [...document.querySelectorAll("[data-landing]")];
  const position = landings().indexOf(button.closest("[data-landing]"));
  try {
    report(await post(button.dataset.post, button.dataset.body ?? "{}"));
  } catch (error) {
    toast(error.message, { failed: true, stays: true });
  }
  await refresh();
  // The button is often gone now, and a keyboard would have to start again from the top.
  if (!button.isConnected) {
    const next = landings()[position] ?? landings().at(-1) ?? document.querySelector("main");
    next.focus({ preventScroll: true });
  }
}

async function save(form) {
  const fields = [...form.elements].filter((field) => field.name);
  const values = fields.map((field) => [field.name, field.type === "checkbox" ? field.checked : field.value]);
  try {
    const receipt = await post(form.dataset.post, JSON.stringify(Object.fromEntries(values)));
    sessionStorage.receipt = JSON.stringify(receipt);
    location.assign(receipt.page);
  } catch (error) {
    Object.assign(form.querySelector("[data-error]"), { textContent: error.message, hidden: false });
  }
}

async function alone(work) {
  if (busy) return;
  busy = true;
  await work().finally(() => (busy = false));
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-post]");
  if (button && event.detail < 2) alone(() => decide(button));
});

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.post) return;
  event.preventDefault();
  alone(() => save(event.target));
});

if (sessionStorage.receipt) {
  report(JSON.parse(sessionStorage.receipt));
  sessionStorage.removeItem("receipt");
}
