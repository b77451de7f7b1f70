// Choosing several memories in the list, and changing them at once.

import { enqueue } from "./actions.js";
import { post } from "./server.js";

const boxes = () => [...document.querySelectorAll("input[name=chosen]")];
const chosen = () => boxes().filter((box) => box.checked);

function show() {
  const bar = document.querySelector("#several");
  if (!bar) return;
  const count = chosen().length;
  const indeterminate = count > 0 && count < boxes().length;
  Object.assign(bar.querySelector("#choose-all"), { checked: count > 0 && !indeterminate, indeterminate });
  bar.querySelector("#chosen").textContent = count ? `${count} chosen` : "Choose all on this page";
  bar.querySelector(".actions").hidden = !count;
}

document.addEventListener("change", ({ target }) => {
  if (target.id === "choose-all") for (const box of boxes()) box.checked = target.checked;
  show();
});

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.several) return;
  const ids = chosen().map((box) => box.value);
  for (const box of boxes()) box.checked = false;
  document.querySelector("#choose-all").focus();
  show();
  enqueue(() => post(target.dataset.several, { ids }));
});

document.addEventListener("refreshed", show);
