// A text with its mentions: pointing, the keyboard, the reason for a link, and selected words.

export function reader(root) {
  const all = (selector) => [...root.querySelectorAll(selector)];
  const text = root.querySelector(".text");
  const panel = root.querySelector(".inspector");
  const mentions = all(".text .mention");
  const stored = Boolean(root.dataset.link);
  let chosen = null;
  let current = mentions[0];

  function light(element) {
    const thread = (element ?? chosen)?.dataset.thread;
    for (const each of all(".lit")) each.classList.remove("lit");
    if (thread) for (const each of all(`[data-thread="${thread}"]`)) each.classList.add("lit");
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
    if (!stored) return;
    // So that Back, and loading the page again, return to it.
    history.replaceState({ chosen: mention?.dataset.span }, "");
    if (!mention) return;
    const [start, end] = mention.dataset.span.split("-");
    const response = await fetch(`${root.dataset.link}&start=${start}&end=${end}`).catch(() => null);
    const html = response?.ok && (await response.text());
    if (chosen !== mention) return;
    // The server has escaped all the text in this fragment.
    if (html) panel.lastElementChild.innerHTML = html;
    else panel.lastElementChild.textContent = "The reason could not be loaded. Load the page again.";
    panel.hidden = false;
    panel.scrollTop = panel.parentElement.scrollTop = 0;
    if (getComputedStyle(panel).position === "fixed") mention.scrollIntoView({ block: "start" });
  }

  function close() {
    if (panel.hidden) return stored || choose(null);
    chosen?.focus();
    choose(null);
  }

  function onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const here = mentions.indexOf(current);
    const place = { ArrowRight: here + 1, ArrowLeft: here - 1, Home: 0, End: mentions.length - 1 }[event.key];
    if (place !== undefined) (mentions[place] ?? current).focus();
    else if (event.key === "Enter" || event.key === " ") choose(current);
    else return;
    event.preventDefault();
  }

  for (const mention of mentions) Object.assign(mention, { tabIndex: -1, role: "button" });
  for (const type of ["pointerover", "focusin"]) {
    root.addEventListener(type, (event) => light(event.target.closest("[data-thread]")));
  }
  for (const type of ["pointerleave", "focusout"]) root.addEventListener(type, () => light(null));
  text.addEventListener("focusin", (event) => moveTo(event.target));
  text.addEventListener("click", (event) => getSelection().isCollapsed && choose(event.target.closest(".mention")));
  text.addEventListener("keydown", onKey);
  panel.querySelector(".close").addEventListener("click", close);
  addEventListener("keydown", (event) => event.key === "Escape" && root.isConnected && close());
  if (stored) offerSelectedWords(root, text);

  if ("passage" in root.dataset) showPassage(root, text);
  if (!current) return;
  const spanning = (span) => mentions.find((mention) => mention.dataset.span === span);
  const { at, end } = root.dataset;
  const earlier = spanning(history.state?.chosen);
  const asked = spanning(`${at}-${end}`) ?? mentions.findLast((m) => m.dataset.span.startsWith(`${at}-`));
  chosen = earlier ?? ("passage" in root.dataset ? null : asked) ?? null;
  moveTo(chosen ?? current);
  light(chosen);
  if (chosen && chosen.getBoundingClientRect().bottom > innerHeight) chosen.scrollIntoView({ block: "center" });
  if (earlier) choose(earlier);
}

// Lights the passage that a search found, and brings it into view.
function showPassage(root, text) {
  const range = new Range();
  const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
  const [start, end] = [Number(root.dataset.at), Number(root.dataset.end)];
  range.selectNodeContents(text);
  for (let offset = Number(root.dataset.start); offset < end && walker.nextNode(); ) {
    const points = [...walker.currentNode.data];
    const within = (place) => [walker.currentNode, points.slice(0, place - offset).join("").length];
    if (offset <= start && start < offset + points.length) range.setStart(...within(start));
    if (end <= offset + points.length) range.setEnd(...within(end));
    offset += points.length;
  }
  if (CSS.highlights) CSS.highlights.set("found", new Highlight(range));
  scrollBy(0, range.getBoundingClientRect().top - innerHeight / 3);
}

// The page's text has the document's own characters, one for one. An offset counts code points.
function offerSelectedWords(root, text) {
  const bar = root.querySelector(".marking");
  const length = (string) => [...string].length;
  document.addEventListener("selectionchange", () => {
    const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
    // Pressing the bar may clear the selection before the click arrives.
    if (bar.matches(":active, :hover")) return;
    const words = range && text.contains(range.commonAncestorContainer) ? range.toString() : "";
    bar.hidden = !words.trim();
    if (bar.hidden) return;
    const before = new Range();
    before.setStart(text, 0);
    before.setEnd(range.startContainer, range.startOffset);
    const start = Number(root.dataset.start) + length(before.toString());
    bar.querySelector("[role=status]").textContent = `“${words.trim()}”`;
    bar.querySelector("a").href = `${root.dataset.assign}&start=${start}&end=${start + length(words)}`;
  });
}
