// Search the index that publishing/search.py writes, and mark the words on the page that opens.
(() => {
  const HAN = /\p{Script=Han}/u;
  const UNSEEN = "script, style, .aside, .headerlink, .hide, .toggle, .confusions td div, [hidden], .dt-legend";
  const BLOCKS = "p, div, li, td, th, dt, dd, pre, summary, figcaption, h1, h2, h3, h4";
  // The words that frame a question. A section need not have them, unless the query has no others.
  const FRAMING = new Set("a an the i my we you it is are do does can should how what where which why to of in on for with".split(" "));
  const SYNONYMS = [["xlsx", "excel", "spreadsheet"]];
  const parameters = new URLSearchParams(location.search);
  const make = (tag, properties, ...content) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...content);
    return element;
  };

  // A term has letters and digits, and a number keeps its point and commas. Chinese matches anywhere.
  const termsOf = (query) => query.match(/\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}_]|(?<=\d)[.,](?=\d))+/gu) ?? [];
  const word = (term, ending = "") => HAN.test(term)
    ? [...term].join("[\\s\\u200b]*")
    : `(?<![\\p{Script=Latin}\\p{N}]|\\d[.,](?=\\d))${term.replaceAll(".", "\\.")}${ending}(?![\\p{Script=Latin}\\p{N}]|(?<=\\d)[.,]\\d)`;
  // "pruning" finds "prune" and "pruned" too. A short word finds only itself.
  const inflected = (term) => term.length < 4 ? word(term) : word(term.replace(/(?<=.{4})(ing|ed|es|e|s)$/, ""), "\\p{Script=Latin}*");
  const anyForm = (term) => (SYNONYMS.find((names) => names.includes(term)) ?? [term]).map(inflected).join("|");
  const pattern = (...sources) => new RegExp(sources.join("|"), "giu");

  window.showResults = ({ sections, simplified }) => {
    // One script and no accents, with every character left where it was.
    const fold = (text) => text.replace(/[À-ǜ一-鿿]/g, (c) => simplified[c] ?? c.normalize("NFD")[0]);
    const query = parameters.get("q") ?? "", list = document.getElementById("search-results");
    for (const field of document.querySelectorAll("input[name=q]")) field.value = query;
    const texts = sections.map(({ heading, text }) => fold(`${heading}. ${text}`));
    const occurs = (term) => texts.some((text) => text.includes(term));
    const split = (term) => [...new Intl.Segmenter("zh", { granularity: "word" }).segment(term)].map((s) => s.segment).filter(occurs);
    const terms = termsOf(fold(query.normalize("NFKC").toLowerCase())).flatMap((term) => HAN.test(term) && !occurs(term) ? split(term) : term);
    const phrase = pattern(terms.map((term) => word(term)).join("[^\\p{L}]*"));
    const telling = terms.filter((term) => !FRAMING.has(term)), needed = telling.length ? telling : terms;

    const found = [];
    sections.forEach((section, at) => {
      const hits = needed.map((term) => [...texts[at].matchAll(pattern(anyForm(term)))]);
      if (!hits.length || hits.some((each) => !each.length)) return;
      const start = section.heading.length + 2, exact = [...texts[at].matchAll(phrase)];
      const weigh = (each) => Math.log1p(each.length) + 2 * (each[0]?.index < start);
      const isHeading = exact[0]?.[0].length === section.heading.length && !exact[0].index;
      const score = 3 * isHeading + weigh(exact) + hits.reduce((sum, each) => sum + weigh(each), 0);
      const shown = [...exact, ...hits.flat()].find((hit) => hit.index >= start);
      found.push({ section, hits: hits.flat(), at: shown?.index ?? start, score: section.page === "recorded.html" ? score / 4 : score });
    });
    found.sort((a, b) => b.score - a.score);
    const count = found.length ? `${found.length} section${found[1] ? "s" : ""} found` : "Nothing found";
    if (query.trim()) list.append(make("p", {}, `${count} for “${query}”.`), make("ul", { className: "search" }, ...found.map(result)));
  };

  function result({ section, hits, at }) {
    const { page, anchor, title, heading, text } = section, whole = `${heading}. ${text}`;
    const words = [...new Set(hits.map((hit) => whole.slice(hit.index, hit.index + hit[0].length)))];
    const from = Math.max(heading.length + 2, at - 70), to = at + 130;
    let line = whole.slice(from, to);
    if (from > heading.length + 2) line = "… " + line.replace(/^\S{0,20} /, "");
    if (to < whole.length) line = line.replace(/ \S{0,20}$/, "") + " …";
    const context = make("p", { className: "context" }, line);
    mark(context, words);
    const href = `${page}?${new URLSearchParams({ mark: words.join(" ") })}#${anchor}`;
    return make("li", {}, make("a", { href }, heading === title ? title : `${title} › ${heading}`), context);
  }

  // A word may run over several elements, as a glossed Chinese sentence does.
  function mark(root, words) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), nodes = [];
    let text = "", block;
    while (walker.nextNode()) {
      const node = walker.currentNode, parent = node.parentElement;
      if (parent.closest(UNSEEN)) continue;
      if (block !== (block = parent.closest(BLOCKS))) text += "\n";
      nodes.push([node, text.length]);
      text += node.data;
    }
    const hits = [...text.matchAll(pattern(...termsOf(words.join(" ")).map((term) => word(term))))].filter((hit) => hit[0]).reverse();
    for (const [node, start] of nodes) {
      for (const hit of hits) {
        const from = Math.max(hit.index - start, 0), to = Math.min(hit.index + hit[0].length - start, node.length);
        if (from >= to) continue;
        const range = new Range();
        range.setStart(node, from);
        range.setEnd(node, to);
        range.surroundContents(make("mark", { className: "highlighted" }));
      }
    }
  }

  if (parameters.get("mark")) addEventListener("load", () => {
    const article = document.querySelector("article");
    mark(article, [parameters.get("mark")]);
    const first = (document.getElementById(decodeURIComponent(location.hash.slice(1))) ?? article).querySelector("mark");
    for (let fold = first; (fold = fold?.parentElement.closest("details")); ) fold.open = true;
    // After the browser's own jump to the section.
    setTimeout(() => first?.scrollIntoView({ block: "center", behavior: "instant" }), 100);
  });
})();
