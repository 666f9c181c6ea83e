// Choosing and filtering relations in the whole-text view. One set of listeners serves every view.
(() => {
  if (document.documentElement.classList.contains("dt-live")) return;
  document.documentElement.classList.add("dt-live");
  const ROLES = ["dt-arg1", "dt-arg2", "dt-link"];
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const make = (tag, ...content) => {
    const element = document.createElement(tag);
    element.append(...content);
    return element;
  };

  function clear(view) {
    for (const piece of all(view, ".dt-text :is(.dt-arg1, .dt-arg2, .dt-link)")) piece.classList.remove(...ROLES);
    view.querySelector("[aria-current]")?.removeAttribute("aria-current");
    view.querySelector(".dt-chosen")?.replaceChildren();
  }

  function choose(view, handle) {
    clear(view);
    const section = handle.closest("section"), pieces = section.querySelectorAll("[data-piece]");
    const [heading, meaning] = handle.title.split("\n");
    const lines = [make("p", make("strong", heading)), make("p", meaning)];
    JSON.parse(handle.dataset.runs).forEach((runs, role) => {
      const stretches = runs.map(([start, stop]) => Array.from({ length: stop - start }, (_, at) => pieces[start + at]));
      for (const piece of stretches.flat()) piece.classList.add(ROLES[role]);
      if (!runs.length) return;
      const words = make("span", stretches.map((run) => run.map((piece) => piece.textContent).join("")).join(" … "));
      Object.assign(words, { lang: section.lang, className: role < 2 ? ROLES[role] : "" });
      lines.push(make("p", ["Arg1: ", "Arg2: ", "Connective: "][role], words));
    });
    handle.classList.add("dt-link");
    handle.setAttribute("aria-current", "true");
    view.querySelector(".dt-chosen").append(...lines);
    reveal(view, handle);
  }

  // In a notebook only the text's own box may scroll, and the panel never shrinks, or the arrows would move.
  function reveal(view, handle) {
    if (view.closest(".dt-page")) return handle.scrollIntoView({ block: "nearest" });
    const chosen = view.querySelector(".dt-chosen"), text = view.querySelector(".dt-text");
    chosen.style.minHeight = `${chosen.offsetHeight}px`;
    const mark = handle.getBoundingClientRect(), box = text.getBoundingClientRect();
    const top = Math.max(box.top, 0);
    if (mark.top < top || mark.bottom > box.bottom) text.scrollTop += mark.top - (top + box.bottom) / 2;
  }

  function step(view, from, by) {
    const handles = all(view, "[data-runs]:not(.dt-off)"), at = handles.indexOf(from);
    const next = handles.at(at < 0 ? Math.min(by, 0) : (at + by) % handles.length);
    if (next) choose(view, next);
    return next;
  }

  function filter(view) {
    const slider = view.querySelector("[type=range]"), least = Number(slider?.value ?? 0);
    const off = new Set(all(view, "[data-filter]:not(:checked)").map((box) => `${box.dataset.filter} ${box.value}`));
    let shown = 0, total = 0;
    for (const section of all(view, "section")) {
      const hidden = {};
      for (const handle of all(section, "[data-runs]")) {
        const data = handle.dataset;
        hidden[data.relation] = off.has(`class ${data.class}`) || off.has(`type ${data.type}`) || data.probability < least;
        handle.tabIndex = hidden[data.relation] ? -1 : 0;
        total += 1;
        shown += !hidden[data.relation];
      }
      for (const mark of all(section, "[data-relation]")) mark.classList.toggle("dt-off", hidden[mark.dataset.relation]);
    }
    if (slider) view.querySelector("output").value = least.toFixed(2);
    view.querySelector(".dt-count").textContent = `${shown.toLocaleString("en")} of ${total.toLocaleString("en")} shown`;
    if (view.querySelector("[aria-current].dt-off")) clear(view);
  }

  const listen = (type, act) => document.addEventListener(type, (event) => {
    const view = event.target.closest?.(".dt");
    if (view) act(view, event.target, event);
  }, true); // before a notebook's own shortcuts see the key

  listen("input", filter);
  listen("click", (view, target) => {
    const mark = target.closest("[data-relation]:not(.dt-off)");
    if (mark) choose(view, mark.closest("section").querySelector(`[data-runs][data-relation="${mark.dataset.relation}"]`));
    else if (target.dataset.step) step(view, view.querySelector("[aria-current]"), Number(target.dataset.step));
  });
  listen("keydown", (view, target, event) => {
    if (event.key === "Escape") clear(view);
    if (!target.dataset.runs || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.key === "Enter" || event.key === " ") choose(view, target);
    else if (event.key === "ArrowRight" || event.key === "ArrowLeft") step(view, target, event.key === "ArrowLeft" ? -1 : 1)?.focus();
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
})();
