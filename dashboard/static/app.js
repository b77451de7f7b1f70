import "./actions.js";
import "./charts.js";
import "./editor.js";
import "./keys.js";
import "./several.js";
import "./zoom.js";

const switcher = document.querySelector(".switcher");

document.addEventListener("click", ({ target }) => {
  if (!switcher.contains(target)) switcher.open = false;
});

// A date field has no placeholder that a style sheet could tell from a value.
document.addEventListener("input", ({ target }) => {
  if (target.type === "date") target.classList.toggle("chosen", target.value !== "");
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && switcher.open) {
    switcher.open = false;
    switcher.querySelector("summary").focus();
  }
});
