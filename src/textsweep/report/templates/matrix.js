// The confusion matrix: one Tab stop, in which the arrow keys move between the cells that hold texts.
const { texts, classes } = JSON.parse(document.getElementById("cell-texts").textContent);
const matrix = document.getElementById("confusion");
const panel = document.getElementById("cell");
const cells = [...matrix.querySelectorAll("button")];

const place = (cell) => cell.dataset.cell.split(",").map(Number);

function cellName(cell) {
  const [actual, predicted] = place(cell).map((at) => classes[at]);
  return `Labelled “${actual}”, predicted “${predicted}”`;
}

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text, dir: "auto" });
}

function listTexts(cell) {
  const found = texts[cell.dataset.cell];
  const some = found.length < Number(cell.textContent) ? `the surest ${found.length} of ` : "";
  matrix.querySelector("[aria-current]")?.removeAttribute("aria-current");
  cell.ariaCurrent = "true";
  panel.querySelector("h4").textContent = `${cellName(cell)}: ${some}${cell.textContent}`;
  panel.querySelector("ul").replaceChildren(
    ...found.map(([probability, text]) => {
      const item = element("li", text);
      item.append(element("small", `probability ${probability.toFixed(2)}`));
      return item;
    }),
  );
  panel.hidden = false;
  panel.querySelector("h4").scrollIntoView({ block: "nearest" });
}

// The nearest cell of the next row that has any, upward (-1) or downward (1).
function inNextRow(cell, way) {
  const [row, column] = place(cell);
  const distance = (other) => way * (place(other)[0] - row) * classes.length + Math.abs(place(other)[1] - column);
  return cells.filter((other) => way * (place(other)[0] - row) > 0).sort((a, b) => distance(a) - distance(b))[0];
}

const moves = {
  ArrowLeft: (cell) => cells[cells.indexOf(cell) - 1],
  ArrowRight: (cell) => cells[cells.indexOf(cell) + 1],
  ArrowUp: (cell) => inNextRow(cell, -1),
  ArrowDown: (cell) => inNextRow(cell, 1),
};

function makeTabStop(cell) {
  for (const other of cells) other.tabIndex = other === cell ? 0 : -1;
}

for (const cell of cells) {
  cell.ariaLabel = `${cellName(cell)}: ${cell.textContent}`;
  cell.addEventListener("click", () => listTexts(cell));
  cell.addEventListener("focus", () => makeTabStop(cell));
  cell.addEventListener("keydown", (event) => {
    if (event.key in moves && !event.altKey) {
      event.preventDefault();
      moves[event.key](cell)?.focus();
    }
  });
}
makeTabStop(cells[0]);
