// The student's answers and their verdicts, kept in the browser under the address of this site.
// Each has a key of its own, so that tabs which work on different exercises never write over each other.
window.ivaAnswers = (() => {
  const ROOT = new URL("..", document.currentScript.src).pathname;
  const unsaved = new Map();  // what the browser refused, which lasts only as long as this page
  const keyOf = (kind, lesson, name, site = ROOT) => `iva-teach ${kind} ${site} ${lesson}/${name}`;
  const announce = () => window.dispatchEvent(new Event("iva-answers"));

  function read(key) {
    if (unsaved.has(key)) return unsaved.get(key);
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  }

  // Whatever was refused before is offered again, in the same order.
  function write(key, value) {
    unsaved.delete(key);
    unsaved.set(key, value);
    for (const [waiting, content] of unsaved) {
      try {
        const stored = JSON.parse(localStorage.getItem(waiting));
        const isRival = waiting !== key && waiting.startsWith("iva-teach text ") && stored !== null;
        if (isRival) continue;  // another tab may have saved it since. It waits for its own next edit
        localStorage.setItem(waiting, JSON.stringify(content));
        unsaved.delete(waiting);
      } catch {
        // It stays in `unsaved`, and the page says so.
      }
    }
  }

  function storedKeys() {
    try {
      return Object.keys(localStorage);
    } catch {
      return [];
    }
  }

  const text = (lesson, name) => read(keyOf("text", lesson, name));
  const earlier = (lesson, name) => read(keyOf("earlier", lesson, name)) ?? [];

  // The verdict holds while every answer that went into it is as it was.
  function verdict(lesson, name) {
    const saved = read(keyOf("verdict", lesson, name));
    const holds = saved && Object.entries(saved.texts).every(([each, then]) => text(lesson, each) === then);
    return holds ? saved.verdict : null;
  }

  window.addEventListener("storage", announce);
  window.addEventListener("pageshow", announce);  // a page that comes back from the history has missed events

  return {
    text,
    earlier,
    verdict,
    // "done", "wrong", "partial" if more tests are hidden, "written" if it has no such verdict, or "untried".
    state(lesson, name) {
      const state = verdict(lesson, name)?.state;
      if (["done", "wrong", "partial"].includes(state)) return state;
      return text(lesson, name)?.trim() ? "written" : "untried";
    },
    all(lesson, site) {
      const start = keyOf("text", lesson, "", site);
      const names = [...storedKeys(), ...unsaved.keys()].filter(key => key.startsWith(start));
      return new Map(names.map(key => [key.slice(start.length), read(key)]).filter(([, content]) => content));
    },
    save(lesson, name, content) {
      write(keyOf("text", lesson, name), content);
      announce();
    },
    setAside(lesson, name, content) {
      if (earlier(lesson, name).includes(content)) return;
      write(keyOf("earlier", lesson, name), [...earlier(lesson, name), content]);
    },
    record(lesson, name, texts, verdict) {
      write(keyOf("verdict", lesson, name), {texts, verdict});
      announce();
    },
    // The other sites on this host with this course's heading: perhaps this one, before it was moved.
    namesakes() {
      const key = `iva-teach sites ${ivaCourse.heading}`, known = read(key) ?? [];
      if (!known.includes(ROOT)) write(key, [...known, ROOT]);
      return known.filter(site => site !== ROOT);
    },
    isRefused: () => unsaved.size > 0,
    hasUnsavedWork: () => [...unsaved.keys()].some(key => /^iva-teach (text|earlier) /.test(key)),
  };
})();
