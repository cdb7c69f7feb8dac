// Says so under any formula or table that is too wide to be seen whole.
window.addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const watcher = new ResizeObserver(entries => {
    for (const {target} of entries) target.classList.toggle("iva-cut", target.scrollWidth > target.clientWidth + 2);
  });
  const wide = "div.math, .iva-displayed, .iva-formula, .iva-value, .pst-scrollable-table-container, .iva-output";
  document.querySelectorAll(wide).forEach(box => watcher.observe(box));

  // A formula in a sentence gets a line of its own if it is longer than a line.
  function setLongFormulasApart() {
    const isLong = box => box.querySelector("svg")?.width.baseVal.value > box.closest("p, li, td, div").clientWidth;
    const long = [...document.querySelectorAll("span.math:not(.iva-displayed, .iva-formula *, .iva-value *)")].filter(isLong);
    for (const box of long) {
      box.classList.add("iva-long");
      watcher.observe(box);
    }
  }
  setLongFormulasApart();
  window.addEventListener("resize", setLongFormulasApart);
});
