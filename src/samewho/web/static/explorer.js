// Pointing, the keyboard, and selections. Reading and correcting work without it.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function shortcuts() {
  addEventListener("keydown", (event) => {
    const typing = event.target.closest("input:not([type=checkbox]), textarea, select");
    if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const control = all("[data-key]").find((each) => each.dataset.key === event.key.toLowerCase());
    if (!control) return;
    event.preventDefault();
    if (control.matches("input")) control.select();
    else control.click();
  });
}

// A second press while the first is on its way would decide twice.
function sendOnce() {
  let sending = false;
  addEventListener("submit", (event) => {
    const form = event.target;
    if (form.method !== "post") return;
    if (sending) return event.preventDefault();
    sending = true;
    document.body.setAttribute("aria-busy", "true");
    // The user may stop the request, and no event says so.
    setTimeout(release, 15000);
  });
  function release() {
    sending = false;
    document.body.removeAttribute("aria-busy");
  }
  addEventListener("pageshow", release);
}

// Ticked documents are remembered from one page of an entity to the next.
function selection(form) {
  const key = form.dataset.remember;
  const boxes = all("input[type=checkbox]", form);
  const bar = form.querySelector(".selection");
  if (!bar) return;
  const chosen = new Set(key ? JSON.parse(sessionStorage.getItem(key) ?? "[]") : []);
  for (const box of boxes) box.checked ||= chosen.has(box.value);

  function update() {
    for (const box of boxes) box.checked ? chosen.add(box.value) : chosen.delete(box.value);
    if (key) sessionStorage.setItem(key, JSON.stringify([...chosen]));
    bar.hidden = !chosen.size;
    bar.querySelector("[role=status]").textContent = `${chosen.size} selected`;
    bar.querySelector(".primary").disabled = chosen.size < Number(form.dataset.needs);
  }
  form.addEventListener("change", update);
  form.addEventListener("reset", () => {
    chosen.clear();
    setTimeout(update);
  });
  form.addEventListener("formdata", ({ formData }) => {
    if (!key) return;
    formData.delete("documents");
    for (const id of chosen) formData.append("documents", id);
    sessionStorage.removeItem(key);
  });
  update();
}

function reader(root) {
  const text = root.querySelector(".text");
  const panel = root.querySelector(".inspector");
  const mentions = all(".mention", text);
  let chosen = null;
  let current = mentions[0];

  function light(element) {
    const thread = (element ?? chosen)?.dataset.thread;
    for (const each of all(".lit", root)) each.classList.remove("lit");
    if (thread) for (const each of all(`[data-thread="${thread}"]`, root)) each.classList.add("lit");
  }

  // The text is one stop for the Tab key, and the arrows move inside it.
  function moveTo(mention) {
    current.tabIndex = -1;
    current = mention;
    current.tabIndex = 0;
  }

  async function choose(mention) {
    chosen = mention;
    light(mention);
    panel.hidden ||= !mention;
    if (!mention || !root.dataset.link) return;
    const [start, end] = mention.dataset.span.split("-");
    const response = await fetch(`${root.dataset.link}&start=${start}&end=${end}`).catch(() => null);
    const html = response?.ok && (await response.text());
    if (chosen !== mention) return;
    // The server has escaped all the text in this fragment.
    if (html) panel.lastElementChild.innerHTML = html;
    else panel.lastElementChild.textContent = "The reason could not be loaded. Load the page again.";
    panel.hidden = false;
    panel.parentElement.scrollTop = 0;
    if (getComputedStyle(panel).position === "fixed") mention.scrollIntoView({ block: "start" });
  }

  function close() {
    if (!panel.hidden) chosen?.focus();
    choose(null);
  }

  for (const mention of mentions) Object.assign(mention, { tabIndex: -1, role: "button" });
  for (const type of ["pointerover", "focusin"]) {
    root.addEventListener(type, (event) => light(event.target.closest("[data-thread]")));
  }
  for (const type of ["pointerleave", "focusout"]) root.addEventListener(type, () => light(null));
  text.addEventListener("click", (event) => {
    const mention = event.target.closest(".mention");
    if (!getSelection().isCollapsed) return;
    if (mention) moveTo(mention);
    choose(mention);
  });
  text.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (step) {
      moveTo(mentions[mentions.indexOf(current) + step] ?? current);
      current.focus();
    } else if (event.key === "Enter" || event.key === " ") choose(current);
    else return;
    event.preventDefault();
  });
  panel.querySelector(".close").addEventListener("click", close);
  addEventListener("keydown", (event) => event.key === "Escape" && close());

  if (!current) return;
  chosen = mentions.find((mention) => mention.dataset.span.startsWith(`${root.dataset.at}-`)) ?? null;
  moveTo(chosen ?? current);
  light(chosen);
  if (chosen && chosen.getBoundingClientRect().bottom > innerHeight) chosen.scrollIntoView({ block: "center" });
}

shortcuts();
sendOnce();
all("form[data-needs]").forEach(selection);
all(".reader[data-at]").forEach(reader);
for (const button of all("[data-back]")) button.addEventListener("click", () => history.back());
for (const button of all("[data-example]")) {
  button.addEventListener("click", () => (button.form.elements.text.value = button.dataset.example));
}
