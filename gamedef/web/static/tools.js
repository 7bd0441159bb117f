// The tools in the bar of the table page. On a narrow screen, all but the rules go into a menu.

import { $, button, dialog, fill, h, icon } from "./dom.js";

export function showTools(page) {
  const { may, role, board } = page.scene;
  const tools = [
    board && ["turn", "Turn the board", page.turn],
    ["link", role === "host" ? "Links" : "Share", page.share],
    ["download", "Download", page.download],
    may.restart && ["restart", "Start again", page.restart],
    may.resign && ["resign", "Resign", page.resign],
  ].filter(Boolean);
  const tool = (kind, name, label, onclick) =>
    button(`${kind} ${name}`, onclick, { class: ["plain", kind] }, icon(name), label);
  const showMenu = () => {
    const entry = ([name, label, onclick]) => tool("entry", name, label, () => (box.close(), onclick()));
    const box = dialog(page.scene.title, h("div", { class: "menu" }, tools.map(entry)));
  };
  fill(
    $("tools"),
    tool("always", "rules", "Rules", page.rules),
    tools.map((each) => tool("roomy", ...each)),
    button("more", showMenu, { class: "plain cramped", "aria-label": "More" }, icon("more")),
  );
}
