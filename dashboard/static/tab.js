// A tab stays with the project that it was opened for, even if another's dashboard takes the port.
// It runs before the first paint, so that the other project is never shown in its place.
{
  const served = document.documentElement.dataset.site;
  // Only a launch link is redirected, and to follow one is to ask for its project.
  const launched = performance.getEntriesByType("navigation")[0]?.redirectCount > 0;
  if (launched || !sessionStorage.site) sessionStorage.site = served;
  if (sessionStorage.site !== served) {
    const refused = new URL(location.href);
    refused.searchParams.set("tab", sessionStorage.site);
    document.documentElement.hidden = true;
    location.replace(refused);
  }
}
