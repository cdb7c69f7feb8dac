// Folds the derivation that stands just before this script, and gives it buttons.
(box => {
  const steps = [...box.querySelectorAll(".iva-step")];
  // Until now each step has held the next, in a <details>, as it stays where no script may run.
  for (const step of steps) {
    box.querySelector(".iva-lines").append(step);
    step.append(...step.querySelectorAll(":scope > details > :not(summary)"));
    step.querySelectorAll(":scope > details").forEach(details => details.remove());
  }
  for (const part of [box, ...box.querySelectorAll("[class^=iva-]")]) part.removeAttribute("style");

  const bar = box.appendChild(Object.assign(document.createElement("div"), {className: "iva-buttons"}));
  let shown = 1, hinted = false;

  function addButton(label, name, action) {
    const button = Object.assign(document.createElement("button"), {type: "button", textContent: label});
    button.className = `iva-${name}`;
    button.onclick = () => {
      if (button.getAttribute("aria-disabled") === "true") return;
      action();
      refresh();
      bar.scrollIntoView({block: "nearest"});
    };
    return bar.appendChild(button);
  }

  function showUpTo(count) {
    shown = count;
    hinted = false;
  }

  const next = addButton("Next line", "next", () => showUpTo(shown + 1));
  const hint = addButton("Hint", "take-hint", () => hinted = true);
  const back = addButton("Back", "back", () => showUpTo(shown - 1));
  const all = addButton("Show all", "all", () => showUpTo(shown < steps.length ? steps.length : 1));
  const counter = bar.appendChild(document.createElement("span"));

  function refresh() {
    const finished = shown === steps.length;
    steps.forEach((step, index) => {
      step.classList.toggle("iva-folded", index >= shown);
      step.classList.toggle("iva-asked", index === shown);
      step.classList.toggle("iva-hinted", index === shown && hinted);
    });
    // Unlike `disabled`, this lets a button keep the keyboard's focus.
    next.setAttribute("aria-disabled", finished);
    hint.setAttribute("aria-disabled", finished || hinted);
    back.setAttribute("aria-disabled", shown === 1);
    all.textContent = finished ? "Start again" : "Show all";
    counter.textContent = `Line ${shown} of ${steps.length}`;
    const lines = box.querySelector(".iva-lines");
    lines.scrollTop = lines.scrollHeight;  // on a slide, the earlier lines move up out of the way
  }

  // These keys are ours. All others, such as Ctrl+S and Shift+Enter, stay JupyterLab's.
  bar.addEventListener("keydown", event => {
    const button = {ArrowRight: next, ArrowLeft: back, h: hint, Enter: event.target, " ": event.target}[event.key];
    if (!button || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    button.click();
  });
  refresh();
})(document.currentScript.previousElementSibling);
