// One press makes one decision. This is no module, so that it listens before the page can be pressed.
{
  // The second press of a double click lands on the next page, and nobody has read a page this soon.
  const UNREAD_MS = 600;
  // The user may stop a request, and no event says so.
  const LONGEST_REQUEST_MS = 15000;
  const root = document.documentElement;
  let timer;

  const hold = () => root.setAttribute("aria-busy", "true");
  const releaseAfter = (delay) => {
    clearTimeout(timer);
    timer = setTimeout(() => root.removeAttribute("aria-busy"), delay);
  };

  addEventListener("submit", (event) => {
    if (event.defaultPrevented || event.target.method !== "post") return;
    if (root.hasAttribute("aria-busy")) return event.preventDefault();
    hold();
    releaseAfter(LONGEST_REQUEST_MS);
    sessionStorage.setItem("pressed", "yes");
  });
  if (sessionStorage.getItem("pressed")) {
    sessionStorage.removeItem("pressed");
    hold();
    addEventListener("DOMContentLoaded", () => releaseAfter(UNREAD_MS));
  }
  // A page that the browser kept for Back may show what is no longer so.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}
