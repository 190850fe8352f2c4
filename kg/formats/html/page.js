// A notebook may hold many views, each with its own copy of this script.
document.querySelectorAll(".kg:not([data-ready])").forEach((view) => {
  "use strict";
  view.dataset.ready = "";
  const text = view.querySelector(".kg-text");
  const panel = view.querySelector(".kg-panel");
  const hint = panel.firstElementChild;
  const marks = [...text.querySelectorAll("mark")];
  const PARTS_OF_SPEECH = { n: "noun", v: "verb", a: "adjective", r: "adverb" };
  let shared, opened, current = marks[0];

  // Strings are only ever appended as text nodes, never parsed as markup.
  function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children.flat(2).filter(Boolean));
    return node;
  }
  const html = (tag, kind, ...children) => fill(document.createElement(tag), { class: kind }, children);
  const svg = (tag, attributes, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

  function dataOf(mark) {
    if (!shared) {
      const tables = [...text.querySelectorAll(".kg-shared")];
      shared = new Map(tables.flatMap((table) => Object.entries(JSON.parse(table.textContent))));
    }
    const block = mark.parentElement;
    block.words ??= JSON.parse(block.nextElementSibling.textContent);
    return block.words[[...block.children].indexOf(mark)];
  }

  function meter(label, fraction, figure) {
    const level = html("i", "");
    level.style.width = `${100 * Math.abs(fraction)}%`;
    const bar = html("span", fraction < 0 ? "kg-bar kg-against" : "kg-bar", level);
    return html("div", "kg-line", label, bar, html("span", "", figure));
  }

  function sense([id, percent], chosen) {
    const [name, definition, example] = shared.get(id);
    return html("div", chosen ? "kg-sense kg-chosen" : "kg-sense",
      meter(html("b", "", name.split(/(?<=_)/).map((part) => [part, html("wbr", "")])), percent / 100, `${percent}%`),
      html("p", chosen ? "" : "kg-soft", definition),
      chosen && example && html("p", "kg-soft", `“${example}”`));
  }

  function reasons({ shares, clues }) {
    const largest = Math.max(0.01, ...Object.values(shares).map(Math.abs));
    const bars = Object.entries(shares).map(([method, share]) => html("div", "kg-share",
      meter(html("span", "", method), share / largest, (share < 0 ? "−" : "+") + Math.abs(share).toFixed(2))));
    if (!bars.length && !clues.length) return [];
    return [
      html("h3", "", "Evidence"),
      bars.length && html("p", "kg-soft", "The lead over the closest rival, in log odds."),
      ...bars,
      ...clues.map(([word, method]) => html("span", "kg-clue", word, " ", html("span", "kg-soft", method))),
    ];
  }

  function diagram(word, ranked, { origin, path, layout }) {
    const { nodes, edges } = shared.get(layout);
    const COLUMN = 124, ROW = 48, HEIGHT = 24, LETTER = 7;
    const boxes = nodes.map(([role, index, column, row]) => {
      const crowded = nodes.filter((node) => node[3] === row).length;
      const [label, title] = role === "clue" ? [origin]
        : role === "word" ? [word]
        : shared.get(role === "step" ? `step ${path[index][0]}` : ranked[index + 1][0]);
      const kind = role === "rival" ? "kg-rival" : role !== "step" ? "kg-token"
        : index === path.length - 1 ? "kg-winner" : "";
      const pitch = crowded === 2 ? 1.5 * COLUMN : COLUMN;
      const room = Math.floor(((crowded > 1 ? pitch : 3 * COLUMN) - 16) / LETTER);
      const shown = label.length > room ? `${label.slice(0, room - 5)}…${label.slice(-4)}` : label;
      const relation = role === "step" && path[index][1];
      return { shown, title: title ? `${label}: ${title}` : label, kind, relation, x: column * pitch, y: row * ROW };
    });
    const lines = edges.map(([from, to]) => {
      const a = boxes[from], b = boxes[to], middle = (a.y + b.y) / 2;
      const d = `M${a.x},${a.y + HEIGHT / 2} C${a.x},${middle} ${b.x},${middle} ${b.x},${b.y - HEIGHT / 2}`;
      return [
        svg("path", { d, class: a.kind }),
        b.relation && svg("text", { x: Math.max(a.x, b.x) + 8, y: middle, class: "kg-relation" }, b.relation),
      ];
    });
    const shapes = boxes.map(({ shown, title, kind, x, y }) => {
      const width = shown.length * LETTER + 14;
      return svg("g", { class: kind }, svg("title", {}, title),
        svg("rect", { x: x - width / 2, y: y - HEIGHT / 2, width, height: HEIGHT, rx: kind === "kg-token" ? 13 : 6 }),
        svg("text", { x, y }, shown));
    });
    const bottom = Math.max(...boxes.map((box) => box.y));
    const spoken = path.map(([id, relation]) => `${relation} ${shared.get(`step ${id}`)[0]}`).join(",");
    const viewBox = `${-1.5 * COLUMN} ${-HEIGHT / 2 - 2} ${3 * COLUMN} ${bottom + HEIGHT + 4}`;
    return svg("svg", { viewBox, role: "img", "aria-label": `Path:${spoken}` }, lines, shapes);
  }

  function open(mark) {
    const [lemma, pos, count, ranked, evidence] = dataOf(mark);
    const closer = fill(html("button", "kg-close"), { "aria-label": "Close", type: "button" }, ["×"]);
    closer.addEventListener("click", close);
    const facts = [lemma, PARTS_OF_SPEECH[pos], count === 1 ? "one sense" : `${count} senses`];
    const rivals = ranked.slice(1).map((rival) => sense(rival, false));
    const rest = count - ranked.length;
    panel.replaceChildren(html("div", "",
      closer,
      html("h2", "", mark.textContent),
      html("p", "kg-soft", facts.filter(Boolean).join(" · ")),
      sense(ranked[0], true),
      evidence?.aligned.map(([id, relation]) => html("p", "kg-soft", `Also ${id} (${relation})`)),
      count > 1 && [html("h3", "", "Rival senses"), rivals.slice(0, 2)],
      count > 3 && html("details", "", html("summary", "kg-soft", `${count - 3} more`), rivals.slice(2),
        rest && html("p", "kg-soft", `and ${rest} less likely`)),
      evidence?.layout && [html("h3", "", "Path through the graph"), diagram(mark.textContent, ranked, evidence)],
      evidence ? reasons(evidence)
        : html("p", "kg-soft", "This far into a long text, evidence is included only with --explain.")));
    panel.scrollTop = 0;
    opened?.setAttribute("aria-expanded", "false");
    (opened = mark).setAttribute("aria-expanded", "true");
    view.classList.add("kg-open");
    mark.scrollIntoView({ block: "nearest" });
  }

  function close() {
    opened?.setAttribute("aria-expanded", "false");
    opened = undefined;
    view.classList.remove("kg-open");
    panel.replaceChildren(hint);
    current?.focus();
  }

  // The text is one stop for Tab, so that the panel is one more away, however long the text.
  function makeCurrent(mark) {
    current.tabIndex = -1;
    (current = mark).tabIndex = 0;
  }

  text.addEventListener("click", ({ target }) => {
    if (target.localName !== "mark") return;
    makeCurrent(target);
    open(target);
  });

  view.addEventListener("keydown", (event) => {
    const place = marks.indexOf(event.target);
    const moves = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: marks.length - 1 };
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") close();
    else if (place < 0) return;
    else if (event.key === "Enter" || event.key === " ") open(event.target);
    else if (event.key in moves) {
      makeCurrent(marks[moves[event.key]] ?? current);
      current.focus();
      if (opened) open(current);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  });

  const names = view.querySelector("header input");
  const showNames = () => view.classList.toggle("kg-names", names.checked);
  names.addEventListener("change", showNames);
  names.checked = Boolean(text.querySelector(".kg-short"));
  showNames();
  for (const mark of marks) mark.setAttribute("role", "button");
  if (current) makeCurrent(current);
});
