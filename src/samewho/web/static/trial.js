// Try it. The text stays in this tab, and is sent in the background, so that Back returns to it.

import { reader } from "./reader.js";

export function trial(form) {
  const { text, lang } = form.elements;
  const example = form.querySelector("[data-example]");
  const result = document.querySelector("#result");
  let latest = null;

  function keep(tried) {
    example.hidden = Boolean(text.value.trim());
    // A text that is far over the limit may not fit.
    if (text.value.length > 2 * form.dataset.longest) return sessionStorage.removeItem("trial");
    sessionStorage.setItem("trial", JSON.stringify({ text: text.value, lang: lang.value, tried }));
  }

  async function send() {
    keep(true);
    const body = new URLSearchParams(new FormData(form));
    latest = body;
    result.textContent = "Reading…";
    const html = await fetch(form.action, { method: "POST", body })
      .then((response) => response.text())
      .catch(() => "");
    if (latest !== body) return;
    const page = new DOMParser().parseFromString(html, "text/html");
    const answer = page.querySelector("#result, [role=alert]");
    result.replaceChildren(...(answer?.childNodes ?? ["The explorer did not answer. Is it still running?"]));
    result.querySelectorAll(".reader").forEach(reader);
  }

  form.addEventListener("input", () => keep(false));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send();
  });
  example.addEventListener("click", () => {
    text.value = example.dataset.example;
    text.focus();
    keep(false);
  });

  const kept = JSON.parse(sessionStorage.getItem("trial"));
  if (kept && !text.value) [text.value, lang.value] = [kept.text, kept.lang];
  if (kept?.tried) send();
  else keep(false);
}
