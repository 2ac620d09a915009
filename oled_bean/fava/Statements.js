// Dropping files on the page, and trying a held one again.

function show(lines) {
  const notices = lines.map(([text, isError]) =>
    Object.assign(document.createElement("div"), { textContent: text, className: isError ? "notice bad" : "notice" }),
  );
  document.getElementById("oled-results")?.replaceChildren(...notices);
}

function described(row) {
  if (row.status === "unchanged") return [[`${row.file} is in the ledger already.`]];
  // A held file that the ledger has recorded is listed below, with its reason.
  if (row.status === "held") return row.file_id ? [] : [[`${row.file}: ${row.error.message}`, true]];
  const proof = row.proof === "tied" ? "proved" : "unproven";
  return [[`${row.file}: ${row.account}, ${row.from} to ${row.to}, ${proof}. Rows: ${row.rows}, new: ${row.posted}, questions: ${row.questions}.`]];
}

async function ingest(form) {
  show([["Reading…"]]);
  try {
    const response = await fetch("ingest", { method: "POST", body: form });
    const result = await response.json().catch(() => ({}));
    if (!response.ok) throw new Error(result.error?.message ?? `Fava answered ${response.status}`);
    const page = new DOMParser().parseFromString(await (await fetch("?partial=true")).text(), "text/html");
    document.getElementById("oled-state")?.replaceWith(page.getElementById("oled-state") ?? page.getElementById("oled"));
    show(result.rows.flatMap(described));
  } catch (error) {
    show([[error.message, true]]);
  }
}

function upload(files) {
  const form = new FormData();
  for (const file of files) form.append("file", file);
  if (files.length) ingest(form);
}

export default {
  onExtensionPageLoad() {
    const root = document.getElementById("oled");
    const input = document.getElementById("oled-file");
    if (!input) return;
    root.style.minHeight = "80vh";
    input.onchange = () => {
      upload(input.files);
      input.value = "";
    };
    root.onsubmit = (event) => {
      event.preventDefault();
      ingest(new FormData(event.target));
    };
    root.ondragover = root.ondragleave = root.ondrop = (event) => {
      event.preventDefault();
      event.stopPropagation(); // Fava would file it as a plain document
      root.classList.toggle("dragging", event.type === "dragover");
      if (event.type === "drop") upload(event.dataTransfer.files);
    };
  },
};
