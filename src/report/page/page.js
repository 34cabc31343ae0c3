// What the styles of a page cannot do alone.

const NUMBER = String.raw`−?\d(?:[\d,.]*\d)?%?`;
const UNIT = String.raw`(?: (?:[nµm]?s|[kMG]?B|[kMG])\b)`;
const INTERVAL = String.raw`(?: ± ${NUMBER}${UNIT}?| \(${NUMBER} to ${NUMBER}\))`;
// An estimate with its interval and its unit, or a p-value.
const WHOLE = new RegExp(String.raw`(${NUMBER}(?:${UNIT}?${INTERVAL}|${UNIT})|\bp [=<] ${NUMBER})`);

function keepNumbersWhole(text) {
  const unbroken = (textContent) => Object.assign(document.createElement("span"), { className: "whole", textContent });
  text.replaceWith(...text.data.split(WHOLE).map((part, index) => (index % 2 === 1 ? unbroken(part) : part)));
}

for (const sentence of document.querySelectorAll("p, li")) {
  [...sentence.childNodes].filter((node) => node instanceof Text).forEach(keepNumbersWhole);
}

// Row names that take more of a table's width than this would leave no room for its numbers.
const MAX_PINNED_SHARE = 0.6;

// Keeps a wide table's columns of names in view, as many as there is room for.
function pinNames(scroller, isTooWide) {
  const rows = [...scroller.querySelectorAll("tr")];
  let left = 0;
  scroller.querySelectorAll("th.name").forEach((heading, column) => {
    const right = left + heading.getBoundingClientRect().width;
    const isPinned = isTooWide && right <= MAX_PINNED_SHARE * scroller.clientWidth;
    for (const { cells } of rows) {
      cells[column].classList.toggle("pinned", isPinned);
      cells[column].style.left = `${left}px`;
    }
    left = right;
  });
}

for (const scroller of document.querySelectorAll(".scroll")) {
  const hint = Object.assign(document.createElement("p"), { className: "scroll-hint", textContent: "Scroll for more →", hidden: true });
  scroller.before(hint);
  const markEdges = () => {
    scroller.classList.toggle("is-scrolled", scroller.scrollLeft > 0);
    scroller.classList.toggle("has-more", scroller.scrollLeft + scroller.clientWidth < scroller.scrollWidth - 1);
  };
  const measure = () => {
    hint.hidden = scroller.scrollWidth <= scroller.clientWidth + 1;
    pinNames(scroller, !hint.hidden);
    markEdges();
  };
  scroller.onscroll = markEdges;
  new ResizeObserver(measure).observe(scroller);
}

// A PNG has 300 dots to the inch, as the run folder's has, and a CSS inch has 96 pixels.
const PNG_SCALE = 300 / 96;

async function asPng(svgUrl) {
  const image = Object.assign(new Image(), { src: svgUrl });
  await image.decode();
  const canvas = document.createElement("canvas");
  canvas.width = Math.round(image.width * PNG_SCALE);
  canvas.height = Math.round(image.height * PNG_SCALE);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/png");
}

// Makes a chart's SVG or PNG from the drawing in the page, which may have been mailed without its folder.
for (const link of document.querySelectorAll("a[data-format]")) {
  link.onclick = async (event) => {
    event.preventDefault();
    const svg = new XMLSerializer().serializeToString(link.closest("figure").querySelector(".wide svg"));
    const svgUrl = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
    const href = link.dataset.format === "png" ? await asPng(svgUrl) : svgUrl;
    Object.assign(document.createElement("a"), { href, download: link.download }).click();
  };
}

for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

// For a browser whose styles cannot unfold a table on paper.
onbeforeprint = () => {
  const folded = document.querySelectorAll("details:not([open])");
  folded.forEach((each) => (each.open = true));
  onafterprint = () => folded.forEach((each) => (each.open = false));
};
