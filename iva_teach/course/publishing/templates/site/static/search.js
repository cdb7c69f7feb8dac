// Two changes to Sphinx's search, on its own page.
document.addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;

  // Lessons come first, then the guides, and last the reference. Of one kind, the first is the page that has
  // the words in its title, and then the one that has them in most headings.
  // But a name with an underscore is a function's, and for that the reference comes first.
  const KIND = 1e6, TITLE = 1e4, HEADING = 100;  // Sphinx's own scores settle ties
  const spaced = text => " " + splitQuery(text.toLowerCase()).join(" ");
  Scorer.score = ([page, , , , score]) => {
    const typed = new URLSearchParams(location.search).get("q"), query = spaced(typed);
    if (page.startsWith("reference/")) return typed.includes("_") ? 3 * KIND + score : score;
    const {docnames, titles, alltitles} = Search._index, place = docnames.indexOf(page);
    const headings = Object.keys(alltitles).filter(heading => alltitles[heading].some(([file]) => file === place));
    const hasQuery = heading => spaced(heading).includes(query);
    const kind = page.startsWith("notebooks/") ? 2 * KIND : KIND;
    return kind + (hasQuery(titles[place]) ? TITLE : 0) + HEADING * headings.filter(hasQuery).length + score;
  };

  // A page's text is quoted as it was before MathJax set it. Leave the TeX out of the quotes.
  const htmlToText = Search.htmlToText;
  Search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    page.querySelectorAll(".math").forEach(formula => formula.replaceWith("…"));
    page.querySelectorAll(".iva-derivation, .iva-code, pre").forEach(block => block.remove());
    return htmlToText(page.documentElement.outerHTML, anchor);
  };
}, {capture: true});
