// The graph's zoom. It lives in a variable of the page, so that a refresh leaves it alone.

const STEP = 1.25;
const SMALLEST_AT_FIRST = 0.75;
const PADDING = 34;
let scale = 1;

function apply() {
  const drawing = document.querySelector("#graph svg");
  if (drawing) document.documentElement.style.setProperty("--graph-width", `${drawing.viewBox.baseVal.width * scale}px`);
}

const widthFitting = (frame) => (frame.clientWidth - PADDING) / frame.querySelector("svg").viewBox.baseVal.width;

function zoom(how) {
  const frame = document.querySelector("#graph");
  const { height } = frame.querySelector("svg").viewBox.baseVal;
  const fitting = Math.min(widthFitting(frame), (innerHeight * 0.75 - PADDING) / height, 1);
  const before = scale;
  scale = Math.min(Math.max({ in: scale * STEP, out: scale / STEP, fit: fitting }[how], 0.05), 4);
  const middle = [frame.scrollLeft + frame.clientWidth / 2, frame.scrollTop + frame.clientHeight / 2];
  apply();
  frame.scrollTo((middle[0] * scale) / before - frame.clientWidth / 2, (middle[1] * scale) / before - frame.clientHeight / 2);
}

document.addEventListener("click", ({ target }) => target.dataset.zoom && zoom(target.dataset.zoom));

document.querySelector("main").addEventListener("wheel", (event) => {
  if (!event.ctrlKey || !event.target.closest("#graph")) return;
  event.preventDefault();
  zoom(event.deltaY < 0 ? "in" : "out");
}, { passive: false });

document.addEventListener("refreshed", apply);

// A drawing that is a little too wide starts out whole.
const frame = document.querySelector("#graph");
if (frame) scale = Math.min(Math.max(widthFitting(frame), SMALLEST_AT_FIRST), 1);
apply();
