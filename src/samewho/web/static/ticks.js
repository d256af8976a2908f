// Ticks last from page to page while what they are on stays in one state. The bar lists them all.

export function ticks(form) {
  const boxes = [...form.querySelectorAll("input[type=checkbox]")];
  const bar = form.querySelector(".selection");
  if (!bar) return;
  const key = `ticks ${[...form.querySelectorAll("[name=states]")].map((input) => input.value)}`;
  // Each ticked value, with its label.
  const chosen = new Map(JSON.parse(sessionStorage.getItem(key) ?? "[]"));

  function item([value, label]) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: label });
    button.ariaLabel = `Untick ${label}`;
    button.addEventListener("click", () => {
      chosen.delete(value);
      show();
    });
    const entry = document.createElement("li");
    entry.append(button);
    return entry;
  }

  function show() {
    sessionStorage.setItem(key, JSON.stringify([...chosen]));
    for (const box of boxes) box.checked = chosen.has(box.value);
    bar.hidden = !chosen.size;
    bar.querySelector("[role=status]").textContent = `${chosen.size} selected`;
    bar.querySelector(".ticked").replaceChildren(...[...chosen].map(item));
    bar.querySelector(".primary").disabled = chosen.size < Number(form.dataset.needs);
  }

  form.addEventListener("change", ({ target }) => {
    if (target.checked) chosen.set(target.value, target.dataset.label);
    else chosen.delete(target.value);
    show();
  });
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    chosen.clear();
    show();
  });
  form.addEventListener("formdata", ({ formData }) => {
    const name = form.dataset.ticks;
    formData.delete(name);
    for (const value of chosen.keys()) formData.append(name, value);
    sessionStorage.removeItem(key);
  });
  show();
}
