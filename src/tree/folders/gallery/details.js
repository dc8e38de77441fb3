// What the dialog shows of one entry.

// Pages are numbered among a bank's other uploads, and one that is unreadable has no file.
const PICTURE_GAP = 32;
const MOST_SCENES = 16; // LIMIT_SCENES

const isModel = part => /^(car|track)/.test(part.kind);
const lastName = path => path.slice(path.lastIndexOf("/") + 1);
const spoken = kind => kind.replace("_", ", ");

// The most detailed comes first.
function modelsOf(entry) {
  const rank = part => ["medium", "low"].indexOf(part.kind.split("_")[1]);
  return entry.parts.filter(isModel).sort((a, b) => rank(a) - rank(b));
}

// The preview of scene 1, 2... and the ending that the names of its files share; or null.
async function findScene(part, scene) {
  for (const placement of ["", "_unplaced"]) {
    const ending = (scene > 1 ? `_${scene}` : "") + placement;
    const image = await loadPicture(`${part.path}/preview${ending}.png`);
    if (image) return { image, ending, scene, isUnplaced: placement !== "" };
  }
  return null;
}

function fileLinks(part, names) {
  return make("div", { className: "links" }, ...names.map(name => linkTo(`${part.path}/${name}`, name)));
}

function fillFigure(figure, part, found) {
  const title = spoken(part.kind) + (found?.scene > 1 ? `, scene ${found.scene}` : "");
  const names = found ? ["glb", "obj", "mtl"].map(type => `model${found.ending}.${type}`) : ["error.txt"];
  figure.replaceChildren(
    make("div", { className: "stage" }, found?.image ?? "No preview"),
    make("figcaption", {}, make("b", {}, title, found?.isUnplaced && " (parts not placed)"), fileLinks(part, names)));
  return figure;
}

// Any scene may be missing, so all numbers are tried.
function modelFigure(part, addScene) {
  const figure = make("figure", {}, make("div", { className: "stage" }));
  return whenInView(figure, async () => {
    fillFigure(figure, part, await findScene(part, 1));
    const further = await Promise.all(Array.from({ length: MOST_SCENES - 1 }, (_, i) => findScene(part, i + 2)));
    for (const found of further.filter(Boolean)) addScene(fillFigure(make("figure"), part, found));
  });
}

function modelSection([best, ...others]) {
  const lesser = make("div", { className: "lesser" });
  const figureOf = part => modelFigure(part, figure => lesser.append(figure));
  lesser.append(...others.map(figureOf));
  return make("section", { className: "models" }, figureOf(best), lesser);
}

// A bank that no model colours has no pages, so its uploads are shown instead.
function textureSection(part) {
  const tiles = make("div", { className: "tiles pixels" });
  const section = make("section", {}, make("h3", {}, "Textures ", make("small", {}, lastName(part.path))), tiles);
  const tryStems = ([stem, ...others]) => section.append(numbered(tiles, {
    gap: PICTURE_GAP,
    async load(number) {
      const name = `${stem}_${padded(number, 2)}`;
      const image = await loadPicture(`${part.path}/${name}.png`);
      return image && linkTo(`${part.path}/${name}.png`, make("div", { className: "stage" }, image),
        make("small", {}, `${name} · ${image.naturalWidth}×${image.naturalHeight}`));
    },
    onEnd() {
      if (tiles.children.length) return;
      if (others.length) tryStems(others);
      else section.remove();
    },
  }));
  tryStems(["page", "indices"]);
  return section;
}

function lengthText(seconds) {
  const whole = Math.round(seconds);
  return whole < 60 ? `${seconds.toFixed(1)} s` : `${Math.floor(whole / 60)}:${padded(whole % 60, 2)}`;
}

function makePlayer() {
  const audio = make("audio", { controls: true, preload: "none" });
  const link = make("a");
  const element = make("div", { className: "player" }, audio, link);
  function choose(path) {
    audio.src = link.href = urlOf(path);
    link.textContent = lastName(path);
  }
  // A browser may refuse to play unasked, and the controls are then still there.
  return { element, choose, play: () => audio.play().catch(() => {}), isEmpty: () => !audio.src };
}

function soundSection(part) {
  const tiles = make("div", { className: "tiles" });
  const player = makePlayer();
  const section = make("section", {},
    make("h3", {}, "Sounds ", make("small", {}, lastName(part.path))), player.element, tiles);
  async function load(number) {
    const path = `${part.path}/sample_${padded(number, 3)}.wav`;
    const seconds = await measureSound(path);
    if (seconds === null) return null;
    if (number === 0 || player.isEmpty()) player.choose(path);
    const button = make("button", {}, `▸ ${padded(number, 3)}`, make("small", {}, lengthText(seconds)));
    button.onclick = () => {
      tiles.querySelector("[aria-current]")?.removeAttribute("aria-current");
      button.setAttribute("aria-current", "true");
      player.choose(path);
      player.play();
    };
    return button;
  }
  section.append(numbered(tiles, { load, count: part.sounds, onEnd: () => tiles.children.length || section.remove() }));
  return section;
}

function movieSection(part) {
  return make("section", {},
    make("p", {}, "Browsers do not play these. Open one in a video player, such as mpv or VLC."),
    fileLinks(part, ["movie.avi", "movie.str"]));
}

// Shows the part's error.txt, if it has one.
function problemSection(part) {
  const section = make("section", { className: "untried" },
    make("h3", { className: "note" }, "Not all of ", lastName(part.path), " could be decoded"),
    make("object", {
      type: "text/plain", title: "error.txt", data: urlOf(`${part.path}/error.txt`),
      onload: () => section.classList.remove("untried"), onerror: () => section.remove(),
    }));
  return section;
}

function partsDetails(entry) {
  const models = modelsOf(entry);
  const ofKind = (...kinds) => entry.parts.filter(part => kinds.includes(part.kind));
  return [
    entry.problem && make("p", { className: "note" }, entry.problem),
    models.length > 0 && modelSection(models),
    ...ofKind("movie").map(movieSection),
    ...entry.parts.filter(part => part.kind !== "data").map(problemSection),
    ...ofKind("textures").map(textureSection),
    ...ofKind("sounds", "movie").map(soundSection),
    make("h3", {}, "Folders"),
    make("div", { className: "links" },
      ...[...new Set([entry, ...entry.parts].map(({ path }) => path))].map(path => linkTo(`${path}/`, `${lastName(path)}/`))),
  ].filter(Boolean);
}

function detailsOf(entry) {
  if (entry.type === "parts") return partsDetails(entry);
  if (entry.type === "picture") {
    const image = make("img", { alt: "", src: urlOf(entry.path) });
    return [make("div", { className: "pixels" }, make("div", { className: "stage" }, image)),
      make("p", {}, linkTo(entry.path, lastName(entry.path)))];
  }
  const player = makePlayer();
  player.choose(entry.path);
  player.play();
  return [player.element];
}
