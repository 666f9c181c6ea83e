// What the theme lacks: tables and code that reflow, downloads from disk, sidebars that keep your place, and legible print.
(() => {
  const fits = (table) => table.offsetWidth <= table.parentElement.clientWidth + 1;
  // Prose at a word or two a line.
  const cramped = (table) => [...table.querySelectorAll("td")].some((cell) => cell.offsetWidth && cell.offsetWidth < 125 && cell.innerText.length > 50);

  // A table that is too wide is first set tighter, then cut into parts, and at last made into cards.
  function fitTable(table) {
    if (table.matches(".table") && cramped(table)) return makeCards(table);
    if (fits(table)) return;
    table.classList.add("tight");
    if (!fits(table) && !cutIntoParts(table)) makeCards(table);
  }

  // Each column's headings, from the top down.
  function headings(table) {
    const names = [];
    for (const row of table.tHead.rows) {
      let at = 0;
      for (const cell of row.cells) {
        for (let n = 0; n < cell.colSpan; n++) (names[at++] ??= []).push(cell.textContent.trim());
      }
    }
    return names;
  }

  // Columns that share a heading stay together, and every part repeats the row labels.
  function cutIntoParts(table) {
    const tops = headings(table).map(([top]) => top), groups = [...new Set(tops.slice(1))];
    if (table.tHead.rows.length < 2 && (groups.length <= 4 || table.matches(".table"))) return false;  // these suit cards
    if (groups.includes("printed")) return false;  // a cut would part the paper's figures from ours
    table.hidden = true;
    for (let size = Math.ceil(groups.length / 2); size > 0; size--) {
      const parts = [];
      for (let from = 0; from < groups.length; from += size) {
        const part = Object.assign(table.cloneNode(true), { hidden: false }), kept = groups.slice(from, from + size);
        for (const row of part.rows) {
          let at = 0;
          for (const cell of [...row.cells]) {
            if (at && !kept.includes(tops[at])) cell.remove();
            at += cell.colSpan;
          }
        }
        part.classList.add("part");
        parts.push(part);
      }
      table.before(...parts);
      if (parts.every(fits)) return true;
      for (const part of parts) part.remove();
    }
    return (table.hidden = false);
  }

  // Each cell carries its column's name, and is no narrower than that column's longest word.
  function makeCards(table) {
    const names = headings(table), rows = [...table.tBodies[0]?.rows ?? []];
    const widths = [...rows[0]?.cells ?? []].map((cell) => cell.offsetWidth);
    const long = names.map((_, at) => rows.some((row) => row.cells[at]?.textContent.length > 26));
    // The last printed figure of a row has a line to share with ours, which follows it.
    const printed = names.findLastIndex(([top, below]) => top === "printed" && below);
    const basis = (at) => {
      if (!at || long[at]) return "100%";
      if (at < printed) return `${100 / (printed - 1)}%`;
      return at <= printed + 1 ? "50%" : `${widths[at]}px`;
    };
    for (const row of rows) {
      [...row.cells].forEach((cell, at) => {
        cell.dataset.column = names[at]?.filter(Boolean).join(": ") ?? "";
        cell.style.flexBasis = basis(at);
        cell.classList.toggle("empty", long[at] && /^–?$/.test(cell.textContent.trim()));
      });
    }
    table.classList.add("cards");
  }

  function fit() {
    for (const part of document.querySelectorAll("article table.part")) part.remove();
    for (const table of document.querySelectorAll("article table:not(.confusions):has(thead)")) {
      table.classList.remove("tight", "cards");
      table.hidden = false;
      fitTable(table);
    }
    for (const box of document.querySelectorAll(".scrolls")) box.classList.toggle("too-wide", box.scrollWidth > box.clientWidth + 1);
  }

  // A line of code that wraps goes on further in than it began, so that Python's indentation still shows.
  function hangLines(pre) {
    pre.innerHTML = pre.innerHTML.replace(/^<span><\/span>/, "").replace(/^.+$/gm, (line) => {
      const indent = line.replace(/<[^>]*>/g, "").search(/\S|$/);
      const breakable = line.replace(/<span class="o">\.</g, "<wbr>$&").replace(/[([]<\/span>/g, "$&<wbr>");
      return `<span class="line" style="--hang:${Math.min(indent, 16) + 2}ch">${breakable}</span>`;
    });
  }

  // A count of a confusion matrix opens its example over the page, where no table's edge can clip it.
  function openOverPage(fold) {
    const [summary, sheet] = fold.children;
    const button = (textContent) => Object.assign(document.createElement("button"), { textContent, popoverTargetElement: sheet });
    sheet.popover = "auto";
    sheet.prepend(button("Close"));
    fold.replaceWith(button(summary.textContent), sheet);
  }

  function showCurrentPage(link) {
    for (let box = link; (box = box.parentElement) !== document.body; ) {
      if (box.scrollHeight <= box.clientHeight || !/auto|scroll/.test(getComputedStyle(box).overflowY)) continue;
      box.scrollTop += link.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 2;
    }
  }

  addEventListener("DOMContentLoaded", () => {
    const article = document.querySelector("article");
    document.querySelectorAll("article div.highlight > pre").forEach(hangLines);
    document.querySelectorAll(".confusions details").forEach(openOverPage);
    fit();  // at once, so that search.js marks the words in tables that will stay
    let width = article?.clientWidth;
    if (article) new ResizeObserver(() => width !== (width = article.clientWidth) && requestAnimationFrame(fit)).observe(article);
    document.addEventListener("toggle", (event) => event.target.matches("details") && fit(), true);
    const link = document.querySelector(".bd-sidebar-primary a.current");
    if (!link) return;
    showCurrentPage(link);
    // On a phone the theme moves the sidebar into a dialog when it opens.
    const dialog = document.getElementById("pst-primary-sidebar-modal");
    if (dialog) new MutationObserver(() => showCurrentPage(link)).observe(dialog, { attributeFilter: ["open"] });
  });

  // On a phone the sidebars are dialogs, and a link within the page would leave them open.
  document.addEventListener("click", (event) => event.target.closest("dialog a[href]")?.closest("dialog").close());

  // Paper is white, and a browser prints the dark theme's pale text without its background.
  let screenTheme;
  function setPrinting(printing) {
    const { dataset } = document.documentElement;
    if (printing) {
      screenTheme ??= dataset.theme;
      dataset.theme = "light";
    } else if (screenTheme) {
      dataset.theme = screenTheme;
      screenTheme = undefined;
    }
  }
  addEventListener("beforeprint", () => setPrinting(true));
  addEventListener("afterprint", () => setPrinting(false));
  matchMedia("print").addEventListener("change", ({ matches }) => setPrinting(matches));

  // From disk a browser ignores `download`. publishing/downloads.py puts a script beside each file.
  window.saveFile = (download, text) => {
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download }).click();
  };
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href*='_sources/'], a[href*='_downloads/'][href$='.json']");
    if (!link) return;
    event.preventDefault();
    document.head.append(Object.assign(document.createElement("script"), { src: `${link.href}.js`, charset: "utf-8" }));
  });
})();
