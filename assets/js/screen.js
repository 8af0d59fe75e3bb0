// Puts frames on the page, as the scheduler tells it to.
import { showFault, showReadings } from "./controls.js";
import { findById, setFittedText } from "./dom.js";
import { showBanner } from "./notices.js";
import { setMarkup, showPanel } from "./panels.js";
import { ladder } from "./session.js";
import { stageChanged } from "./stage.js";

export const screen = {
  ladder,
  showBanner,
  showFault,
  showReadings,
  changed: stageChanged,
  // Whether the event in hand comes from a panel below the first screen.
  belowFold: () => Boolean(/** @type {Part} */ (window.event?.target)?.closest?.(".below")),
  // Returns whether any markup was replaced, since new controls have no values yet.
  showRegions(/** @type {Frame} */ { mode, regions = {} }) {
    if (mode || document.body.className === "tours") document.body.className = mode ?? "";
    return Object.entries(regions)
      .map(([id, markup]) => setMarkup(findById(id), markup))
      .includes(true);
  },
  // A card never goes back to an earlier turn, and skips content that it shows already.
  showPanels(/** @type {Frame["panels"]} */ panels = {}, turn) {
    for (const [name, { stamp, content }] of Object.entries(panels)) {
      const card = document.querySelector(`[data-panel="${name}"]`);
      if (!card || card.turn > turn) continue;
      card.turn = turn;
      if (!content || card.stamp === stamp) continue;
      showPanel(card, content);
      card.stamp = stamp;
    }
  },
  showTexts(/** @type {Frame["texts"]} */ texts = {}) {
    for (const [id, text] of Object.entries(texts)) setFittedText(findById(id), text);
  },
  painted(/** @type {Frame} */ { texts, shown }) {
    screen.showTexts(texts);
    document.dispatchEvent(new CustomEvent("eigenlens:painted", { detail: shown }));
  },
};
