// An editor for an answer. It is a <textarea>, so that undo, selection, zoom and screen readers work as ever.
// Under its clear text lies a coloured copy with line numbers, which also gives it its height.
window.ivaEditor = (() => {
  const INDENT = "    ";
  const KEYWORDS = "False None True and as assert async await break class continue def del elif else except finally "
    + "for from global if import in is lambda nonlocal not or pass raise return try while with yield";
  const TOKEN = new RegExp([
    /(#.*)/.source,
    /("""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)/.source,
    /\b(\d[\d_.]*(?:e[-+]?\d+)?j?)/.source,
    `\\b(${KEYWORDS.replaceAll(" ", "|")})\\b`,
  ].join("|"), "g");
  const TOKEN_CLASSES = ["c1", "s2", "mi", "k"];  // Pygments's, so that the theme colours them
  const PLAIN = {"‘": "'", "’": "'", "“": '"', "”": '"', "\u00a0": " "};

  function make(name, properties = {}, ...children) {
    const element = Object.assign(document.createElement(name), properties);
    element.append(...children);
    return element;
  }

  const button = (words, onclick, className = "") => make("button", {type: "button", onclick, className}, words);

  function colouredLines(text, isCode) {
    const lines = [make("span")];
    function add(piece, className) {
      piece.split("\n").forEach((part, number) => {
        if (number) lines.push(make("span"));
        lines.at(-1).append(className ? make("span", {className}, part) : part);
      });
    }
    let end = 0;
    for (const found of isCode ? text.matchAll(TOKEN) : []) {
      add(text.slice(end, found.index));
      add(found[0], TOKEN_CLASSES[found.slice(1).findIndex(Boolean)]);
      end = found.index + found[0].length;
    }
    add(text.slice(end));
    return lines;
  }

  class Editor {
    constructor(label, isCode, onInput, onSubmit) {
      this.isCode = isCode;
      this.field = make("textarea", {spellcheck: !isCode});
      this.field.setAttribute("aria-label", label);
      this.copy = make("div", {className: "highlight"});
      this.copy.setAttribute("aria-hidden", "true");
      this.element = make("div", {className: isCode ? "iva-editor iva-is-code" : "iva-editor"}, this.copy, this.field);
      this.field.addEventListener("input", () => {
        this.paint();
        onInput();
      });
      if (!isCode) return;
      for (const aid of ["autocorrect", "autocapitalize", "autocomplete"]) this.field.setAttribute(aid, "off");
      // Someone who is only tabbing through the page passes by. Tab indents once they have clicked or typed.
      this.takesTab = false;
      this.field.addEventListener("pointerup", () => this.takesTab = true);
      this.field.addEventListener("blur", () => this.takesTab = false);
      this.field.addEventListener("keydown", event => this.onKey(event, onSubmit));
      this.field.addEventListener("beforeinput", event => this.onTyping(event));
    }

    get text() {
      return this.field.value;
    }

    set text(text) {
      this.field.value = text;
      this.paint();
    }

    paint() {
      this.copy.replaceChildren(...colouredLines(this.text, this.isCode));
    }

    markLine(number) {
      [...this.copy.children].forEach((line, place) => line.classList.toggle("iva-faulty", place + 1 === number));
    }

    goToLine(number) {
      const start = this.text.split("\n").slice(0, number).join("\n").length;
      this.field.focus();
      this.field.setSelectionRange(start, start);
    }

    lineStart(place) {
      return place ? this.text.lastIndexOf("\n", place - 1) + 1 : 0;
    }

    // `execCommand` is the only way to edit that keeps the browser's undo.
    replace(start, end, text) {
      if (start === end && !text) return;
      this.isReplacing = true;
      this.field.focus();
      this.field.setSelectionRange(start, end);
      document.execCommand(text ? "insertText" : "delete", false, text);
      this.isReplacing = false;
    }

    changeLines(change) {
      const {selectionStart: from, selectionEnd: to} = this.field;
      const start = this.lineStart(from), last = to > from && this.text[to - 1] === "\n" ? to - 1 : to;
      const end = `${this.text}\n`.indexOf("\n", last), old = this.text.slice(start, end);
      const changed = change(old.split("\n")).join("\n"), gain = changed.length - old.length;
      if (changed !== old) this.replace(start, end, changed);
      const caret = Math.max(start, to + gain);
      this.field.setSelectionRange(from === to ? caret : start, caret);
    }

    indent() {
      this.changeLines(lines => lines.map(line => INDENT + line));
    }

    dedent() {
      this.changeLines(lines => lines.map(line => line.replace(/^( {1,4}|\t)/, "")));
    }

    toggleComment() {
      this.changeLines(lines => lines.every(line => /^\s*(#|$)/.test(line))
        ? lines.map(line => line.replace(/# ?/, ""))
        : lines.map(line => line.replace(/\S/, "# $&")));
    }

    onKey(event, onSubmit) {
      const hasCommand = event.ctrlKey || event.metaKey;
      if (event.isComposing || ["Shift", "Control", "Alt", "Meta"].includes(event.key)) return;
      if (event.key !== "Tab") this.takesTab = event.key !== "Escape";
      if (event.key === "Enter" && (event.shiftKey || hasCommand)) onSubmit();
      else if (event.key === "/" && hasCommand) this.toggleComment();
      else if (event.key === "Tab" && this.takesTab && !hasCommand) event.shiftKey ? this.dedent() : this.indent();
      else return;
      event.preventDefault();
    }

    // A keyboard on a screen names no keys, so Enter, Backspace and quotes are caught here.
    onTyping(event) {
      if (this.isReplacing || event.isComposing || !event.cancelable) return;
      const {selectionStart: from, selectionEnd: to} = this.field;
      const before = this.text.slice(this.lineStart(from), from);
      const plain = event.data?.replace(/[‘’“”\u00a0]/g, sign => PLAIN[sign]);
      if (["insertLineBreak", "insertParagraph"].includes(event.inputType)) {
        const opens = /^[^#]*[:([{]\s*(#.*)?$/.test(before);
        this.replace(from, to, `\n${before.match(/^\s*/)[0]}${opens ? INDENT : ""}`);
      } else if (event.inputType === "deleteContentBackward" && from === to && /^ +$/.test(before)) {
        this.replace(from - (before.length % INDENT.length || INDENT.length), to, "");
      } else if (event.inputType === "insertText" && plain !== undefined && plain !== event.data) {
        this.replace(from, to, plain);
      } else {
        return;
      }
      event.preventDefault();
    }
  }

  return {Editor, button, make};
})();
