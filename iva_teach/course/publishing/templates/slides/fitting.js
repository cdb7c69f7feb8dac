// Makes each slide's content as large as its room allows. What still does not fit is shrunk, and never cut.
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const overflows = box => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
const PICTURES = ":scope > img.iva-figure, :scope > .iva-frames > img";
const LOWEST_PICTURE = 170;  // pixels

// The size at which a picture is drawn within its box.
function drawnSize(picture) {
  const ratio = picture.naturalWidth / picture.naturalHeight || 1;
  const width = Math.min(picture.offsetWidth, picture.offsetHeight * ratio);
  return {width, height: width / ratio};
}

function isSqueezed(picture) {
  const {width, height} = drawnSize(picture);
  return height < LOWEST_PICTURE && width < picture.offsetWidth - 2;
}

function isTooFull(body) {
  const boxes = [body, ...body.querySelectorAll(".iva-frames, .iva-fitted")];
  return boxes.some(overflows) || [...body.querySelectorAll(PICTURES)].some(isSqueezed);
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

// Code is made smaller, as far as 20 px, before its lines are broken.
function fitCode(code) {
  code.style.whiteSpace = "pre";
  for (let size = 27; overflows(code) && size >= 20; size--) code.style.fontSize = `${size}px`;
  code.style.whiteSpace = "";
}

// A caption keeps the room of its longest text, so that the picture stays still while a slider moves.
function reserveCaption(widget) {
  const caption = widget.querySelector(".iva-caption"), opening = caption.textContent;
  const captions = JSON.parse(widget.querySelector("script").textContent).frames.map(frame => frame.caption);
  caption.textContent = captions.reduce((longest, each) => each.length > longest.length ? each : longest);
  caption.style.minHeight = `${caption.offsetHeight}px`;
  caption.textContent = opening;
}

// A line that follows folded ones is marked, with any inequality among them, lest a chain read as equal.
function markGaps(steps) {
  let folded = [];
  for (const step of steps) {
    delete step.dataset.gap;
    if (step.matches(".iva-folded")) {
      folded.push(step.dataset.relation);
    } else if (folded.length) {
      step.dataset.gap = ["•••", ...new Set(folded.filter(Boolean))].join(" ");
      folded = [];
    }
  }
}

// Shows the first `count` lines, and folds middle ones until they fit. Returns how many stay.
// The earliest go first, but inequalities and the line before the latest go last.
function showLines(box, count) {
  const steps = [...box.querySelectorAll(".iva-step")];
  steps.forEach((step, index) => {
    step.classList.toggle("iva-folded", index > count);
    step.classList.toggle("iva-asked", index === count);
    step.classList.toggle("iva-latest", index === count - 1);
  });
  const worth = step => step === steps[count - 2] ? 2 : step.dataset.relation ? 1 : 0;
  const middle = steps.slice(1, count - 1).sort((one, other) => worth(one) - worth(other));
  markGaps(steps);
  while (overflows(box) && middle.length) {
    middle.shift().classList.add("iva-folded");
    markGaps(steps);
  }
  return Math.min(count, 2) + middle.length;
}

// One size serves every click. It is over 28 px if all lines fit, and under it to keep the last two in view.
function fitDerivation(box) {
  box.classList.add("iva-fitted");
  const counts = [...box.querySelectorAll(".iva-step")].map((_, index) => index + 1).reverse();
  const keeps = lines => counts.every(count => showLines(box, count) >= Math.min(lines, count) && !overflows(box));
  for (let size = 32; size > 4; size -= 2) {
    box.style.fontSize = `${size}px`;
    if (keeps(size > 28 ? Infinity : size > 24 ? 3 : 2)) break;
  }
  showLines(box, 1);
}

function placeVote(body) {
  const picture = body.querySelector(PICTURES), widgets = body.querySelectorAll(".iva-frames");
  const layouts = body.children.length === 2 ? ["iva-beside", "iva-stacked"] : ["iva-stacked"];
  const widths = layouts.map(layout => {
    body.classList.add(layout);
    widgets.forEach(reserveCaption);
    const width = isTooFull(body) ? 0 : drawnSize(picture).width;
    widgets.forEach(widget => widget.querySelector(".iva-caption").style.minHeight = "");
    body.classList.remove(layout);
    return width;
  });
  body.classList.add(layouts[widths.indexOf(Math.max(...widths))]);
}

// A slide of a few words has them larger, as far as its formulas leave room.
function enlarge(body) {
  const formulas = [...body.querySelectorAll("mjx-container > svg")];
  const isNarrowed = formula => formula.width.baseVal.value > body.clientWidth;
  body.classList.add("iva-roomy");
  for (const size of [38, 34, 30]) {
    body.style.fontSize = `${size}px`;
    if (!isTooFull(body) && !formulas.some(isNarrowed)) return;
  }
  body.classList.remove("iva-roomy");
  body.style.fontSize = "";
}

function fit(body) {
  if (body.querySelector(".iva-vote") && body.querySelector(PICTURES)) placeVote(body);
  body.querySelectorAll(".iva-frames:has(script)").forEach(reserveCaption);
  body.querySelectorAll(".iva-derivation").forEach(fitDerivation);
  if (!body.matches(":is(.iva-title-slide, .iva-flows) > *, :has(img, pre, .iva-derivation)")) enlarge(body);
  if (isTooFull(body)) body.style.fontSize = "28px";
  for (let zoom = 0.95; isTooFull(body) && zoom > 0.05; zoom *= 0.95) body.style.zoom = zoom;
}
