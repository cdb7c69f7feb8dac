// A notebook's cells were not written to fit a slide, so what is left over goes on to further slides.
const ALONE = ".iva-derivation, .iva-frames";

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
  const parts = partsOf(block), rest = block.cloneNode(true), total = parts.length;
  while (body.scrollHeight > body.clientHeight + 1 && parts.length > 1) parts.pop().remove();
  if (parts.length === total) return [];
  partsOf(rest).slice(0, parts.length).forEach(part => part.remove());
  if (rest.matches("ol")) rest.start = block.start + parts.length;
  return [rest];
}

// Fills `body` from `queue`. A heading stays with what follows it.
function fill(body, queue) {
  while (queue.length) {
    const block = queue.shift(), isFirst = !body.querySelector(":scope > :not(h1, h2, h3, h4)");
    body.append(block);
    const picture = block.matches("img.iva-figure") && drawnSize(block);
    const fits = !isTooFull(body) && !(picture && picture.width < 0.8 * body.clientWidth);
    if (isFirst && (!fits || block.matches(ALONE))) return queue.unshift(...block.matches(ALONE) ? [] : cut(block, body));
    if (!fits || block.matches(ALONE)) {
      do queue.unshift(body.removeChild(body.lastElementChild));
      while (body.lastElementChild.matches("h1, h2, h3, h4"));
      return;
    }
  }
}

function flow(section) {
  const queue = [...section.querySelector(".iva-body").children];
  queue.forEach(block => block.remove());
  const empty = section.cloneNode(true);
  fill(section.querySelector(".iva-body"), queue);
  while (queue.length) {
    section = section.insertAdjacentElement("afterend", empty.cloneNode(true));
    fill(section.querySelector(".iva-body"), queue);
  }
}
