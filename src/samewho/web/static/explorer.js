// Starts what each page needs. Reading and correcting work without it.

import { reader } from "./reader.js";
import { ticks } from "./ticks.js";
import { trial } from "./trial.js";

const all = (selector) => [...document.querySelectorAll(selector)];

function shortcut(event) {
  const typing = event.target.closest("input:not([type=checkbox], [type=radio]), textarea, select");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = all("[data-key]").find((each) => each.dataset.key === event.key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) control.select();
  else control.click();
}

// A form that takes an entity away leads back to the list as the user left it.
function rememberTheList() {
  if (location.pathname === "/") {
    const query = new URLSearchParams(location.search);
    query.delete("done");
    sessionStorage.setItem("list", query.size ? `/?${query}` : "/");
  }
  for (const input of all("[data-to-list]")) input.value = sessionStorage.getItem("list") ?? input.value;
}

addEventListener("keydown", shortcut);
rememberTheList();
all("form[data-needs]").forEach(ticks);
all(".reader[data-at]").forEach(reader);
all("form.trial").forEach(trial);
for (const button of all("[data-back]")) button.addEventListener("click", () => history.back());
