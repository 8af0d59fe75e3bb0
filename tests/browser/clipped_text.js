// The visible texts that a box cuts short, that stick out of their card, or that were shrunk to fit.
() => {
  const cut = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    if (!text.data.trim() || !text.parentElement.checkVisibility({ visibilityProperty: true }))
      continue;
    if (text.parentElement.matches(".excerpt")) continue; // a click on its row shows all of it
    const range = document.createRange();
    range.selectNodeContents(text);
    const drawn = range.getBoundingClientRect();
    // Below the edge of a box that scrolls, a text is within reach. Beside it, it is not seen.
    let scrolls = false;
    for (let box = text.parentElement; box && drawn.width; box = box.parentElement) {
      const style = getComputedStyle(box);
      if (style.overflow === "visible" && !box.matches("html, .panel, .top")) continue;
      scrolls ||= style.overflowY === "auto" || box.matches("html");
      const { left, top, bottom } = box.getBoundingClientRect();
      const right = left + box.clientLeft + box.clientWidth;
      const sideways = drawn.left < left - 1 || drawn.right > right + 1;
      const upright = !scrolls && (drawn.top < top - 3 || drawn.bottom > bottom + 3);
      if (sideways || upright) {
        cut.push(`${box.closest("[data-panel]")?.dataset.panel ?? "page"}: ${text.data}`);
        break;
      }
    }
  }
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  for (const menu of document.querySelectorAll("select")) {
    const chosen = menu.selectedOptions[0]?.text ?? "";
    pen.font = getComputedStyle(menu).font;
    if (menu.checkVisibility() && pen.measureText(chosen).width > menu.clientWidth)
      cut.push(`menu: ${chosen}`);
  }
  const headline = document.getElementById("headline");
  if (headline.checkVisibility() && parseFloat(getComputedStyle(headline).fontSize) < 15)
    cut.push(`small type: ${headline.textContent}`);
  return cut;
};
