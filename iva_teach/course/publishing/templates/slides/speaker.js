// The speaker's window. It holds copies of what the room sees, and hands its keys to the deck.
let speaker = null, startedAt = null;

const SPEAKER_PAGE = `
  <div class="iva-clocks">
    <span class="iva-elapsed"></span><button>Reset</button><span class="iva-minute"></span><span class="iva-time"></span>
  </div>
  <div class="iva-now" inert></div><div class="iva-coming" inert></div><div class="iva-notes"></div>`;

const inSpeaker = selector => speaker.document.querySelector(selector);
const isSpeakerOpen = () => speaker && !speaker.closed;

function copyOf(section, width) {
  if (!section) return "This is the last slide.";
  const slide = section.querySelector(".iva-slide"), copy = slide.cloneNode(true);
  const choices = slide.querySelectorAll("select");
  copy.querySelectorAll("select").forEach((choice, n) => choice.selectedIndex = choices[n].selectedIndex);
  copy.querySelectorAll("audio").forEach(player => player.removeAttribute("src"));
  copy.style.zoom = width / 1280;
  return copy;
}

function showSlidesToSpeaker() {
  if (!isSpeakerOpen()) return;
  const section = Reveal.getCurrentSlide();
  const width = Math.min(0.5 * speaker.innerWidth, (speaker.innerHeight - 120) * 16 / 9 / 1.6);
  inSpeaker(".iva-now").replaceChildren(copyOf(section, width));
  inSpeaker(".iva-coming").replaceChildren(copyOf(section.nextElementSibling, 0.6 * width));
}

function remark(...content) {
  const paragraph = element("p", {className: "iva-remark"});
  paragraph.append(...content);
  return paragraph;
}

function showNotesToSpeaker() {
  if (!isSpeakerOpen()) return;
  const section = Reveal.getCurrentSlide(), notes = [...section.querySelector(".iva-notes").cloneNode(true).children];
  const hint = section.querySelector(".iva-asked .iva-hint"), zoom = section.querySelector(".iva-body").style.zoom;
  if (hint) notes.push(remark("A hint for the next line: ", ...hint.cloneNode(true).childNodes));
  if (zoom) notes.push(remark(`This slide is too full, and was shrunk to ${Math.round(100 * zoom)}%.`));
  inSpeaker("body > .iva-notes").replaceChildren(...notes);
  showSlidesToSpeaker();
  showClocks();
}

function showClocks() {
  const seconds = Math.floor((Date.now() - startedAt) / 1000), section = Reveal.getCurrentSlide();
  const here = section.dataset.minute, next = section.nextElementSibling?.dataset.minute;
  const isLate = next !== undefined && seconds >= 60 * (Number(next) + 1);
  const plan = [here && `Here by minute ${here}.`, next && `Next by ${next}${isLate ? ": late" : "."}`];
  inSpeaker(".iva-elapsed").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  inSpeaker(".iva-minute").textContent = plan.filter(Boolean).join(" ");
  inSpeaker(".iva-minute").classList.toggle("iva-late", isLate);
  inSpeaker(".iva-time").textContent = new Date().toLocaleTimeString("en-GB", {timeStyle: "short"});
}

function passKeyToDeck(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || ["Tab", "Enter"].includes(event.key)) return;
  event.preventDefault();
  event.target.blur();
  const {key, keyCode, shiftKey} = event;
  document.body.dispatchEvent(new KeyboardEvent("keydown", {key, keyCode, shiftKey, bubbles: true}));
}

function openSpeaker() {
  if (isSpeakerOpen()) return speaker.focus();
  speaker = window.open("", "", "width=1200,height=720");
  if (!speaker) return alert("Allow this page to open a window, and press S again.");
  const page = speaker.document;
  page.write(`<!DOCTYPE html><html lang="en-GB"><body class="iva-speaker">${SPEAKER_PAGE}</body></html>`);
  page.close();
  page.title = `Notes: ${document.title}`;
  page.head.append(...[...document.head.querySelectorAll("style")].map(style => style.cloneNode(true)));
  page.addEventListener("keydown", passKeyToDeck);
  inSpeaker("button").onclick = () => {
    startedAt = Date.now();
    showClocks();
  };
  speaker.addEventListener("resize", showSlidesToSpeaker);
  speaker.setInterval(showClocks, 1000);
  startedAt ??= Date.now();
  showNotesToSpeaker();
}

addEventListener("pagehide", () => speaker?.close());
