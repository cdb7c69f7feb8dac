// Lesson 17's panel. The browser decodes a student's files, and the package's own Python separates them.
document.addEventListener("DOMContentLoaded", () => {
  const {button, make} = ivaEditor;
  const HEADERS = "iva_teach.course.in_page.file_headers", RECORDING = "iva_teach.course.in_page.recording";
  // The first two guard the browser's decoder, and the others Python's 32 bits of memory.
  const MOST_MINUTES = 5, MOST_MEGABYTES = 100, MOST_CHANNELS = 6, MOST_MILLIONS = 30;
  const LIMITS = `A file may have up to ${MOST_MINUTES} minutes and ${MOST_MEGABYTES} MB. In all there may be `
    + `${MOST_CHANNELS} channels and ${MOST_MILLIONS} million samples, enough for ${MOST_MINUTES} minutes of 48 kHz stereo.`;
  const COMMAND = "use iva-teach separate in a terminal";
  const HEADER_PATIENCE_MS = 3000;
  // A browser resamples to the rate that it is given. A phone's file has this one, or a little less.
  const USUAL_RATE = 48000;

  const tooMuch = (fact, limit) => new Error(`${fact}, and this page takes up to ${limit}. Cut it down, or ${COMMAND}.`);

  // The length in the file's header: 0 if none is to be had, and null if the browser cannot play the file.
  function statedSeconds(file) {
    const player = make("audio", {preload: "metadata", src: URL.createObjectURL(file)});
    return new Promise(resolve => {
      player.onloadedmetadata = () => resolve(Number.isFinite(player.duration) ? player.duration : 0);
      player.onerror = () => resolve(null);
      setTimeout(resolve, HEADER_PATIENCE_MS, 0);  // a hidden tab loads no player
    }).finally(() => {
      URL.revokeObjectURL(player.src);
      player.removeAttribute("src");
      player.load();
    });
  }

  function contentOf(file) {
    return file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} cannot be read. It may be a folder, or have changed. Choose it again.`);
    });
  }

  async function decode(file, rate) {
    return new OfflineAudioContext(1, 1, rate).decodeAudioData(await contentOf(file)).catch(() => {
      if (!/^(audio|video)\//.test(file.type)) {
        throw new Error(`${file.name} is not a recording that this browser knows. Choose a WAV, FLAC, M4A or MP3 file.`);
      }
      throw new Error(`This browser cannot decode ${file.name}. It may be damaged, have no sound, or be in a format `
        + `that the browser lacks. Export it as WAV, try another browser, or ${COMMAND}.`);
    });
  }

  function requireShort(file, seconds) {
    if (seconds > 60 * MOST_MINUTES + 1) {
      throw tooMuch(`${file.name} lasts ${Math.round(seconds)} s`, `${MOST_MINUTES} minutes`);
    }
  }

  // All that can be refused without Python. Returns the file's stated length.
  async function screen(file) {
    if (!file.size) throw new Error(`${file.name} is empty. Copy or export the recording again.`);
    if (file.size > 1e6 * MOST_MEGABYTES) {
      throw tooMuch(`${file.name} has ${Math.ceil(file.size / 1e6)} MB`, `${MOST_MEGABYTES} MB`);
    }
    const seconds = await statedSeconds(file) ?? (await decode(file, 8000)).duration;
    requireShort(file, seconds);
    return seconds;
  }

  function requireRoom(recordings) {
    const channels = recordings.flatMap(recording => recording.channels);
    const millions = channels.length * Math.max(...channels.map(channel => channel.length)) / 1e6;
    if (channels.length > MOST_CHANNELS) throw tooMuch(`The recording has ${channels.length} channels`, MOST_CHANNELS);
    if (millions > MOST_MILLIONS) {
      throw tooMuch(`The recording has ${Math.ceil(millions)} million samples`, `${MOST_MILLIONS} million`);
    }
  }

  async function decodeAll(files, call, tell) {
    const lengths = [], recordings = [];
    for (const file of files) lengths.push(await screen(file));
    for (const [place, file] of files.entries()) {
      const content = new Uint8Array(await contentOf(file));
      const ownRate = await call(`${HEADERS}:own_rate`, {file: content}), rate = ownRate || USUAL_RATE;
      tell(`Decoding ${file.name}…`);
      const sound = await decode(file, rate);
      requireShort(file, sound.duration);
      const seconds = {stated_seconds: lengths[place], decoded_seconds: sound.duration};
      const isCut = await call(`${HEADERS}:is_cut_short`, {file: content, ...seconds});
      const channels = Array.from({length: sound.numberOfChannels}, (_, channel) => sound.getChannelData(channel));
      recordings.push({name: file.name, rate, isOwnRate: Boolean(ownRate), channels, isCut});
      requireRoom(recordings);
    }
    return recordings;
  }

  function notice(state, ...paragraphs) {
    const box = make("div", {className: "iva-verdict"}, ...paragraphs.map(words => make("p", {}, words)));
    box.dataset.state = state;
    return box;
  }

  function notices({fault, failure, facts, doubts = [], notes = []}) {
    const shown = [];
    if (fault || failure) shown.push(notice("wrong", `✗ ${fault || failure}`));
    if (doubts.length) shown.push(notice("unable", ...doubts.map(doubt => `Warning: ${doubt}`)));
    if (!shown.length) shown.push(notice("done", "✓ Separated, with no warning. Listen, to judge it for yourself."));
    return [...shown, ...[...notes, facts].filter(Boolean).map(words => make("p", {}, words))];
  }

  // The first sound is the microphone's. The others have the names that the notebook's panel gives them.
  function player({label, caption, wav}, place, stem) {
    const src = URL.createObjectURL(new Blob([wav], {type: "audio/wav"}));
    const download = `${stem}_${place ? `source_${place}` : "microphone"}.wav`;
    const link = make("a", {href: src, download, ariaLabel: `Download ${label}`}, "Download");
    return make("div", {},
      make("div", {}, make("b", {}, label), " ", link),
      make("audio", {controls: true, src, ariaLabel: label}),
      make("div", {className: "iva-aside"}, caption));
  }

  function menu(words, options) {
    const select = make("select", {}, ...options.map(([text, value]) => make("option", {value}, text)));
    return [make("label", {}, words, " ", select), select];
  }

  class Panel {
    files = [];  // with none, it separates the example
    running = null;

    constructor(example) {
      this.example = example;
      this.chosen = make("p", {className: "iva-chosen", hidden: true});
      this.stop = button("Stop", () => this.halt());
      this.words = make("span");
      this.progress = make("div", {className: "iva-progress", hidden: true},
        make("progress", {ariaLabel: "Python is busy"}), this.words, make("div", {className: "iva-buttons"}, this.stop));
      this.notices = make("div", {role: "status"});
      this.players = make("div", {className: "iva-players"});
      this.element = make("div", {className: "iva-own-recording mathjax_ignore"},
        this.chooser(), this.settings(JSON.parse(example.dataset.recording)),
        this.chosen, this.progress, this.notices, this.players);
      this.takeDrops();
    }

    chooser() {
      let kept = [];
      const input = make("input", {type: "file", multiple: true, hidden: true});
      input.onchange = () => {
        if (input.files.length) this.separate([...kept, ...input.files]);
        kept = [];
        input.value = "";  // or the same file again would be no change
      };
      const ask = files => {
        kept = files;
        input.click();
        // Python starts while the student looks for their file. If it can't, separating will say why.
        const onProgress = words => this.words.textContent = words;
        if (!this.running) ivaPython.call(`${RECORDING}:prepare`, {}, {onProgress}).catch(() => {});
      };
      this.add = button("Add another phone’s file…", () => ask(this.files));
      this.add.hidden = true;
      return make("div", {},
        make("div", {className: "iva-buttons"},
          button("Choose a recording…", () => ask([]), "iva-main"), this.add,
          button("Separate the example", () => this.separate([])), input),
        make("p", {}, "Choose or drop here one file of two or more channels, or a file from each phone. "
          + "They are separated in this browser, and nothing is uploaded."),
        make("p", {className: "iva-aside"}, LIMITS));
    }

    settings({methods, frames}) {
      const [methodLabel, method] = menu("method", methods.map(name => [name, name]));
      const [frameLabel, frame] = menu("frame length", Object.entries(frames));
      const refine = make("input", {type: "checkbox", checked: true});
      this.options = () => ({method: method.value, refine: refine.checked, frame_seconds: Number(frame.value)});
      this.again = button("Separate", () => this.separate(this.files));
      const refineLabel = make("label", {}, refine, " refine");
      return make("div", {className: "iva-buttons"}, methodLabel, frameLabel, refineLabel, this.again);
    }

    takeDrops() {
      const {element} = this;
      element.ondragover = event => {
        event.preventDefault();
        element.classList.add("iva-dropping");
      };
      element.ondragleave = () => element.classList.remove("iva-dropping");
      element.ondrop = event => {
        event.preventDefault();
        element.classList.remove("iva-dropping");
        if (event.dataTransfer.files.length) this.separate([...event.dataTransfer.files]);
      };
    }

    setRunning(running) {
      if (document.activeElement === this.stop) this.again.focus();
      this.running?.abort();
      this.running = running;
      this.progress.hidden = !running;
    }

    halt() {
      this.setRunning(null);
      this.notices.replaceChildren(notice("halted", "Stopped. Press Separate to start again."));
    }

    begin(files) {
      this.setRunning(new AbortController());
      this.files = files;
      this.example.hidden = true;
      this.add.hidden = !files.length;
      this.chosen.hidden = false;
      this.chosen.textContent = files.map(file => file.name).join(", ") || "The example: two synthetic voices";
      this.words.textContent = "Reading…";
      this.notices.replaceChildren();
      this.players.querySelectorAll("audio").forEach(each => URL.revokeObjectURL(each.src));
      this.players.replaceChildren();
    }

    async outcomeOf(files, signal) {
      const options = this.options();
      const onProgress = words => signal.aborted || (this.words.textContent = words);
      const call = (name, values) => ivaPython.call(name, values, {signal, onProgress});
      if (!files.length) return call(`${RECORDING}:separate_example`, {options});
      return call(`${RECORDING}:separate_files`, {files: await decodeAll(files, call, onProgress), options});
    }

    async separate(files) {
      this.begin(files);
      const {running} = this, stem = files[0]?.name.replace(/\.[^.]*$/, "") ?? "example";
      const outcome = await this.outcomeOf(files, running.signal).catch(error => ({fault: error.message}));
      if (running !== this.running) return;  // it was stopped, or other files were chosen
      this.setRunning(null);
      this.notices.replaceChildren(...notices(outcome));
      this.players.replaceChildren(...(outcome.sounds ?? []).map((sound, place) => player(sound, place, stem)));
    }
  }

  // The panel takes the place of the note which says that it needs a notebook.
  for (const example of document.querySelectorAll("[data-recording]")) {
    example.previousElementSibling.replaceWith(new Panel(example).element);
  }
});
