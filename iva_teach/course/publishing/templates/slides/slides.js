// Fits the slides once their formulas are set, starts reveal.js, and sees to the keys.
MathJax = {
  tex: {macros: {new: [String.raw`\bbox[2px,background-color:##E69F0044]{#1}`, 1]}},
  options: {enableMenu: false},
  startup: {pageReady: () => MathJax.startup.defaultPageReady().then(present)},
};

const CONTROLS = "audio, video, button, input, select, summary";
const CONTROLS_OWN_KEYS = ["Tab", "Shift", "Enter", "Home", "End"];
const NUDGES = {"+": 1, "=": 1, "-": -1};

// Moves the control that has the focus, or else the slide's first.
function nudge(by) {
  const slide = Reveal.getCurrentSlide();
  const field = slide.querySelector(":is(input, select):focus") ?? slide.querySelector("input, select");
  if (!field) return;
  if (field.matches("input")) field.stepUp(by);
  else if (field.options[field.selectedIndex + by]) field.selectedIndex += by;
  field.dispatchEvent(new Event("input", {bubbles: true}));
}

function playOrPause(number) {
  const slide = Reveal.getCurrentSlide();
  if (!slide.querySelector(".iva-players audio")) slide.querySelector("button[name=listen]")?.click();
  const player = slide.querySelectorAll("audio")[number - 1];
  if (player?.paused) player.play().catch(() => {});  // it may be paused again before it starts
  else player?.pause();
}

// A control keeps only a few keys. For any other it gives up the focus, and reveal.js then takes the key.
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches(".jump-to-slide-input")) return;
  const control = event.target.closest(CONTROLS);
  if (event.key in NUDGES) {
    event.preventDefault();
    nudge(NUDGES[event.key]);
  } else if (control && CONTROLS_OWN_KEYS.includes(event.key)) {
    event.stopPropagation();
  } else {
    control?.blur();
    if (/^[1-9]$/.test(event.key)) playOrPause(event.key);
  }
}

// A player's own buttons hide their keys from the page, so it may not keep the focus.
function releasePlayer({target}) {
  if (!target.matches("audio, video")) return;
  target.tabIndex = -1;
  setTimeout(() => target.blur());
}

function refresh() {
  const current = Reveal.getCurrentSlide();
  for (const slide of Reveal.getSlides()) slide.firstElementChild.inert = slide !== current;
  for (const box of current.querySelectorAll(".iva-derivation"))
    showLines(box, 1 + box.querySelectorAll(".iva-step.visible").length);
  showNotesToSpeaker();
}

async function present() {
  const all = selector => document.querySelectorAll(selector);
  await Promise.allSettled([...document.images].map(picture => picture.decode()));
  document.head.append(...all(".slides style"));
  all(".iva-body > script").forEach(script => script.remove());
  all(".math:not(.iva-displayed)").forEach(keepPunctuation);
  all(".iva-body .highlight pre").forEach(fitCode);
  all("section:has(> .iva-flows)").forEach(flow);
  all(".iva-body").forEach(fit);
  all(".iva-slide > footer").forEach((footer, index) => footer.textContent = index ? index + 1 : "");
  all(".iva-controls, audio").forEach(controls => controls.dataset.preventSwipe = "");
  addEventListener("keydown", onKey, {capture: true});
  for (const event of ["focusin", "play", "pause", "seeked", "volumechange"])
    addEventListener(event, releasePlayer, {capture: true});
  for (const event of ["input", "click"]) addEventListener(event, showSlidesToSpeaker);
  for (const event of ["ready", "slidechanged", "fragmentshown", "fragmenthidden"]) Reveal.on(event, refresh);
  Reveal.on("slidechanged", () => isSpeakerOpen() && inSpeaker("body > .iva-notes").scrollTo(0, 0));
  Reveal.initialize({
    width: 1280, height: 720, margin: 0, maxScale: 4, center: false, controls: false, hash: true,
    navigationMode: "linear", transition: "none", scrollActivationWidth: null,
  });
  Reveal.addKeyBinding({keyCode: 83, key: "S", description: "Speaker's notes"}, openSpeaker);
  Reveal.registerKeyboardShortcut("+ , -", "Move a slider. Tab chooses which");
  Reveal.registerKeyboardShortcut("1 to 9", "Play or pause that sound");
}
