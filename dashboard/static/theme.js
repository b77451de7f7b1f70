// Runs before the first paint, so that a chosen theme never flashes the other one.
{
  const root = document.documentElement;
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  if (localStorage.theme) root.dataset.theme = localStorage.theme;

  const announce = () => document.dispatchEvent(new Event("themechange"));
  systemIsDark.addEventListener("change", announce);

  document.addEventListener("click", (event) => {
    if (!event.target.closest("#theme")) return;
    const system = systemIsDark.matches ? "dark" : "light";
    const next = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    // Choosing what the system has goes back to following the system.
    if (next === system) {
      delete root.dataset.theme;
      localStorage.removeItem("theme");
    } else {
      localStorage.theme = root.dataset.theme = next;
    }
    announce();
  });
}
