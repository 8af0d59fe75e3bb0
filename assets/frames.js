// Keeps the picture in step with `eigenlens.state`, the settings as text.
// One request is in flight at a time, then the latest settings are sent. Meanwhile frames for the
// slider's other stops are fetched ahead, so that a drag paints without waiting for the server.
"use strict";
(() => {
  const lens = (window.eigenlens ??= { actions: {} });
  const [AHEAD, LIVE, AT_REST] = [0, 1, 2];
  const LIVE_GAP_MS = 140; // between requests, while frames fetched ahead carry a drag
  const REST_MS = 220;
  const PATIENCE_MS = 600; // a request older than this is dropped once the settings stand still
  const NEAR_STOPS = 4; // a frame this close is a safe guide to signs
  const quickPart = ({ shown, panels, texts }) => ({ shown, panels, texts });
  const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

  let turn = 0; // counts changes
  let epoch = 0; // counts changes other than of eps; frames fetched ahead last for one
  let answered = -1, paintedTurn = -1, paintedEpoch = -1, epsMoved = false, direction = 1;
  let below = false; // the last change was made below the fold, so those panels should not wait
  let flight = null, timer, lastWhole = 0, runner = 0, prepared = null;
  const ready = new Map(); // frames by eps

  lens.state = {};
  lens.settled = () => answered === turn && !flight;
  lens.framesAhead = () => ready.size;
  lens.ladder = () => JSON.parse(document.getElementById("eps")?.dataset.ladder ?? "[]");
  lens.stopOf = (eps, ladder = lens.ladder()) => {
    const above = ladder.findIndex((stop) => stop >= eps);
    if (above <= 0) return above ? ladder.length - 1 : 0;
    return eps - ladder[above - 1] < ladder[above] - eps ? above - 1 : above;
  };
  lens.caughtUp = () => paintedTurn === turn || answered === turn;

  function patched(state, patch) {
    const kept = "*" in patch ? { view: state.view } : state;
    return Object.fromEntries(Object.entries({ ...kept, ...patch }).filter(([, value]) => value != null));
  }
  const differing = (a, b) => Object.keys({ ...a, ...b }).filter((key) => a[key] !== b[key]);

  lens.change = (patch, remember = true) => {
    const next = patched(lens.state, patch), keys = differing(lens.state, next);
    if (!keys.length && answered >= 0 && !lens.failed) return;
    const eps = Number(next.eps);
    lens.state = next;
    turn++;
    below = Boolean(window.event?.target?.closest?.(".below"));
    if (keys.join() === "eps" && next.eps !== undefined) {
      if (lens.shown) direction = Math.sign(eps - lens.shown.eps) || direction;
      epsMoved = true;
      if (ready.has(eps)) show(ready.get(eps), turn, epoch);
    } else {
      [epoch, epsMoved] = [epoch + 1, false];
      ready.clear();
      if (prepared && !differing(prepared.query, next).length) show(prepared.frame, turn, epoch);
    }
    lens.feed.changed(keys, remember);
    lens.stageChanged();
    pump();
  };
  lens.go = (state, remember) => lens.change({ "*": null, view: null, ...state }, remember);

  // Fetches the frame of settings that are likely to come next, such as the next scene's.
  lens.prepare = async (query) => {
    for (const mine = epoch; mine === epoch; await sleep(100)) {
      if (!lens.settled()) continue;
      const frame = await lens.feed.frame({ query, paces: [AHEAD, LIVE], ahead: true }).catch(() => ({}));
      if (frame.shown) prepared = { query, frame };
      if (!frame.cancelled) return;
    }
  };

  // The request for the frame at another coupling that continues a shown one's rank and sign.
  lens.continuing = (state, { eps, rank, flip, anchor = null }, to) => ({
    query: patched(state, { eps: String(to), rank: rank?.toString(), flip: flip ? "1" : null }),
    came_from: [eps, anchor],
  });

  function guideFor(eps) {
    const ladder = lens.ladder(), stop = lens.stopOf(eps, ladder);
    for (let away = 0; away <= NEAR_STOPS; away++) {
      const frame = ready.get(ladder[stop - direction * away]) ?? ready.get(ladder[stop + direction * away]);
      if (frame) return frame.shown;
    }
    return null;
  }

  function pump() {
    clearTimeout(timer);
    if (flight) {
      const wait = Math.max(LIVE_GAP_MS, flight.started + PATIENCE_MS - performance.now());
      if (flight.turn !== turn) timer = setTimeout(send, wait);
    } else if (answered === turn) {
      timer = setTimeout(rest, REST_MS);
    } else {
      const wait = paintedTurn === turn ? lastWhole + LIVE_GAP_MS - performance.now() : 0;
      if (wait > 0) timer = setTimeout(send, wait);
      else send();
    }
  }

  async function send() {
    flight?.stop.abort();
    const mine = (flight = { turn, epoch, started: performance.now(), stop: new AbortController() });
    const eps = Number(lens.state.eps), carried = paintedTurn === turn && ready.has(eps);
    const follows = epsMoved && !carried && paintedEpoch === epoch && eps >= 0;
    const guide = follows && guideFor(eps);
    const ask = follows ? lens.continuing(lens.state, guide || lens.shown, lens.state.eps) : { query: lens.state };
    // In a drag that has outrun the frames fetched ahead, the quick panels come first.
    const partial = follows && lens.shown.reach > 0 && !lens.failed && mine.started - lastWhole < 2 * LIVE_GAP_MS;
    const paces = partial ? [AHEAD] : [...(carried ? [] : [AHEAD]), LIVE, ...(below ? [AT_REST] : [])];
    mine.urgent = !carried;
    let frame;
    try {
      frame = await lens.feed.frame({ ...ask, paces, first: !lens.shown }, mine.stop.signal);
    } catch {
      if (flight !== mine) return;
      lens.showBanner("The server does not answer. Trying again…");
      await sleep(1000);
    }
    if (flight !== mine) return;
    flight = null;
    if (!frame || frame.cancelled) return pump();
    if (partial && frame.shown) frame = quickPart(frame);
    else if (frame.again) lastWhole = 0;
    else [answered, lastWhole] = [mine.turn, performance.now()];
    if (frame.shown && !carried && mine.epoch === epoch) {
      // After a jump, the old frames' signs need not agree with the new ones.
      if (follows && !guide) ready.clear();
      ready.set(frame.shown.eps, quickPart(frame));
    }
    // The server starts on newer settings while this frame is painted.
    if (mine.turn !== turn && lens.shown) pump();
    try {
      show(frame, mine.turn, mine.epoch);
    } finally {
      if (!flight) pump();
    }
  }

  function show(frame, itsTurn, itsEpoch) {
    const latest = itsTurn === turn;
    let rebuilt = false;
    if (frame.regions && (frame.shown || latest)) {
      if (frame.mode || document.body.className === "tours") document.body.className = frame.mode ?? "";
      for (const [id, markup] of Object.entries(frame.regions)) {
        rebuilt = lens.setMarkup(document.getElementById(id), markup) || rebuilt;
      }
    }
    if (frame.controls && (latest || rebuilt)) lens.showReadings(frame.controls, !latest);
    for (const [name, { stamp, content }] of Object.entries(frame.panels ?? {})) {
      const card = document.querySelector(`[data-panel="${name}"]`);
      if (!card || card.turn > itsTurn) continue;
      card.turn = itsTurn;
      if (card.stamp !== stamp) lens.showPanel(card, content);
      card.stamp = stamp;
    }
    if (frame.shown && itsTurn >= paintedTurn) {
      [lens.shown, paintedTurn, paintedEpoch] = [frame.shown, itsTurn, itsEpoch];
      for (const [id, text] of Object.entries(frame.texts)) lens.setFittedText(document.getElementById(id), text);
      const { rank, flip } = frame.shown;
      if (epsMoved && itsEpoch === epoch && rank !== undefined) {
        adopt({ rank: String(rank), flip: flip ? "1" : null });
        lens.showReadings({ rank: { text: String(rank) } });
      }
      document.dispatchEvent(new CustomEvent("eigenlens:painted", { detail: frame.shown }));
    }
    if (!latest) return;
    if (frame.regions) {
      adopt(frame.patch);
      lens.failed = frame.error?.message;
      [lens.later, lens.stopping] = [frame.later, frame.again];
      lens.showFault(frame.error, frame.notice);
    }
    if (frame.shown) lens.lastGood = lens.state;
  }

  // A change that Python made, which needs no new frame.
  function adopt(patch) {
    const next = patched(lens.state, patch);
    if (!differing(lens.state, next).length) return;
    lens.state = next;
    lens.feed.changed([], false);
  }

  async function rest() {
    const [mine, myEpoch] = [turn, epoch];
    runAhead();
    while (lens.later && mine === turn) {
      const frame = await lens.feed.frame({ query: lens.state, paces: [AT_REST], ahead: true, tab: "" }).catch(() => ({}));
      if (mine === turn && frame.panels) show({ panels: frame.panels }, mine, myEpoch);
      if (!frame.cancelled) return;
      await sleep(100);
    }
  }

  // The nearest stop without a frame, and the frame next to it; the way of the drag comes first.
  function nextAhead() {
    const ladder = lens.ladder(), here = lens.stopOf(lens.shown.eps, ladder);
    const gaps = [direction, -direction].map((way, rank) => {
      let guide = lens.shown;
      for (let away = 0; away <= lens.shown.reach; away++) {
        const eps = ladder[here + way * away];
        if (eps === undefined) break;
        if (!ready.has(eps)) return { eps, guide, cost: away * (rank + 1) };
        guide = ready.get(eps).shown;
      }
      return null;
    });
    return gaps.filter(Boolean).sort((a, b) => a.cost - b.cost)[0];
  }

  async function runAhead() {
    const [mine, myEpoch] = [++runner, epoch];
    while (mine === runner && myEpoch === epoch && paintedEpoch === epoch && lens.shown.reach && !lens.failed) {
      if (flight?.urgent || paintedTurn < turn) {
        await sleep(15);
        continue;
      }
      const next = nextAhead();
      if (!next) return;
      const ask = { ...lens.continuing(lens.state, next.guide, next.eps), paces: [AHEAD], ahead: true };
      const frame = await lens.feed.frame(ask).catch(() => ({}));
      if (frame.cancelled) await sleep(40);
      else if (!frame.shown) return;
      else if (myEpoch === epoch && ready.has(next.guide.eps) && !ready.has(next.eps)) {
        ready.set(next.eps, quickPart(frame));
      }
    }
  }
})();
