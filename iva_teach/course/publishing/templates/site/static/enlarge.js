// A tap on a figure, or its Enlarge button, opens it over the page at a size at which its labels can be read.
document.addEventListener("DOMContentLoaded", () => {
  const NARROWEST = 300, READABLE = 900;  // pixels: less is an icon, and our figures are drawn for the second
  const {make} = ivaEditor;
  const ownWidth = picture => parseInt(picture.getAttribute("width")) || picture.naturalWidth;

  // `across` and `down` are the fractions of the picture's size that come to the middle of the screen.
  function enlarge(picture, across = 0, down = 0) {
    const copy = make("img", {src: picture.src, alt: picture.alt});
    const view = make("div", {className: "iva-view", tabIndex: 0, autofocus: true, role: "group", ariaLabel: "Figure"});
    const close = make("button", {type: "button", textContent: "✕ Close"});
    const bar = make("div", {className: "iva-bar"}), advice = make("span");
    const dialog = make("dialog", {className: "iva-enlarged", ariaLabel: "Enlarged figure"});
    view.append(copy);
    bar.append(advice, close);
    dialog.append(bar, view);
    close.onclick = copy.onclick = () => dialog.close();
    dialog.onkeydown = event => event.stopPropagation();  // Sphinx would take Esc for its own
    dialog.onclose = () => dialog.remove();
    document.body.append(dialog);
    dialog.showModal();

    const shape = picture.clientWidth / picture.clientHeight;
    const filling = Math.min(view.clientWidth, view.clientHeight * shape);
    const width = Math.floor(Math.max(filling, Math.min(picture.naturalWidth, READABLE), picture.clientWidth));
    Object.assign(copy, {width, height: Math.floor(width / shape)});
    if (width > filling) advice.textContent = "Scroll to see the rest.";
    view.scrollTo(across * copy.width - view.clientWidth / 2, down * copy.height - view.clientHeight / 2);
  }

  function offer(picture) {
    const button = make("button", {type: "button", textContent: "⤢ Enlarge", ariaLabel: "Enlarge the figure"});
    const holder = make("span", {className: "iva-enlarge"});
    button.addEventListener("click", () => enlarge(picture));
    picture.addEventListener("click", ({offsetX, offsetY}) => {
      enlarge(picture, offsetX / picture.clientWidth, offsetY / picture.clientHeight);
    });
    picture.classList.add("iva-enlargeable");
    holder.append(button);
    picture.after(holder);
  }

  const isFigure = picture => picture.matches?.("img:not(a img, summary img, .iva-enlargeable)") && ownWidth(picture) >= NARROWEST;
  const content = document.querySelector("main");
  [...content.querySelectorAll("img")].filter(isFigure).forEach(offer);
  // Some pictures have no width until they are loaded, and some come later, from Python in the page.
  content.addEventListener("load", ({target}) => isFigure(target) && offer(target), {capture: true});
});
