const byId = (id) => document.getElementById(id);
const form = document.querySelector("form");
const files = new Map();
const EXAMPLE = `**Sotorasib** is a KRAS inhibitor with the formula C30H28F2N6O. Caffeine is far smaller, at 194.19 g/mol, and the SMILES of aspirin is CC(=O)Oc1ccccc1C(=O)OC.

| Isotope | Half-life |
|---|---|
| Cobalt-60 | 5.27 years |
| Iodine-131 | 12.3 days |`;

function addFiles(added) {
  for (const file of added) files.set(file.name, file);
  byId("documents").value = "";
  byId("files").replaceChildren(...[...files.keys()].map(fileItem));
}

function fileItem(name) {
  const item = document.createElement("li");
  const remove = document.createElement("button");
  Object.assign(remove, { type: "button", textContent: "✕", ariaLabel: `Remove ${name}` });
  remove.addEventListener("click", () => {
    files.delete(name);
    item.remove();
    byId("documents").focus();
  });
  item.append(name, remove);
  return item;
}

async function fetchResult() {
  const { mostBytes, mostFiles } = form.dataset;
  const size = [...files.values()].reduce((sum, file) => sum + file.size, 0);
  if (files.size > mostFiles || size > mostBytes) {
    throw new Error(`the limit is ${mostFiles} documents and ${mostBytes / 1e6} MB in all`);
  }
  const body = new FormData(form);
  for (const file of files.values()) body.append("documents", file);
  const response = await fetch("review", { method: "POST", body }).catch(() => {
    throw new Error("the server could not be reached, or a document has changed since it was added");
  });
  if (!response.ok) throw new Error((await response.json()).error.message);
  return response.text();
}

async function check(event) {
  event.preventDefault();
  if (byId("check").disabled) return;
  byId("check").disabled = byId("error").hidden = true;
  byId("status").textContent = files.size ? "Reading the documents. This can take a minute…" : "Checking…";
  byId("result").replaceChildren();
  try {
    byId("result").innerHTML = await fetchResult();
    byId("gist").textContent = [...files.keys(), byId("text").value.slice(0, 200).replace(/[*#]/g, "")].join(" · ");
    byId("input").open = false;
    assemble();
    document.querySelector("#result h1").focus();
  } catch (error) {
    byId("error").textContent = `Nothing was checked: ${error.message}.`;
    byId("error").hidden = false;
  }
  byId("check").disabled = false;
  byId("status").textContent = "";
}

// From the pieces between the repairs, since the server's offsets are not JavaScript's.
function assemble() {
  const repairs = [...document.querySelectorAll(".repair")];
  if (!repairs.length) return;
  const kept = JSON.parse(document.querySelector(".repairs").dataset.kept);
  const accepted = repairs.map((repair) => repair.querySelector("[value=accept]").checked);
  const texts = repairs.map((repair, at) => JSON.parse(repair.dataset.texts)[+accepted[at]]);
  byId("output").value = kept.map((piece, at) => piece + (texts[at] ?? "")).join("");
  byId("accepted").textContent = `${accepted.filter(Boolean).length} of ${repairs.length} accepted`;
  byId("copy").textContent = "Copy";
}

async function copy() {
  try {
    await navigator.clipboard.writeText(byId("output").value);
    byId("copy").textContent = "Copied";
  } catch {
    // Only loopback and HTTPS pages get the clipboard.
    byId("output").select();
    byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }
}

form.addEventListener("submit", check);
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
byId("example").addEventListener("click", () => {
  byId("text").value = EXAMPLE;
  form.requestSubmit();
});
byId("text").addEventListener("input", () => (byId("example").hidden = byId("text").value !== ""));
byId("documents").addEventListener("change", (event) => addFiles(event.target.files));
byId("result").addEventListener("change", assemble);
byId("result").addEventListener("click", (event) => event.target.id === "copy" && copy());
for (const name of ["dragover", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    byId("input").open = true;
    if (name === "drop") addFiles(event.dataTransfer.files);
  });
}
