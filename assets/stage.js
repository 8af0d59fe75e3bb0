// Presenting: full screen, pinning, and the scenes of a tour.
"use strict";
(() => {
  const lens = (window.eigenlens ??= { actions: {} });
  const STAGE_KEYS = ["present", "panels", "caption", "pin", "tour", "scene"];
  const byId = (id) => document.getElementById(id);
  let at = null;

  lens.tours = {}; // by name, the settings of each scene

  // The settings that show exactly what is on the screen.
  lens.snapshot = () => {
    const rank = lens.shown?.rank === undefined ? {} : { rank: String(lens.shown.rank) };
    return Object.fromEntries(Object.entries({ ...lens.state, ...rank }).filter(([key]) => !STAGE_KEYS.includes(key)));
  };

  function scene(tour, number) {
    const settings = lens.tours[tour]?.[number - 1];
    const query = settings && { ...settings, present: "1", tour, scene: String(number) };
    return query && Object.fromEntries(Object.entries(query).filter(([, text]) => text));
  }

  lens.openScene = (tour, number) => {
    if (!scene(tour, number)) return;
    lens.stopPlaying();
    lens.go(scene(tour, number));
  };
  const step = (by) => lens.openScene(lens.state.tour, Number(lens.state.scene) + by);

  lens.stageChanged = () => {
    const { tour, scene: number, present } = lens.state, count = lens.tours[tour]?.length;
    byId("scenes").hidden = !(count > 1);
    if (count) lens.setText(byId("scene-count"), `${number} / ${count}`);
    if (!present && document.fullscreenElement) document.exitFullscreen();
    const next = present && scene(tour, Number(number) + 1);
    if (next && at !== `${tour} ${number}`) lens.prepare(next);
    at = next && `${tour} ${number}`;
  };

  function fullScreen() {
    document.documentElement.requestFullscreen?.().catch(() => {});
  }

  Object.assign(lens.actions, {
    fullScreen,
    nextScene: () => step(1),
    previousScene: () => step(-1),
    present() {
      fullScreen();
      lens.change({ present: "1", ...(lens.state.view === "tours" && { view: null }) });
    },
    startTour(button) {
      if (!lens.tours[button.dataset.tour].length) return lens.toast("Add a scene first, from any view.");
      fullScreen();
      lens.openScene(button.dataset.tour, Number(button.dataset.scene ?? 1));
    },
    leaveStage: () => lens.change({ present: null, pin: null, tour: null, scene: null, caption: null }),
    pin: () => lens.change({ pin: lens.state.pin ? null : new URLSearchParams(lens.snapshot()).toString() }),
  });
})();
