// Draws each <canvas data-chart>. Labels are painted on the canvas, so they are never markup.

const drawn = new Map();

/** A colour from the style sheet, resolved for the present theme. */
function colour(name) {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(--${name})`;
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved;
}

function configuration({ type, labels, series }) {
  const ticks = { color: colour("muted"), font: { family: getComputedStyle(document.body).fontFamily, size: 11 } };
  const axis = { stacked: true, border: { display: false } };
  const datasets = series.map(({ label, values, tone }) => ({
    label,
    data: values,
    borderColor: colour(tone),
    backgroundColor: colour(type === "line" ? `${tone}-wash` : tone),
    ...(type === "line" ? { fill: true, borderWidth: 1.5, pointRadius: 0 } : { borderRadius: 2 }),
  }));
  return {
    type,
    data: { labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      plugins: { legend: { display: false }, tooltip: { displayColors: false } },
      scales: {
        x: { ...axis, grid: { display: false }, ticks: { ...ticks, maxRotation: 0, maxTicksLimit: 5 } },
        y: { ...axis, beginAtZero: true, grid: { color: colour("rule"), drawTicks: false },
             ticks: { ...ticks, precision: 0, maxTicksLimit: 4, padding: 8 } },
      },
    },
  };
}

async function draw({ again = false } = {}) {
  if (!drawn.size && !document.querySelector("canvas[data-chart]")) return;
  await Promise.all([import("./vendor/chart.umd.min.js"), document.fonts.ready]);
  for (const [canvas, { chart, data }] of drawn) {
    if (again || !canvas.isConnected || canvas.dataset.chart !== data) {
      chart.destroy();
      drawn.delete(canvas);
    }
  }
  for (const canvas of document.querySelectorAll("canvas[data-chart]")) {
    const data = canvas.dataset.chart;
    if (!drawn.has(canvas)) drawn.set(canvas, { data, chart: new Chart(canvas, configuration(JSON.parse(data))) });
  }
}

document.addEventListener("refreshed", () => draw());
document.addEventListener("themechange", () => draw({ again: true }));
draw();
