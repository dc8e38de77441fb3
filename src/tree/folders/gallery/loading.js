// Finds out which files exist by loading them, since a page on file:// can neither list nor fetch.
// On a mount each load is a decode, so nothing is loaded until it is in view.

const LOADS_AT_ONCE = 4;
const BATCH = 8;

// Strings among the children become text, never markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

const byId = id => document.getElementById(id);
const urlOf = path => path.split("/").map(encodeURIComponent).join("/");
const padded = (number, digits) => String(number).padStart(digits, "0");
const linkTo = (path, ...children) => make("a", { href: urlOf(path) }, ...children);

const jobs = new WeakMap();
const inView = new Set();
let running = 0;

const watcher = new IntersectionObserver(changes => {
  for (const { target, isIntersecting } of changes) {
    if (isIntersecting && jobs.has(target)) inView.add(target);
    else inView.delete(target);
  }
  startJobs();
});

// A few at a time, so that what is scrolled past before its turn is never loaded.
function startJobs() {
  const waiting = [...inView];
  const inDialog = waiting.filter(element => element.closest("dialog"));
  for (const element of new Set([...inDialog, ...waiting])) {
    if (running === LOADS_AT_ONCE) return;
    const job = jobs.get(element);
    jobs.delete(element);
    inView.delete(element);
    watcher.unobserve(element);
    if (!element.isConnected) continue;
    running++;
    job().finally(() => {
      running--;
      startJobs();
    });
  }
}

function whenInView(element, job) {
  jobs.set(element, job);
  watcher.observe(element);
  return element;
}

// The picture, or null if there is none.
function loadPicture(path) {
  return new Promise(resolve => {
    const image = make("img", { alt: "", onload: () => resolve(image), onerror: () => resolve(null) });
    image.src = urlOf(path);
  });
}

async function loadFirstPicture(paths) {
  for (const path of paths) {
    const image = await loadPicture(path);
    if (image) return image;
  }
  return null;
}

// The sound's length in seconds, or null. The element is emptied, as browsers allow only so many.
function measureSound(path) {
  return new Promise(resolve => {
    const audio = make("audio", { preload: "metadata" });
    const finish = seconds => {
      audio.onerror = null;
      audio.removeAttribute("src");
      audio.load();
      resolve(seconds);
    };
    audio.onloadedmetadata = () => finish(audio.duration);
    audio.onerror = () => finish(null);
    audio.src = urlOf(path);
  });
}

// Adds what `load` gives for 0, 1, 2... to `tiles`, while the marker that this returns is in view.
// It tries all numbers below `count`, and beyond that steps over `gap` missing ones.
function numbered(tiles, { load, count = 0, gap = 0, onEnd }) {
  const marker = make("div", { className: "more" });
  let next = 0;
  let end = count || gap + 1;
  async function loadBatch() {
    const numbers = Array.from({ length: Math.min(BATCH, end - next) }, () => next++);
    const found = await Promise.all(numbers.map(load));
    tiles.append(...found.filter(Boolean));
    if (!count && found.some(Boolean)) end = numbers[found.findLastIndex(Boolean)] + gap + 2;
    if (next < end) {
      whenInView(marker, loadBatch);
    } else {
      onEnd(marker);
      marker.remove();
    }
  }
  return whenInView(marker, loadBatch);
}
