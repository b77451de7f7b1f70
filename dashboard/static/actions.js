// Buttons and small forms with `data-post` send JSON there, in the order that they were pressed.

import { refresh } from "./live.js";
import { post, valuesOf } from "./server.js";
import { toast } from "./toast.js";

/** A second click this soon is a double click, not a decision on the case that slid under it. */
const DOUBLE_CLICK = 200;

let queue = Promise.resolve();
let waiting = 0;
let lastClick = 0;
/** Ids of the cases that were decided here, and that the server may not have settled yet. */
const decided = new Set();
/** Addresses that undo what was done on this page, the latest last. */
const undos = [];

export const landings = () => [...document.querySelectorAll("[data-landing]:not([hidden])")];

export function report({ message, notes, undo }) {
  if (undo) undos.push(undo);
  toast([message, ...notes].join(" "), { undo: undos.length && undo !== null && undoLast, stays: notes.length > 0 });
}

/** `work` resolves to a receipt. The page is fetched again once nothing else waits. */
export function enqueue(work) {
  waiting++;
  queue = queue.then(async () => {
    const focused = document.activeElement;
    const position = landings().indexOf(focused.closest("[data-landing]"));
    try {
      report(await work());
    } catch (error) {
      toast(error.message, { failed: true, stays: true });
    }
    if (--waiting) return;
    decided.clear();
    await refresh();
    hideDecided();
    // What had the focus is often gone now, and a keyboard would have to start again from the top.
    if (document.activeElement === document.body) land(position);
  });
}

export function undoLast() {
  enqueue(async () => {
    if (!undos.length) return { message: "There is nothing to undo.", notes: [] };
    return follow({ ...(await post(undos.pop())), undo: undefined });
  });
}

/** A record's page goes with the record when a change gives it another id. */
function follow(receipt) {
  if (document.querySelector(".record") && receipt.page) history.replaceState(null, "", receipt.page);
  return receipt;
}

function land(position) {
  const next = landings()[Math.max(position, 0)] ?? landings().at(-1) ?? document.querySelector("main");
  next.focus({ preventScroll: true });
}

function hideDecided() {
  for (const card of document.querySelectorAll(".case")) card.hidden = decided.has(card.id);
}

function decide(button) {
  const { post: address, body = "{}" } = button.dataset;
  const card = button.closest(".case");
  if (card) {
    const position = landings().indexOf(card);
    decided.add(card.id);
    hideDecided();
    land(position);
  }
  enqueue(() => post(address, JSON.parse(body)).then(follow));
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-post]");
  if (!button) return;
  const isDouble = event.detail === 2 && event.timeStamp - lastClick < DOUBLE_CLICK;
  lastClick = event.timeStamp;
  if (!isDouble) decide(button);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.post) return;
  event.preventDefault();
  const fields = valuesOf([...form.elements].filter((field) => field.name));
  enqueue(() => post(form.dataset.post, fields).then((receipt) => (form.reset(), receipt)));
});

document.addEventListener("refreshed", hideDecided);

addEventListener("beforeunload", (event) => waiting > 1 && event.preventDefault());

if (sessionStorage.receipt) {
  report(JSON.parse(sessionStorage.receipt));
  sessionStorage.removeItem("receipt");
}
