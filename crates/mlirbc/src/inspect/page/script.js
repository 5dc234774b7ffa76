"use strict";

const { title, report } = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en-US");
const share = (size) => `${((100 * size) / report.size).toFixed(1)}%`;
const offset = (value) => `0x${value.toString(16)}`;
const counted = (count, isOps) => `${number(count)} ${(isOps ? ["op", "ops"] : ["entry", "entries"])[Number(count > 1)]}`;
const sum = (items) => items.reduce((total, item) => total + item.size, 0);

function bytes(size) {
  const power = Math.min(Math.floor(Math.log2(Math.max(size, 1)) / 10), 4);
  return power === 0 ? `${size} B` : `${(size / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}iB`;
}

/** Strings among the children become text nodes, so nothing from the file is ever markup. */
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const code = (text) => element("code", {}, text ?? "");

/** `columns` maps each heading to the function that gives its cell. A heading that ends in `#` is for numbers. */
function table(columns, items) {
  const row = (tag, content) => element("tr", {}, ...Object.entries(columns).map(([heading, cell]) =>
    element(tag, { className: heading.endsWith("#") ? "number" : "" }, content(heading.replace("#", ""), cell))));
  const node = element("table", {}, row("th", (heading) => heading));
  for (const item of items) node.append(row("td", (_, cell) => cell(item)));
  return node;
}

// The map is a tree of { name, size, hue, note, entry?, children? }.

function node(name, size, hue, note, children = []) {
  children = children.filter((child) => child.size > 0).sort((a, b) => b.size - a.size);
  return { name, size, hue, note, children };
}

function categoryNode({ category, count, size }, position) {
  const hue = 210 + 137.5 * position;
  const children = category === "ops"
    ? Object.entries(report.op_sizes).map(([name, size]) => node(name, size, hue, counted(report.ops[name], true)))
    : report.largest.filter((entry) => entry.category === category).map((entry) =>
      ({ ...node(entry.text, entry.size, hue, `${entry.kind} ${entry.index} at ${offset(entry.offset)}`), entry }));
  if (children.length > 0 && category !== "ops") {
    children.push(node("smaller entries", size - sum(children), hue, counted(count - children.length)));
  }
  return node(category, size, hue, count ? counted(count, category === "ops") : "", children);
}

const views = {
  Contents: node("All contents", report.size, 0, "", report.contents.map(categoryNode)),
  Sections: node("All sections", report.size, 0, "", report.sections.map((section, position) =>
    node(section.name, section.size, 210 + 137.5 * position, `at ${offset(section.offset)}`))),
};

/** Lays `nodes`, largest first, into rows along the shorter side, and ends a row when its tiles would get less square. */
function squarify(nodes, width, height) {
  const scale = (width * height) / sum(nodes);
  const tiles = [];
  let [x, y, start] = [0, 0, 0];
  while (start < nodes.length) {
    const isColumn = width - x >= height - y;
    const side = isColumn ? height - y : width - x;
    const thickness = (row) => (sum(row) * scale) / side;
    const worstRatio = (row) => {
      const square = thickness(row) ** 2;
      return Math.max((row[0].size * scale) / square, square / (row.at(-1).size * scale));
    };
    let end = start + 1;
    while (end < nodes.length && worstRatio(nodes.slice(start, end + 1)) <= worstRatio(nodes.slice(start, end))) end++;
    const row = nodes.slice(start, end);
    const across = thickness(row);
    let along = 0;
    for (const node of row) {
      const length = (node.size * scale) / across;
      tiles.push(isColumn ? [node, x, y + along, across, length] : [node, x + along, y, length, across]);
      along += length;
    }
    if (isColumn) x += across; else y += across;
    start = end;
  }
  return tiles;
}

let trail = [views.Contents];
let chosen = null;

function show(newTrail, newChosen = null) {
  [trail, chosen] = [newTrail, newChosen];
  byId("trail").replaceChildren(...trail.map((place, depth) => element("button", {
    disabled: depth === trail.length - 1,
    onclick: () => show(trail.slice(0, depth + 1)),
  }, place.name)));
  byId("views").replaceChildren(...Object.entries(views).map(([name, root]) =>
    element("button", { ariaPressed: String(root === trail[0]), onclick: () => show([root]) }, name)));
  drawMap();
  byId("details").replaceChildren(...(chosen ? details(chosen) : []), element("h2", {}, trail.at(-1).name), table({
    "Size#": (child) => bytes(child.size),
    "Share#": (child) => share(child.size),
    Name: (child) => element("button", { onclick: () => open(child) }, child.entry ? code(child.name) : child.name),
    "": (child) => element("span", { className: "soft" }, child.note),
  }, trail.at(-1).children));
}

function open(child) {
  if (child.children.length > 0) show([...trail, child]); else show(trail, child);
  byId("trail").scrollIntoView({ block: "nearest" });
}

function drawMap() {
  const map = byId("map");
  const tiles = squarify(trail.at(-1).children, map.clientWidth, map.clientHeight);
  map.replaceChildren(...tiles.map(([child, left, top, width, height]) => {
    const size = `${bytes(child.size)}, ${share(child.size)}`;
    const label = width > 48 && height > 42 ? [element("b", {}, child.name), element("span", {}, size)] : [];
    return element("button", {
      className: child === chosen ? "tile chosen" : "tile",
      title: `${child.name}\n${size}`,
      style: `--hue:${child.hue};left:${left}px;top:${top}px;width:${width}px;height:${height}px`,
      onclick: () => open(child),
    }, ...label);
  }));
}

function details({ name, size, note, entry }) {
  const parts = [
    element("h2", {}, code(name)),
    element("p", {}, `${number(size)} bytes, ${share(size)} of the file${note && `; ${note}`}`),
  ];
  if (entry?.users.count > 0) {
    const { count, first } = entry.users;
    parts.push(table({
      [count > first.length ? `First users, of ${number(count)}` : "Used by"]: (user) => code(user.op),
      Symbol: (user) => code(user.symbol && `@${user.symbol}`),
      Location: (user) => code(user.location),
    }, first));
  }
  return parts;
}

function listing(heading, columns, items) {
  const summary = element("summary", {}, `${heading} (${number(items.length)})`);
  return items.length > 0 ? element("details", { open: items.length <= 20 }, summary, table(columns, items)) : "";
}

document.title = `${title} – mlirbc inspect`;
byId("title").append(title);
byId("facts").append(...Object.entries({
  Size: bytes(report.size),
  Producer: report.producer,
  "Bytecode version": report.version,
  Profile: `${report.profile} (${report.profile_reason})`,
  Ops: number(Object.values(report.ops).reduce((total, count) => total + count, 0)),
}).map(([term, value]) => element("div", {}, element("dt", {}, term), element("dd", {}, value))));
if (report.damage) {
  byId("damage").append(`Damaged at offset ${offset(report.damage.offset)}: ${report.damage.cause}. This is what could be read.`);
  byId("damage").hidden = false;
}
byId("tables").append(
  listing("Dialects", {
    Dialect: (dialect) => code(dialect.name),
    Version: (dialect) => code(dialect.version),
    "Ops#": (dialect) => number(dialect.ops),
    "Attributes#": (dialect) => number(dialect.attributes),
    "Types#": (dialect) => number(dialect.types),
  }, report.dialects),
  listing("Kinds of ops", {
    Op: ([name]) => code(name),
    "Count#": ([, count]) => number(count),
    "Size#": ([name]) => bytes(report.op_sizes[name]),
  }, Object.entries(report.ops)),
  listing("Resources", {
    Key: (resource) => code(resource.key),
    Owner: (resource) => code(resource.owner),
    "Type or value": (resource) => code(resource.type ?? resource.value),
    "Size#": (resource) => resource.elided ? "elided" : resource.size === null ? "" : bytes(resource.size),
  }, report.resources),
);
show(trail);
addEventListener("resize", drawMap);
