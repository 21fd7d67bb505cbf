// Search, themes and links to fields. The pages can be read without it.
"use strict";

const MAX_RESULTS = 40;
const root = document.documentElement;
/** Each is [name, where it is, address, first sentence]. */
let entries = [];

// A browser may refuse storage to a page on disk.
try {
  root.dataset.theme = localStorage.theme ?? "";
} catch {}

function switchTheme() {
  const isDark = root.dataset.theme ? root.dataset.theme == "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  try {
    localStorage.theme = root.dataset.theme;
  } catch {}
}

/** Opens the field that the address names, and those around it. */
function reveal() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  for (let field = target?.closest(".field"); field; field = field.parentElement.closest(".field")) {
    field.querySelector("details").open = true;
  }
  target?.scrollIntoView();
}

function unfold({ target: button }) {
  const open = button.textContent == "Expand all";
  document.querySelectorAll(".field > details").forEach((details) => (details.open = open));
  button.textContent = open ? "Collapse all" : "Expand all";
}

/** search.js calls this. It is loaded when the box is first used. */
function loadSearch(kinds, types, sentences) {
  for (const [kind, version, page, shortNames, paths] of kinds) {
    entries.push([kind, version, page, shortNames.join(", ")]);
    for (const [anchor, type, field] of paths) {
      const path = decodeURIComponent(anchor.replaceAll("~", "%"));
      entries.push([`${kind}.${path}`, version, `${page}#${anchor}`, sentences[type][field]]);
    }
  }
  entries = entries.concat(types.map((type) => [...type, ""]));
  search();
}

/** Lower is better: the last name itself, its start, any part of the path, and then the comment. */
function rank([name, place, , sentence], words) {
  const path = name.toLowerCase();
  let total = path.split(".").length / 100;
  for (const word of words) {
    const last = path.slice(path.lastIndexOf(".") + 1);
    const tests = [last == word || path == word || path.endsWith("." + word), last.startsWith(word), path.includes(word)];
    const best = tests.indexOf(true);
    if (best < 0 && !`${sentence} ${place}`.toLowerCase().includes(word)) return Infinity;
    total += best >= 0 ? best : sentence.split(", ").includes(word) ? 0 : tests.length;
  }
  return total;
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function search() {
  const results = document.getElementById("results");
  const words = document.getElementById("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  results.hidden = !words.length || !entries.length;
  if (results.hidden) return;
  const found = entries.map((entry) => [rank(entry, words), entry]).filter(([score]) => score < Infinity);
  const links = found.sort(([a], [b]) => a - b).slice(0, MAX_RESULTS).map(([, [name, place, href, sentence]]) =>
    element("a", { href }, element("b", {}, name), element("small", {}, [place, sentence].filter(Boolean).join(" · "))));
  links[0]?.classList.add("chosen");
  results.replaceChildren(...(links.length ? links : [element("p", {}, "Nothing matches.")]));
}

function press(event) {
  const [box, results] = [document.getElementById("search"), document.getElementById("results")];
  const chosen = results.hidden ? null : results.querySelector(".chosen");
  const next = { ArrowDown: chosen?.nextElementSibling, ArrowUp: chosen?.previousElementSibling }[event.key];
  if (event.target != box) {
    if (event.key != "/") return;
    box.focus();
  } else if (next) {
    chosen.classList.remove("chosen");
    next.classList.add("chosen");
    next.scrollIntoView({ block: "nearest" });
  } else if (event.key == "Enter") {
    chosen?.click();
  } else {
    return;
  }
  event.preventDefault();
}

addEventListener("DOMContentLoaded", () => {
  const box = document.getElementById("search");
  box.addEventListener("focus", () => document.head.append(element("script", { src: "search.js" })), { once: true });
  box.addEventListener("input", search);
  document.getElementById("theme").addEventListener("click", switchTheme);
  document.querySelector(".unfold")?.addEventListener("click", unfold);
  addEventListener("keydown", press);
  addEventListener("click", ({ target }) => (target == box ? search() : (document.getElementById("results").hidden = true)));
  addEventListener("hashchange", reveal);
  reveal();
});
