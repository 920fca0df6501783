const { texts, classes } = JSON.parse(document.getElementById("cell-texts").textContent);
const panel = document.getElementById("cell");

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text, dir: "auto" });
}

function listTexts(button) {
  const [actual, predicted] = button.dataset.cell.split(",").map((at) => classes[at]);
  const found = texts[button.dataset.cell];
  document.querySelector("[aria-pressed]")?.removeAttribute("aria-pressed");
  button.ariaPressed = "true";
  panel.querySelector("h4").textContent =
    `Labelled “${actual}”, predicted “${predicted}”: ${found.length} of ${button.dataset.rows ?? button.textContent}, the surest first`;
  panel.querySelector("ul").replaceChildren(
    ...found.map(([probability, text]) => {
      const item = element("li", text);
      item.append(element("small", `probability ${probability.toFixed(2)}`));
      return item;
    }),
  );
  panel.hidden = false;
  panel.scrollIntoView({ block: "nearest" });
}

for (const button of document.querySelectorAll("[data-cell]")) button.onclick = () => listTexts(button);
