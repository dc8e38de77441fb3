// The cards, the filter and the keys.
//
// The list has `notes` and `entries`. An entry has a `type` and a `path` of listed names. A block
// has a `number`, and may have a `name` and a `problem`; a file has a `name` and a `place`. The type
// "parts" has `parts`: folders, each with a `path`, a `kind`, and perhaps a count of `sounds`.
const { entries, notes } = JSON.parse(byId("list").textContent);

// Each type's heading, and what follows its path where its card leads to another page.
const TYPES = {
  pak: ["Archives", "/index.html"],
  archive: ["Archives", "/"],
  bundle: ["Archives", "/index.html"],
  disc: ["Discs", "/index.html"],
  car: ["Cars"],
  track: ["Tracks"],
  audio: ["Music and sounds"],
  sounds: ["Music and sounds"],
  movie: ["Movies"],
  video: ["Movies", ""],
  textures: ["Textures"],
  picture: ["Pictures"],
  data: ["Other data"],
  problem: ["Unreadable", ""],
  damaged: ["Unreadable"],
  folder: ["Folders not searched", "/"],
};

const dialog = byId("details");
const filter = byId("filter");
const folded = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function typeOf(entry) {
  if (entry.type !== "parts") return entry.type;
  if (entry.problem) return "damaged";
  const has = kind => entry.parts.some(part => part.kind === kind);
  return modelsOf(entry)[0]?.kind.split("_")[0] ?? ["movie", "textures", "sounds"].find(has) ?? "data";
}

// The pictures to try for a card, best first.
function coversOf(entry, type) {
  if (type === "picture") return [entry.path];
  if (type === "car" || type === "track")
    return ["preview", "preview_unplaced", "preview_2"].flatMap(name => modelsOf(entry).map(({ path }) => `${path}/${name}.png`));
  if (type !== "textures") return [];
  return entry.parts.filter(part => part.kind === type)
    .flatMap(({ path }) => ["page_00", "page_01", "indices_00", "indices_01"].map(name => `${path}/${name}.png`));
}

function makeCover(paths) {
  const stage = make("div", { className: "stage" });
  return whenInView(stage, async () => stage.append(await loadFirstPicture(paths) ?? "No preview"));
}

function contentsOf(entry, type) {
  if (!entry.parts) return { pak: "gallery", archive: "files", bundle: "ZIP or 7z" }[type] ?? type;
  const kinds = entry.parts.map(part => part.kind.split("_")[0]).filter(kind => kind !== "data");
  return [...new Set([type, ...kinds])].join(", ");
}

function makeItem(entry) {
  const type = typeOf(entry);
  const [heading, ending] = TYPES[type];
  const number = entry.number === undefined ? "" : padded(entry.number, 3);
  const name = entry.name || `Block ${number}`;
  const caption = [entry.name && number, entry.place, contentsOf(entry, type)].filter(Boolean).join(" · ");
  const covers = coversOf(entry, type);
  const href = ending === undefined ? `#${number || urlOf(entry.path)}` : urlOf(entry.path) + ending;
  const card = make("a", { className: "card", href, title: name },
    covers.length > 0 && makeCover(covers), make("b", {}, name), make("small", {}, caption));
  card.classList.toggle("pixels", type === "picture" || type === "textures");
  return { entry, heading, name, caption, href, card, words: folded(`${name} ${caption} ${heading} ${entry.path}`) };
}

const unsorted = entries.map(makeItem);
const groups = [...new Set(Object.values(TYPES).map(([heading]) => heading))].map(heading => {
  const members = unsorted.filter(item => item.heading === heading);
  const tally = make("small");
  const grid = make("div", { className: "grid" });
  for (const { card } of members) grid.append(card);
  return { members, tally, section: make("section", {}, make("h2", {}, `${heading} `, tally), grid) };
}).filter(group => group.members.length);
const items = groups.flatMap(group => group.members);
const isShown = item => !item.card.hidden;
let opened = null;

function applyFilter() {
  const wanted = folded(filter.value).split(/\s+/);
  for (const item of items) item.card.hidden = !wanted.every(word => item.words.includes(word));
  for (const { members, tally, section } of groups) {
    tally.textContent = members.filter(isShown).length;
    section.hidden = !members.some(isShown);
  }
  const count = items.filter(isShown).length;
  byId("count").textContent = count < items.length ? `${count} of ${items.length}` : "";
  byId("nothing").hidden = count > 0;
  byId("nothing").textContent = items.length ? "Nothing matches." : "Nothing here decodes.";
}

function neighbour(step) {
  const openable = items.filter(item => item === opened || (isShown(item) && item.href.startsWith("#")));
  return openable[openable.indexOf(opened) + step];
}

// The address says what is open, so that Back closes it and a link can point to it.
function followAddress() {
  const last = opened;
  opened = items.find(item => item.href === location.hash) ?? null;
  byId("details-body").replaceChildren(...(opened ? detailsOf(opened.entry) : []));
  if (!opened) {
    dialog.close();
    last?.card.focus();
    return;
  }
  byId("details-name").replaceChildren(`${opened.name} `, make("small", {}, opened.caption));
  byId("previous").disabled = !neighbour(-1);
  byId("next").disabled = !neighbour(1);
  if (!dialog.open) dialog.showModal();
  byId("details-body").scrollTop = 0;
  if (!document.activeElement.matches(".bar :enabled")) byId("details-body").focus();
}

function show(href) {
  history.replaceState(null, "", href);
  followAddress();
}

const closeDetails = () => show(location.pathname);
const step = by => neighbour(by) && show(neighbour(by).href);

// The card in the next row up or down that is nearest sideways.
function cardInNextRow(cards, from, direction) {
  const ahead = direction > 0 ? cards.slice(from) : cards.slice(0, from + 1).reverse();
  const { offsetTop, offsetLeft } = cards[from];
  const rowTop = ahead.find(card => card.offsetTop !== offsetTop)?.offsetTop;
  const distance = card => Math.abs(card.offsetLeft - offsetLeft);
  return ahead.filter(card => card.offsetTop === rowTop).sort((a, b) => distance(a) - distance(b))[0];
}

// What a key does now, or nothing where the browser is to handle it.
function actionOf({ key, target }) {
  if (dialog.open)
    return target.matches("audio") ? null : { ArrowLeft: () => step(-1), ArrowRight: () => step(1) }[key];
  const cards = items.filter(isShown).map(item => item.card);
  const focus = element => () => element?.focus();
  if (target === filter) return { ArrowDown: focus(cards[0]), Enter: () => cards[0]?.click() }[key];
  if (key === "/") return focus(filter);
  const at = cards.indexOf(target);
  if (at < 0) return key === "ArrowRight" ? focus(cards[0]) : null;
  return {
    ArrowLeft: focus(cards[at - 1]),
    ArrowRight: focus(cards[at + 1]),
    ArrowUp: () => (cardInNextRow(cards, at, -1) ?? filter).focus(),
    ArrowDown: () => cardInNextRow(cards, at, 1)?.focus(),
    Home: focus(cards[0]),
    End: focus(cards.at(-1)),
  }[key];
}

function onKey(event) {
  const action = !event.altKey && !event.ctrlKey && !event.metaKey && actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
}

// Named after its folder, so that a copy has the name that it was given.
function folderName() {
  const name = location.pathname.split("/").at(-2).replace(/\.d$/, "");
  try {
    return decodeURIComponent(name) || "Gallery";
  } catch {
    return name; // The host's path is not UTF-8.
  }
}

document.title = byId("title").textContent = folderName();
byId("groups").append(...notes.map(note => make("p", { className: "note" }, note)), ...groups.map(group => group.section));
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
byId("close").onclick = closeDetails;
dialog.onclose = () => opened && !dialog.open && closeDetails();
dialog.onclick = event => event.target === dialog && closeDetails();
filter.oninput = () => {
  applyFilter();
  scrollTo(0, 0);
};
filter.onfocus = () => filter.select();
addEventListener("keydown", onKey);
addEventListener("hashchange", followAddress);
// Back restores the filter's text without an input event.
addEventListener("pageshow", applyFilter);
applyFilter();
followAddress();
