// Shows on the front page's map how far each exercise has got. A sign and a name tell it, as well as a colour.
document.addEventListener("DOMContentLoaded", () => {
  const key = document.querySelector(".iva-key");
  if (!key) return;
  const STATES = {
    done: {sign: "✓", words: "done", isAlwaysListed: true},
    wrong: {sign: "✗", words: "wrong", isAlwaysListed: true},
    partial: {sign: "◐", words: "passing the visible tests"},
    written: {sign: "✎", words: "written but not checked"},
    untried: {sign: "○", words: "untried", isAlwaysListed: true},
  };
  const links = [...document.querySelectorAll("a[data-answer]")];

  function mark(chip, state, text) {
    chip.className = "iva-chip";
    chip.dataset.state = state;
    chip.textContent = `${STATES[state].sign} ${text}`;
    return chip;
  }

  function show() {
    for (const link of links) {
      const {lesson, answer, number, heading} = link.dataset, state = ivaAnswers.state(lesson, answer);
      mark(link, state, number);
      link.title = link.ariaLabel = `${heading}: ${STATES[state].words}`;
    }
    key.replaceChildren("Your exercises, in this browser:");
    for (const [state, {words, isAlwaysListed}] of Object.entries(STATES)) {
      const count = links.filter(link => link.dataset.state === state).length;
      if (count || isAlwaysListed) key.append(" ", mark(document.createElement("span"), state, `${count} ${words}`));
    }
  }

  show();
  window.addEventListener("iva-answers", show);
});
