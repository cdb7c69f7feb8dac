// Deals the blocks out on to slides that they fit, at full size, and then starts reveal.js.
MathJax = {
  options: {enableMenu: false},
  startup: {pageReady: () => MathJax.startup.defaultPageReady().then(present)},
};

const ALONE = ".iva-derivation, .iva-frames";
const CONTROLS = "audio, button, input, select, summary";
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const overflows = body => body.scrollHeight > body.clientHeight + 1;
const isTooWide = body => body.scrollWidth > body.clientWidth + 1;

function* flatten(blocks) {
  for (const block of blocks) {
    if (block.matches(".iva-still")) {
      yield* flatten([...block.children]);
    } else if (block.matches("style")) {
      document.head.append(block);
    } else if (!block.matches("script")) {
      yield block;
    }
  }
}

// The rows, items or lines between which a block may be cut.
function partsOf(block) {
  const code = block.matches("pre") ? block : block.querySelector(".highlight > pre, :scope.highlight > pre");
  if (!code) return [...block.querySelectorAll("tbody > tr, :scope > li")];
  if (!code.querySelector(".iva-code-line"))
    code.innerHTML = code.innerHTML.replace(/.*\n|.+/g, line => `<span class="iva-code-line">${line}</span>`);
  return [...code.querySelectorAll(".iva-code-line")];
}

// Cuts the end off `block` until `body` holds it, and returns that end as a block, if there is one.
function cut(block, body) {
  const parts = partsOf(block), rest = block.cloneNode(true);
  const total = parts.length;
  while (overflows(body) && parts.length > 1) parts.pop().remove();
  if (parts.length === total) return null;
  // Code is better cut at a blank line, if that leaves half of it.
  const blank = parts.findLastIndex(part => part.textContent === "\n");
  if (blank > parts.length / 2) parts.splice(blank + 1).forEach(part => part.remove());
  partsOf(rest).slice(0, parts.length).forEach(part => part.remove());
  if (rest.matches("ol")) rest.start = block.start + parts.length;
  return rest;
}

// A slide of a few words has them larger, as far as its formulas leave room.
function enlarge(body) {
  if (body.querySelector(`pre, img, table, audio, .iva-title-slide, ${ALONE}`)) return;
  const formulas = [...body.querySelectorAll("mjx-container > svg")];
  for (const size of ["34px", "30px", "27px", ""]) {
    body.style.fontSize = size;
    const widths = [body.scrollWidth, ...formulas.map(formula => formula.width.baseVal.value)];
    if (!overflows(body) && Math.max(...widths) <= body.clientWidth) return;
  }
}

// What can be neither cut nor moved is made smaller, so that none of it is lost.
function shrink(body, blocks, isCut) {
  for (let zoom = 0.95; isCut(body) && zoom > 0.05; zoom *= 0.95)
    for (const block of blocks.filter(block => !block.matches(ALONE))) block.style.zoom = zoom;
}

// A browser would break the line between a formula and the full stop after it.
function keepPunctuation(formula) {
  const after = formula.nextSibling, marks = after?.nodeType === Node.TEXT_NODE && after.data.match(/^[.,;:?)]+/);
  if (!marks) return;
  after.splitText(marks[0].length);
  const pair = element("span", {className: "iva-unbroken"});
  formula.before(pair);
  pair.append(formula, after);
}

function deal() {
  const source = document.querySelector(".iva-blocks"), deck = source.parentElement;
  const queue = [...flatten([...source.children])];
  let body = null, topic = "";

  function newSlide() {
    const slide = deck.appendChild(element("section"));
    body = slide.appendChild(element("div", {className: "iva-body"}));
    const footer = slide.appendChild(element("div", {className: "iva-footer"}));
    footer.append(element("span", {textContent: topic}), element("span"));
  }

  while (queue.length) {
    const block = queue.shift();
    const onlyHeadings = body && [...body.children].every(child => child.matches("h1, h2, h3"));
    if (block.matches(".iva-break")) {
      body = null;
      continue;
    }
    if (block.matches("h1, h2")) topic = block.textContent;
    if (!body || block.matches(ALONE)) newSlide();
    body.append(block);
    shrink(body, [block], isTooWide);
    if (block.matches(ALONE)) {
      body = null;
    } else if (overflows(body) && body.children.length > 1 && !onlyHeadings) {
      // Move on to a new slide, and take along a heading or a sentence that leads into this block.
      const before = block.previousElementSibling;
      const leadsIn = before.matches("h2, h3") || (before.matches("p") && block.querySelector("[display=true]"));
      const moved = leadsIn && body.children.length > 2 ? [before, block] : [block];
      moved.forEach(each => source.append(each));
      queue.unshift(...moved);
      body = null;
    } else if (overflows(body)) {
      const rest = cut(block, body);
      if (rest) queue.unshift(rest);
      if (block.matches("img.iva-figure")) block.style.height = `${block.height - body.scrollHeight + body.clientHeight}px`;
      body = null;
    }
  }
  source.remove();
  deck.querySelectorAll(".iva-body").forEach(enlarge);
  deck.querySelectorAll(".iva-body").forEach(body => shrink(body, [...body.children], overflows));
  deck.querySelectorAll(".iva-footer > :last-child").forEach((number, index, all) => {
    number.textContent = `${index + 1} / ${all.length}`;
  });
}

// A control keeps its own keys, except a clicker's. Moving on first unfolds the slide's derivation.
function onKey(event) {
  const onControl = event.target.closest(CONTROLS), isClicker = event.key.startsWith("Page");
  if (onControl && isClicker) event.target.blur();
  const forward = [" ", "ArrowRight", "ArrowDown", "PageDown"].includes(event.key) && !event.shiftKey;
  const next = Reveal.getCurrentSlide().querySelector('.iva-derivation .iva-next[aria-disabled="false"]');
  if (forward && next && (isClicker || !onControl) && !Reveal.isOverview()) {
    event.preventDefault();
    event.stopPropagation();
    next.click();
  }
}

function showOnlyThisSlide() {
  for (const slide of Reveal.getSlides())
    for (const part of slide.children) part.inert = slide !== Reveal.getCurrentSlide();
}

function present() {
  document.querySelectorAll(".math:not(.iva-displayed)").forEach(keepPunctuation);
  deal();
  for (const controls of document.querySelectorAll(".iva-controls, .iva-lines, audio"))
    controls.dataset.preventSwipe = "";
  document.addEventListener("keydown", onKey, {capture: true});
  Reveal.on("ready", showOnlyThisSlide);
  Reveal.on("slidechanged", showOnlyThisSlide);
  Reveal.initialize({
    width: 1280, height: 720, margin: 0, maxScale: 4, center: false, controls: false, hash: true,
    navigationMode: "linear", transition: "none", scrollActivationWidth: null,
    keyboardCondition: event => !document.activeElement.closest(CONTROLS) || ["f", "Escape"].includes(event.key),
  });
}
