// The list of documents. The page arrives with its first rows, and the rest are loaded once somebody filters or turns
// a page. They come as scripts, since a page that is opened from a disk can load nothing else. The address holds every
// filter, so a list can be shared and survives Back.
(() => {
  const section = document.getElementById("documents");
  const [form, matches, pager, previous, next, position] =
    ["filter", "matches", "pager", "previous", "next", "position"].map((id) => document.getElementById(id));
  const table = section.querySelector("table");
  const { root, lists, owner: pageOwner, from } = section.dataset;
  const pageSize = Number(section.dataset.pageSize);
  const controls = [...form.elements].filter((control) => control.name);
  const columns = [...table.tHead.rows[0].cells].map((cell) => cell.dataset.column);

  const comma = (n) => n.toLocaleString("en");
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

  // Loading. Each list file calls tidegateList with its rows, whose fields list.go describes.

  const parts = [];
  let documents, loading;

  window.tidegateList = (texts, rows) => {
    const split = texts.map((text) => text.split("\t"));
    parts[document.currentScript.dataset.part] = rows.map(([key, page, status, reason, owner, type, tags, rules, findings, score, rank, open, errors, fresh, fixed, last]) => ({
      key, page, findings, score, rank, open, errors, fresh, fixed, last,
      status: texts[status], reason: texts[reason], owner: texts[owner], type: texts[type], tags: split[tags], rules: rules.map((i) => split[i]),
    }));
  };

  function load() {
    loading ??= Promise.all(lists.split(" ").filter(Boolean).map((name, part) => new Promise((onload, onerror) => {
      const script = Object.assign(document.createElement("script"), { src: root + name, onload, onerror });
      script.dataset.part = part;
      document.head.append(script);
    }))).then(() => {
      // The files are in the order of the keys, and sorting keeps that order among equals.
      documents = parts.flat().filter((d) => !pageOwner || d.owner === pageOwner)
        .sort((a, b) => a.rank - b.rank || b.fresh - a.fresh || b.errors - a.errors || b.open - a.open);
    });
    return loading;
  }

  // Filtering.

  function hasFinding(d, id) {
    for (let at = 0; at < d.findings.length; at += id.length) {
      if (d.findings.startsWith(id, at)) return true;
    }
    return false;
  }

  function matcher(query) {
    const { q = "", folder = "", owner, status, type, show, finding, checker, rule, severity } = Object.fromEntries(query);
    // A word that ends in a slash is a whole folder's name, so "it/" does not find "audit/".
    const words = fold(q).split(/\s+/).filter(Boolean).map((word) => (word.endsWith("/") && !word.startsWith("/") ? `/${word}` : word));
    const prefix = `${folder.normalize().replace(/^\/|\/$/g, "")}/`;
    const isWanted = ([c, r, s]) => (!checker || c === checker) && (!rule || r === rule) && (!severity || s === severity);
    return (d) =>
      (!owner || d.owner === owner) && (!type || d.type === type) && (!show || d.tags.includes(show)) &&
      (!status || d.status === status || d.tags.includes(status)) &&
      (!folder || (prefix === "/" ? !d.key.includes("/") : d.key.normalize().startsWith(prefix))) &&
      (!(checker || rule || severity) || d.rules.some(isWanted)) && (!finding || hasFinding(d, finding)) &&
      words.every((word) => (d.folded ??= `/${fold(d.key)}`).includes(word));
  }

  // Showing. A row is the same as the one in templates/documents.html.

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children.filter(Boolean));
    return made;
  }

  const cells = {
    owner: (d) => ["Owner", d.owner],
    status: (d) => ["", element("span", { className: `status ${d.status}` }, d.status === "error" ? "in error" : d.status)],
    score: (d) => ["Score", d.score],
    open: (d) => [
      "Open findings", (d.open > 0 || d.tags.includes("result")) && comma(d.open),
      d.errors > 0 && element("span", { className: "quiet" }, ` (${comma(d.errors)} ${d.errors === 1 ? "error" : "errors"})`),
      d.last > 0 && element("small", {}, `${comma(d.last)} in its last result`),
    ],
    change: (d) => [
      "", d.fresh > 0 && element("span", { className: "new" }, `${comma(d.fresh)} new`), d.fresh > 0 && d.fixed > 0 && ", ",
      d.fixed > 0 && element("span", { className: "fixed" }, `${comma(d.fixed)} fixed`),
      d.tags.includes("first") && element("span", { className: "quiet" }, "first check"),
    ],
  };

  function row(d, query) {
    const link = element("a", { href: `${root}report-pages/${d.page}.html${query}` }, d.key);
    const name = element("th", { scope: "row" }, link, d.reason && element("small", {}, d.reason));
    return element("tr", {}, name, ...columns.slice(1).map((column) => {
      const [label, ...content] = cells[column](d);
      const cell = element("td", { className: column === "owner" ? "text" : "" }, ...content);
      if (label) cell.dataset.label = label;
      return cell;
    }));
  }

  let shownPage;

  function showPosition(page, pages) {
    pager.hidden = pages < 2;
    position.textContent = `Page ${comma(page)} of ${comma(pages)}`;
    previous.disabled = page === 1;
    next.disabled = page === pages;
    shownPage = page;
  }

  async function show() {
    if (!documents) {
      matches.textContent = "Searching…";
      table.setAttribute("aria-busy", "true");
      await load().catch(() => {});
      table.removeAttribute("aria-busy");
    }
    if (!documents) {
      matches.textContent = "The whole list could not be loaded, so these are the first documents, unfiltered. Load the page again.";
      return;
    }
    const query = new URLSearchParams(location.search);
    const found = documents.filter(matcher(query));
    const pages = Math.max(1, Math.ceil(found.length / pageSize));
    const page = Math.min(Math.max(1, parseInt(query.get("page"), 10) || 1), pages);
    const finding = query.get("finding");
    const named = [...document.querySelectorAll("#frequent [data-finding]")].find((cell) => cell.dataset.finding === finding);

    if (from) query.set("from", from);
    table.tBodies[0].replaceChildren(...found.slice((page - 1) * pageSize, page * pageSize).map((d) => row(d, query.size ? `?${query}` : "")));
    table.hidden = found.length === 0;
    matches.textContent = (found.length === 1 ? "1 document matches" : `${comma(found.length)} documents match`) +
      (finding ? `, with the finding: ${named?.textContent ?? "one that this page does not list."}` : ".");
    showPosition(page, pages);
  }

  // The address.

  function address(page) {
    const query = new URLSearchParams(controls.filter((control) => control.value.trim()).map((control) => [control.name, control.value]));
    if (page > 1) query.set("page", page);
    return `${location.pathname}${query.size ? `?${query}` : ""}#documents`;
  }

  function readAddress() {
    const query = new URLSearchParams(location.search);
    for (const control of controls) {
      const value = query.get(control.name) ?? "";
      // An old link may ask for what no document has any more. It must find nothing, not everything.
      if (control.options && ![...control.options].some((option) => option.value === value)) control.add(new Option(value, value));
      control.value = value;
    }
    if (query.size > 0 || documents) show();
  }

  function filter() {
    history.replaceState(null, "", address(1));
    show();
  }

  async function turn(step) {
    history.pushState(null, "", address(shownPage + step));
    await show();
    matches.focus();
  }

  form.addEventListener("input", filter);
  form.addEventListener("focusin", () => load().catch(() => {}));
  form.addEventListener("submit", (event) => event.preventDefault());
  document.getElementById("clear").addEventListener("click", () => {
    for (const control of controls) control.value = "";
    filter();
  });
  previous.addEventListener("click", () => turn(-1));
  next.addEventListener("click", () => turn(1));
  window.addEventListener("popstate", readAddress);

  form.hidden = false;
  showPosition(1, Math.ceil(section.dataset.total / pageSize));
  readAddress();
})();
