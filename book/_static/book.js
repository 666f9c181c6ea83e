// What the theme lacks: tables that reflow, downloads from disk, and a sidebar that shows where you are.
(() => {
  // A table that is too wide becomes a list of cards. Each cell then carries its column's name.
  function nameCells(table) {
    const names = [];
    for (const row of table.tHead.rows) {
      let at = 0;
      for (const cell of row.cells) {
        for (let n = 0; n < cell.colSpan; n++) (names[at++] ??= []).push(cell.textContent.trim());
      }
    }
    const rows = [...table.tBodies[0]?.rows ?? []];
    const long = names.map((_, at) => rows.some((row) => row.cells[at]?.textContent.length > 26));
    for (const row of rows) {
      [...row.cells].forEach((cell, at) => {
        cell.dataset.column = names[at]?.filter(Boolean).join(": ") ?? "";
        const group = [...row.cells].filter((_, other) => names[other]?.[0] === names[at]?.[0]);
        cell.classList.toggle("empty", group.every((each) => /^–?$/.test(each.textContent.trim())));
        cell.classList.toggle("long", long[at]);
        cell.classList.toggle("opens", table.tHead.rows.length > 1 && names[at]?.[0] !== names[at - 1]?.[0]);
      });
    }
  }

  function fit() {
    const tables = [...document.querySelectorAll("article table:not(.confusions)")].filter((table) => table.tHead);
    for (const table of tables) table.classList.remove("cards");
    for (const table of tables.filter((table) => table.offsetWidth > table.parentElement.clientWidth + 1)) {
      nameCells(table);
      table.classList.add("cards");
    }
    for (const box of document.querySelectorAll(".scrolls, article pre")) box.classList.toggle("too-wide", box.scrollWidth > box.clientWidth + 1);
  }

  function showCurrentPage(link) {
    for (let box = link; (box = box.parentElement) !== document.body; ) {
      if (box.scrollHeight <= box.clientHeight || !/auto|scroll/.test(getComputedStyle(box).overflowY)) continue;
      box.scrollTop += link.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 2;
    }
  }

  addEventListener("DOMContentLoaded", () => {
    const article = document.querySelector("article");
    let width;
    if (article) new ResizeObserver(() => width !== (width = article.clientWidth) && requestAnimationFrame(fit)).observe(article);
    document.addEventListener("toggle", fit, true);
    const link = document.querySelector(".bd-sidebar-primary a.current");
    if (!link) return;
    showCurrentPage(link);
    // On a phone the theme moves the sidebar into a dialog when it opens.
    const dialog = document.getElementById("pst-primary-sidebar-modal");
    if (dialog) new MutationObserver(() => showCurrentPage(link)).observe(dialog, { attributeFilter: ["open"] });
  });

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
