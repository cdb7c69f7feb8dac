// Puts an editor and a Check button in place of each answer cell. All judging is done in Python.
document.addEventListener("DOMContentLoaded", () => {
  const {Editor, button, make} = ivaEditor;
  const ANSWERING = "iva_teach.course.in_page.answering";
  const REFUSED = "This browser is not saving your answers: its storage is blocked or full. ";
  const KEYS = "Shift+Enter runs it. Tab indents, and Esc then Tab moves on.";
  const VERDICTS = {
    done: () => "✓ Correct.",
    wrong: message => `✗ ${message}`,
    blank: () => "Not attempted yet: replace `raise NotImplementedError` with your code.",
    partial: () => "No visible test fails. This is not your mark: hidden tests will run when your work is marked.",
    ran: () => "It ran with no error. This cell has no check of its own.",
    unable: message => `This cannot run in the page. ${message} Your answer is kept, and goes into the notebook `
      + "that you download.",
    heard: () => "",
    halted: message => `${message} Your answer is kept.`,
  };
  const exercises = new Map();
  const withCode = words => words.split(/`([^`\n]+)`/).map((part, place) => place % 2 ? make("code", {}, part) : part);
  const texts = () => Object.fromEntries([...exercises].map(([name, each]) => [name, each.editor.text]));

  // A button that runs Python, with its Stop button, its progress, what it prints and its verdict.
  class Runner {
    constructor(words, exercise, onPress) {
      this.exercise = exercise;
      this.start = button(words, onPress, "iva-main");
      this.stop = button("Stop", () => this.running.abort());
      this.buttons = make("div", {className: "iva-buttons"}, this.start, this.stop);
      this.progress = make("div", {className: "iva-progress"});
      this.output = make("pre", {className: "iva-printed"});
      this.verdict = make("div", {className: "iva-verdict", role: "status"});
      this.parts = [this.buttons, this.progress, this.output, this.verdict];
      this.setRunning(null);
      this.show(null);
    }

    setRunning(running) {
      if (document.activeElement === this.stop) this.start.focus();
      this.running = running;
      this.start.ariaDisabled = Boolean(running);
      this.stop.hidden = this.progress.hidden = !running;
    }

    async call(name, values) {
      this.setRunning(new AbortController());
      this.output.replaceChildren();
      this.show(null);
      const words = make("span");
      this.progress.replaceChildren(make("progress", {ariaLabel: "Python is busy"}), words);
      try {
        return await ivaPython.call(`${ANSWERING}:${name}`, {...values, lesson: `lesson-${this.exercise.lesson}`}, {
          signal: this.running.signal,
          onProgress: text => words.textContent = text,
          onOutput: text => this.output.append(text),
          onRestart: () => this.output.replaceChildren(),
        });
      } catch (error) {
        return {state: "halted", message: error.message};
      } finally {
        this.setRunning(null);
      }
    }

    faultyLine({answer, line, code}) {
      const owner = exercises.get(answer);
      const where = owner === this.exercise ? `Line ${line}` : `${owner?.title}, line ${line}`;
      const label = owner ? button(where, () => owner.editor.goToLine(line), "iva-link") : "In the lesson";
      return make("div", {className: "iva-fault"}, label, ": ", make("code", {}, code));
    }

    show(verdict) {
      this.verdict.dataset.state = verdict?.state ?? "";
      this.verdict.replaceChildren();
      if (!verdict) return;
      const {state, message, example, lines = []} = verdict;
      this.verdict.append(make("p", {}, ...withCode(VERDICTS[state](message))), ...lines.map(this.faultyLine, this));
      if (example) this.verdict.append(make("pre", {}, example));
    }
  }

  class Exercise {
    constructor(box) {
      Object.assign(this, JSON.parse(box.dataset.exercise));
      this.start = this.start.replace(/\r\n?/g, "\n");
      this.title = headingOf(box);
      this.editor = new Editor(`Your answer: ${this.title}`, this.isCode, () => this.save(), () => this.check());
      this.seen = ivaAnswers.text(this.lesson, this.name);
      this.editor.text = this.seen ?? this.start;
      this.runner = new Runner(this.checks.length ? "Check" : "Run", this, () => this.check());
      this.warning = make("p", {className: "iva-warning", role: "alert"}, REFUSED,
        make("a", {href: "#your-answers"}, "Download them"), " before you leave this page.");
      this.versions = make("details", {className: "iva-versions"});
      this.startAgain = button("Start again", () => this.replace(this.start));
      if (this.isCode) {
        const touchKeys = [["Indent", () => this.editor.indent()], ["Unindent", () => this.editor.dedent()]];
        for (const [words, press] of touchKeys) {
          const key = button(words, press, "iva-touch");
          key.onmousedown = event => event.preventDefault();  // the keyboard stays up
          this.runner.buttons.append(key);
        }
      } else {
        this.runner.start.hidden = true;
      }
      const help = this.isCode ? make("span", {className: "iva-aside iva-keys"}, KEYS)
        : make("span", {className: "iva-aside"}, "Write in Markdown. A person marks this answer.");
      this.runner.buttons.append(this.startAgain, make("a", {href: "#your-answers"}, "Download…"), help);
      this.help = make("div", {className: "iva-hints"});
      this.offer(this.hints);
      box.replaceChildren(this.editor.element, this.warning, ...this.runner.parts, this.help, this.versions);
    }

    // Each hint is folded, and holds the next.
    offer(hints) {
      let holder = this.help;
      hints.forEach((hint, place) => {
        const summary = make("summary", {}, `Hint ${place + 1} of ${hints.length}`);
        holder = holder.appendChild(make("details", {}, summary, make("p", {}, ...withCode(hint))));
      });
    }

    isAnAttempt(text) {
      return text.trim() !== "" && text.trimEnd() !== this.start.trimEnd();
    }

    get isAttempted() {
      return this.isAnAttempt(this.editor.text);
    }

    hasHad(text) {
      return !this.isAnAttempt(text) || [this.editor.text, ...ivaAnswers.earlier(this.lesson, this.name)].includes(text);
    }

    setAside(text) {
      if (text !== null && this.isAnAttempt(text)) ivaAnswers.setAside(this.lesson, this.name, text);
    }

    save() {
      const stored = ivaAnswers.text(this.lesson, this.name);
      if (stored !== this.seen) this.setAside(stored);  // another tab's, which has not been shown here
      this.seen = this.isAttempted || !this.editor.text.trim() ? this.editor.text : null;
      ivaAnswers.save(this.lesson, this.name, this.seen);
    }

    replace(text) {
      if (text === this.editor.text) return;
      this.setAside(this.editor.text);
      this.editor.text = text;
      this.save();
    }

    async check() {
      if (this.runner.running) return;
      const {lesson, name, checks} = this, answers = texts();
      const saved = new Map([...exercises].map(([each, exercise]) => [each, exercise.seen]));
      const {used = [], hints = [], ...verdict} = await this.runner.call("check_answer", {name, checks, answers});
      // The check says this itself, and the verdict is about to.
      this.runner.output.textContent = this.runner.output.textContent.replace(/^✓ Correct\.\n/gm, "");
      if (verdict.state !== "halted") {
        const judged = Object.fromEntries([name, ...used].map(each => [each, saved.get(each) ?? null]));
        ivaAnswers.record(lesson, name, judged, verdict);
      }
      this.runner.show(verdict);
      if (!this.help.children.length) this.offer(hints);  // those of a lecturer's own exercise, which only Python knows
      this.editor.markLine(verdict.lines?.findLast(line => line.answer === name)?.line);
      this.refresh();
    }

    showVersions() {
      const earlier = ivaAnswers.earlier(this.lesson, this.name).filter(text => text !== this.editor.text).reverse();
      this.versions.hidden = !earlier.length;
      if (JSON.stringify(earlier) === this.shownVersions) return;
      this.shownVersions = JSON.stringify(earlier);
      const entries = earlier.flatMap(text => [make("pre", {}, text), button("Restore", () => this.replace(text))]);
      this.versions.replaceChildren(make("summary", {}, `Earlier versions (${earlier.length})`), ...entries);
    }

    // Follows what is stored, which another tab may have changed.
    refresh() {
      const stored = ivaAnswers.text(this.lesson, this.name);
      if (stored !== this.seen) {
        this.seen = stored;
        this.editor.text = stored ?? this.start;
      }
      const verdict = ivaAnswers.verdict(this.lesson, this.name), shown = this.runner.verdict;
      if (verdict && !this.runner.running && shown.dataset.state !== "halted" && JSON.stringify(verdict) !== this.known) {
        this.runner.show(verdict);
      }
      this.known = JSON.stringify(verdict);
      shown.classList.toggle("iva-outdated", !verdict && !["", "halted"].includes(shown.dataset.state));
      this.warning.hidden = !ivaAnswers.isRefused();
      this.startAgain.hidden = this.editor.text === this.start;
      this.showVersions();
    }
  }

  function headingOf(box) {
    const heading = box.closest("section").querySelector("h1, h2, h3, h4, h5, h6").cloneNode(true);
    heading.querySelector(".headerlink")?.remove();
    return heading.textContent.trim();
  }

  function addHearing(box) {
    const exercise = exercises.get(box.dataset.answer), players = make("div", {className: "iva-players"});
    const runner = new Runner("Hear your separator", exercise, async () => {
      if (runner.running) return;
      players.querySelectorAll("audio").forEach(player => URL.revokeObjectURL(player.src));
      players.replaceChildren();
      const verdict = await runner.call("hear_answer", {name: exercise.name, answers: texts()});
      runner.show(verdict.sounds ? null : verdict);
      for (const [label, wav] of Object.entries(verdict.sounds ?? {})) {
        const src = URL.createObjectURL(new Blob([wav], {type: "audio/wav"}));
        players.append(make("div", {}, make("div", {}, label), make("audio", {controls: true, src, ariaLabel: label})));
      }
    });
    box.replaceChildren(...runner.parts, players);
  }

  const boxes = [...document.querySelectorAll(".iva-exercise")];
  if (!boxes.length) return;
  for (const exercise of boxes.map(box => new Exercise(box))) exercises.set(exercise.name, exercise);
  document.querySelectorAll(".iva-hear").forEach(addHearing);
  boxes.at(-1).closest("section").append(ivaNotebook.panel([...exercises.values()][0].lesson, exercises));
  const refresh = () => exercises.forEach(exercise => exercise.refresh());
  refresh();
  window.addEventListener("iva-answers", refresh);
  window.addEventListener("beforeunload", event => ivaAnswers.hasUnsavedWork() && event.preventDefault());
});
