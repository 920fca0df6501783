// Looks the reader's aim up among those that the workflow has worked out, which are in thousandths.
const aims = JSON.parse(document.getElementById("aims").textContent);
const levels = Object.keys(aims.rows).map(Number);
const [aimInput, aimed, aimNote, aimConfig] = ["aim", "aimed", "aim-note", "aim-config"].map((id) =>
  document.getElementById(id),
);

function noteOn(wanted, level) {
  if (!(wanted >= 10 && wanted <= 1000)) return "Give a percentage from 1 to 100.";
  if (!level) return `No threshold reaches that on held-out rows. The highest aim that one does is ${(levels.at(-1) ?? 0) / 10}%.`;
  const rounded = level > wanted ? `This is for ${level / 10}%, the next aim that was worked out. ` : "";
  return rounded + (aims.rows[level].at(-1) ? "" : "Held-out rows reach this aim, but are too few to assure it.");
}

function showAim() {
  const wanted = Number((10 * aimInput.valueAsNumber).toFixed(6));
  const level = wanted >= 10 ? levels.find((own) => own >= wanted) : undefined;
  aimNote.textContent = noteOn(wanted, level);
  aimed.hidden = aimConfig.hidden = !level;
  if (level) {
    aimed.querySelectorAll("td").forEach((cell, at) => (cell.textContent = aims.rows[level][at]));
    aimConfig.lastElementChild.textContent = aims.line.join(level / 1000);
  }
}

aimInput.addEventListener("input", showAim);
showAim();
document.getElementById("aiming").hidden = false;
