// A click on a header sorts its table: by leading number where both cells have one, else as text.
const collator = new Intl.Collator("en", { numeric: true });
for (const header of document.querySelectorAll("th")) {
  header.addEventListener("click", () => {
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of header.parentElement.cells) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const body = header.closest("table").tBodies[0];
    const text = (row) => row.cells[header.cellIndex].textContent.trim();
    const order = (a, b) => {
      const [x, y] = [parseFloat(a), parseFloat(b)];
      return isNaN(x) - isNaN(y) || sign * (x - y || collator.compare(a, b));
    };
    body.append(...[...body.rows].sort((a, b) => order(text(a), text(b))));
  });
}
