// The question inbox. An answer leaves the list at once and is sent in the background, in order.
// Statement text only ever goes in as textContent.

const byId = (name) => document.getElementById(`oled-${name}`);

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

async function request(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, body && post);
  const result = await response.json().catch(() => ({}));
  if (!response.ok) {
    const { message = `Fava answered ${response.status}`, hint } = result.error ?? {};
    throw new Error(hint ? `${message}; ${hint}` : message);
  }
  return result;
}

function say(text, isError = false) {
  const message = byId("message");
  if (message) Object.assign(message, { textContent: text, hidden: false, className: isError ? "notice bad" : "notice" });
}

function showEvidence(found) {
  const rows = found.entries.map((entry) => {
    const row = element("tr");
    const account = element("td", entry.account, "quiet");
    row.append(element("td", entry.date), element("td", entry.description, "name"), account, element("td", entry.amount, "num"));
    return row;
  });
  if (found.more) rows.push(element("caption", `and ${found.more} more`, "quiet"));
  byId("entries").replaceChildren(...rows);

  const sheet = byId("sheet");
  const mark = element("mark");
  const centre = () => sheet.scrollTo(0, mark.offsetTop - sheet.clientHeight / 2);
  const paper = element("div");
  if (found.page) {
    const picture = Object.assign(element("img"), { alt: `Page ${found.page} of the statement`, onload: centre });
    picture.src = `picture?${new URLSearchParams({ file: found.file, page: found.page })}`;
    Object.assign(mark, { hidden: found.height === null }).style.top = `${found.height * 100}%`;
    paper.append(picture, mark);
  } else if (found.lines) {
    mark.textContent = found.lines[found.line];
    const text = element("pre");
    text.append(...found.lines.flatMap((line, at) => [at === found.line ? mark : line, "\n"]));
    paper.append(text);
  } else {
    paper.append(element("p", found.missing, "quiet"));
  }
  sheet.replaceChildren(paper);
  centre();
}

class Inbox {
  constructor(root) {
    this.root = root;
    this.items = [...root.querySelectorAll(".inbox li")];
    this.input = byId("answer");
    this.sending = Promise.resolve();
    for (const item of this.items) item.onclick = () => this.select(item);
    byId("defer").onclick = () => this.send("defer");
    byId("form").onsubmit = (event) => {
      event.preventDefault();
      if (this.input.value.trim()) this.send("answer", this.input.value.trim());
    };
    this.input.onkeydown = (event) => this.press(event);
    this.select(this.items[0]);
  }

  get open() {
    return this.items.filter((item) => !item.hidden);
  }

  select(item) {
    this.current?.removeAttribute("aria-selected");
    this.current = item;
    this.root.hidden = !item;
    byId("done").hidden = Boolean(item);
    if (!item) return;
    item.setAttribute("aria-selected", "true");
    item.scrollIntoView({ block: "nearest" });
    byId("prompt").textContent = item.querySelector(".prompt").textContent;
    const buttons = JSON.parse(item.dataset.choices).map((choice, at) => {
      const button = element("button", ` ${choice}`, "muted");
      button.prepend(element("kbd", at + 1));
      return Object.assign(button, { onclick: () => this.send("answer", choice) });
    });
    byId("choices").replaceChildren(...buttons);
    byId("entries").replaceChildren();
    byId("sheet").replaceChildren();
    this.input.value = "";
    this.input.focus();
    request(`evidence?${new URLSearchParams({ id: item.dataset.id, transaction: item.dataset.transaction })}`)
      .then((found) => this.current === item && this.root.isConnected && showEvidence(found))
      .catch((error) => say(error.message, true));
  }

  press(event) {
    const typed = this.input.value.toLowerCase();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const choice = byId("choices").children[Number(event.key) - 1];
    if (event.key === "Tab" && typed && !event.shiftKey) {
      const accounts = [...byId("accounts").options].map((option) => option.value);
      const match = accounts.find((name) => name.toLowerCase().includes(`:${typed}`)) ?? accounts.find((name) => name.toLowerCase().includes(typed));
      if (!match || match === this.input.value) return;
      this.input.value = match;
    } else if (typed) return;
    else if (step) this.select(this.open[this.open.indexOf(this.current) + step] ?? this.current);
    else if (choice) choice.click();
    else if (event.key === ">") this.send("defer");
    else return;
    event.preventDefault();
  }

  send(action, answer) {
    const item = this.current;
    const position = this.open.indexOf(item);
    item.hidden = true;
    this.select(this.open[position] ?? this.open.at(-1));
    const next = this.current;
    this.sending = this.sending
      .then(() => request(action, { id: item.dataset.id, answer }))
      .then((result) => this.root.isConnected && this.landed(result))
      .catch((error) => {
        item.hidden = false;
        // Go back unless the person has moved on, or their corrected answer would land on the next question.
        if (!this.current || (answer && this.current === next && !this.input.value)) {
          this.select(item);
          this.input.value = answer ?? "";
        }
        say(`Not saved for “${item.querySelector(".prompt").textContent}”: ${error.message}`, true);
      });
  }

  landed(result) {
    if (result.until) return say(`It comes back on ${result.until}.`);
    const count = `${result.changed} ${result.changed === 1 ? "entry" : "entries"}`;
    const applied = result.account ? `Moved ${count} to ${result.account}.` : "Done.";
    say(result.outcome === "recorded" ? `Recorded “${result.answer}” as a note; no account changed.` : applied);
    // One answer can settle other questions too.
    for (const item of this.open) item.hidden = !result.open.includes(item.dataset.id);
    if (this.current?.hidden) this.select(this.open[0]);
  }
}

export default {
  onExtensionPageLoad() {
    if (byId("review")) new Inbox(byId("review"));
  },
};
