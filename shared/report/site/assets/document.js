// A document's page is given the filters of the list that led to it. It hands them back to that list, and shows only
// the findings that they ask for.
(() => {
  const filters = new URLSearchParams(location.search);
  const from = filters.get("from") ?? "";
  filters.delete("from");
  const list = /^owner-[a-z0-9-]+\.html$/.test(from) ? from : "../report.html";
  const query = filters.toString();
  document.getElementById("back").setAttribute("href", `${list}${query && `?${query}`}#documents`);

  const asked = ["checker", "rule", "severity", "finding"].filter((name) => filters.get(name));
  const cards = [...document.querySelectorAll("section .findings > li")];
  const others = cards.filter((card) => asked.some((name) => card.dataset[name] !== filters.get(name)));
  if (others.length === 0 || others.length === cards.length) return;

  const note = document.getElementById("narrowed");
  function narrow(on) {
    for (const card of others) card.hidden = on;
    for (const section of document.querySelectorAll("section:has(.findings)")) {
      section.hidden = !section.querySelector(".findings > li:not([hidden])");
      section.querySelector("h2 .quiet").hidden = on;
    }
    note.hidden = !on;
  }
  note.querySelector("button").addEventListener("click", () => {
    narrow(false);
    document.querySelector("h1").focus();
  });
  narrow(true);
})();
