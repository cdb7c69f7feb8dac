// Brings to life the widgets that views/frames.py wrote, on the site and in slides.
(() => {
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function wake(box) {
    const {labels, frames, media} = JSON.parse(box.querySelector("script").textContent);
    const fields = [...box.querySelectorAll("input, select")];
    const picture = box.querySelector("img"), players = box.querySelector(".iva-players");
    const property = field => field.matches("select") ? "selectedIndex" : "valueAsNumber";
    const places = () => fields.map(field => field[property(field)]);
    const opening = places(), fetched = new Map();

    // The frames run through every combination of places, with the last control changing fastest.
    const frameAt = places => frames[places.reduce((index, place, n) => index * labels[n].length + place, 0)];
    function placesOf(index) {
      return labels.map((_, n) => {
        const stride = labels.slice(n + 1).reduce((product, later) => product * later.length, 1);
        return Math.floor(index / stride) % labels[n].length;
      });
    }

    function show() {
      const now = places(), frame = frameAt(now);
      picture.src = media[frame.picture];
      box.querySelector(".iva-caption").textContent = frame.caption;
      players.replaceChildren();
      fields.forEach((field, n) => {
        if (field.matches("select")) return;
        field.nextElementSibling.value = labels[n][now[n]];
        field.setAttribute("aria-valuetext", labels[n][now[n]]);
      });
      fetchNeighbours();
    }

    // Once a control is touched, the pictures that are one key away are loaded ahead.
    function fetchNeighbours() {
      const now = places();
      now.forEach((place, n) => {
        for (const next of [place - 1, place + 1].filter(next => next in labels[n])) {
          const url = media[frameAt(now.with(n, next)).picture];
          if (!fetched.has(url)) fetched.set(url, element("img", {src: url}));
        }
      });
    }

    function moveTo(places) {
      fields.forEach((field, n) => field[property(field)] = places[n]);
      show();
    }

    function player([label, sound]) {
      const both = element("div", {textContent: label});
      both.append(element("audio", {controls: true, src: media[sound], ariaLabel: label}));
      return both;
    }

    // The button names each control that it would move, with its new setting.
    function shortcutTo(frame) {
      const target = placesOf(frames.indexOf(frame)), now = places();
      const moves = fields.map((field, n) => `${field.previousElementSibling.textContent}: ${labels[n][target[n]]}`);
      const setting = moves.filter((_, n) => target[n] !== now[n]).join("; ");
      const button = element("button", {textContent: setting});
      button.onclick = () => {
        moveTo(target);
        listen();
        players.querySelector("audio").focus();
      };
      return button;
    }

    function listen() {
      const sounds = frameAt(places()).sounds;
      if (sounds) return players.replaceChildren(...sounds.map(player));
      const note = element("span", {textContent: "This page has no sound for this setting. Listen with:"});
      players.replaceChildren(note, ...frames.filter(frame => frame.sounds).map(shortcutTo));
    }

    function step(by) {
      const now = places();
      if (now[0] + by in labels[0]) moveTo(now.with(0, now[0] + by));
    }

    const actions = {listen, next: () => step(1), back: () => step(-1), reset: () => moveTo(opening)};
    for (const button of box.querySelectorAll("button")) button.onclick = actions[button.name];
    box.addEventListener("input", show);
    box.addEventListener("focusin", fetchNeighbours);
  }

  document.addEventListener("DOMContentLoaded", () => document.querySelectorAll(".iva-frames").forEach(wake));

  // One player stops another.
  document.addEventListener("play", event => {
    for (const other of document.querySelectorAll("audio")) if (other !== event.target) other.pause();
  }, {capture: true});
})();
