// Taking a page's answers away as a notebook, and bringing them back. Neither needs Python.
window.ivaNotebook = (() => {
  const {button, make} = ivaEditor;
  const nameOf = cell => cell?.metadata?.nbgrader?.solution ? cell.metadata.nbgrader.grade_id : undefined;
  const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

  async function download(lesson, exercises) {
    const notebook = JSON.parse(await ivaPython.siteFile(`notebook-${lesson}`));
    const answered = [...exercises.values()].filter(exercise => exercise.isAttempted);
    for (const exercise of answered) {
      const cell = notebook.cells.find(cell => nameOf(cell) === exercise.name);
      if (!cell) throw new Error("The site has changed since this page was opened. Reload the page.");
      cell.source = exercise.editor.text.toWellFormed();
    }
    const file = new Blob([`${JSON.stringify(notebook, null, 1)}\n`], {type: "application/x-ipynb+json"});
    make("a", {href: URL.createObjectURL(file), download: `${lesson}.ipynb`}).click();
    return `${lesson}.ipynb holds ${counted(answered.length, "answer")} of ${exercises.size}.`;
  }

  // A cell that still matches its stamp is as it was handed out, even if this site's has changed since.
  async function isUntouched(cell, text) {
    if (!crypto.subtle) return false;  // on plain http
    const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(`${cell.cell_type}\n${text.trimEnd()}`));
    const hex = [...new Uint8Array(hash, 0, 8)].map(byte => byte.toString(16).padStart(2, "0")).join("");
    return hex === cell.metadata.iva_teach_stamp;
  }

  async function answersIn(file, exercises) {
    let cells;
    try {
      cells = JSON.parse(await file.text()).cells.filter(cell => exercises.has(nameOf(cell)));
    } catch {
      throw new Error(`${file.name} is not a readable notebook. Nothing was changed.`);
    }
    if (!cells.length) throw new Error(`${file.name} has no exercise of this lesson. Nothing was changed.`);
    const answers = [];
    for (const cell of cells) {
      const text = [cell.source].flat().join("");
      if (!await isUntouched(cell, text)) answers.push([nameOf(cell), text.replace(/\r\n?/g, "\n")]);
    }
    return answers;
  }

  // A blank never replaces an answer, and an answer that is replaced goes among its earlier versions.
  function bringIn(answers, exercises) {
    const real = answers.filter(([name, text]) => exercises.get(name)?.isAnAttempt(text));
    const replaces = ([name, text]) => exercises.get(name).isAttempted && exercises.get(name).editor.text !== text;
    const replaced = real.filter(replaces).length;
    for (const [name, text] of real) exercises.get(name).replace(text);
    const kept = replaced ? " What you had here before is under “Earlier versions”." : "";
    return `Brought in ${counted(real.length, "answer")}.${kept}`;
  }

  // The box under a lesson's last exercise.
  function panel(lesson, exercises) {
    const status = make("p", {role: "status"});
    const report = work => Promise.resolve().then(work).catch(error => error.message).then(words => {
      status.textContent = words;
    });
    const chooser = make("input", {type: "file", hidden: true});  // with `accept`, an iPad greys out .ipynb
    chooser.onchange = () => {
      const [file] = chooser.files;
      chooser.value = "";
      if (file) report(async () => bringIn(await answersIn(file, exercises), exercises));
    };
    const buttons = make("div", {className: "iva-buttons"},
      button("Download as a notebook", () => report(() => download(lesson, exercises))),
      button("Open a notebook", () => chooser.click()), chooser);
    const box = make("div", {className: "iva-keeping", id: "your-answers"},
      make("p", {}, make("strong", {}, "Your answers"), " are kept in this browser alone, and nothing is uploaded. "
        + "Download them to hand them in or to carry on elsewhere. Keep a copy too, since a browser may clear what it "
        + "stores: a private window does when it closes, and Safari after a week without a visit."), buttons, status);

    for (const site of ivaAnswers.namesakes()) {
      const isNew = ([name, text]) => exercises.has(name) && !exercises.get(name).hasHad(text);
      const answers = [...ivaAnswers.all(lesson, site)].filter(isNew);
      if (!answers.length) continue;
      buttons.append(button(`Bring in ${counted(answers.length, "answer")} from the site at ${decodeURI(site)}`,
        () => report(() => bringIn(answers, exercises))));
    }
    for (const [name, text] of ivaAnswers.all(lesson)) {
      if (exercises.has(name)) continue;
      const summary = make("summary", {}, `Your answer to ${name}, which is no longer in this lesson`);
      box.append(make("details", {}, summary, make("pre", {}, text)));
    }
    return box;
  }

  return {panel};
})();
