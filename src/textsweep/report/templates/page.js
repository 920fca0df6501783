// What every table and list shares: sorting, folding, and a sign where one scrolls.

function made(tag, className, textContent) {
  return Object.assign(document.createElement(tag), { className, textContent });
}

// Words at even places and numbers at odd ones, so that C=2 comes before C=16.
function sortKey(cell) {
  const text = cell.textContent.trim().replace(/,(?=\d{3})/g, "");
  return text.split(/(\d+\.?\d*(?:e[-+]?\d+)?)/).map((piece, at) => (at % 2 ? Number(piece) : piece));
}

function compareKeys(first, second) {
  for (let at = 0; at < Math.min(first.length, second.length); at++) {
    const order = at % 2 ? first[at] - second[at] : first[at].localeCompare(second[at]);
    if (order) return order;
  }
  return first.length - second.length;
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.ariaSort === "descending" ? 1 : -1;
  const keyed = [...body.rows].map((row) => [sortKey(row.cells[heading.cellIndex]), row]);
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  body.append(...keyed.sort(([a], [b]) => sign * compareKeys(a, b)).map(([, row]) => row));
}

for (const heading of document.querySelectorAll(".sortable thead th")) {
  const button = made("button", "", heading.textContent.trim());
  heading.replaceChildren(button);
  heading.addEventListener("click", (event) => {
    sortBy(heading);
    if (event.detail) button.blur(); // after a click, Space is for scrolling
  });
}

// A long table or list shows its first rows, and a button for the rest. page.css has the same numbers.
for (const long of document.querySelectorAll(".long")) {
  const [rows, shown] = long.tBodies ? [long.tBodies[0]?.rows.length, 12] : [long.children.length, 5];
  if (!(rows > shown + 2)) continue;
  const button = made("button", "more");
  const fold = () => {
    const isFolded = long.classList.toggle("folded");
    button.textContent = isFolded ? `${shown} of ${rows.toLocaleString("en")} rows. Show all` : "Show fewer";
    button.ariaExpanded = String(!isFolded);
  };
  fold();
  button.addEventListener("click", () => {
    fold();
    if (long.classList.contains("folded")) button.scrollIntoView({ block: "nearest" });
  });
  (long.closest(".scroll") ?? long).after(button);
}

for (const box of document.querySelectorAll(".scroll")) {
  const sign = made("p", "sign unprinted");
  box.before(sign);
  const observer = new ResizeObserver(() => {
    const hidden = [
      box.scrollWidth > box.clientWidth + 1 && "sideways for more columns →",
      box.scrollHeight > box.clientHeight + 1 && "down for more rows ↓",
    ].filter(Boolean);
    sign.textContent = hidden.length ? `Scroll ${hidden.join(" and ")}` : "";
    if (hidden.length && !box.querySelector("button")) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  });
  observer.observe(box);
  observer.observe(box.firstElementChild);
}

for (const link of document.querySelectorAll("a[href^='#']")) {
  link.addEventListener("click", (event) => {
    const target = document.getElementById(link.hash.slice(1));
    if (target.matches("details")) target.open = true;
    if (location.protocol === "about:") {
      event.preventDefault(); // in a notebook's frame, the link would load the notebook
      target.scrollIntoView();
    }
  });
}

addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details:not(.unprinted)")) details.open = true;
});
