// Fills in the fields that the server does not send yet. Delete this file and its two calls once it does.

import { spaced } from "./dom.js";

export function completeScene(scene) {
  const parameters = Object.values(scene.actions).flatMap((action) => action.parameters);
  for (const parameter of parameters) parameter.question ??= parameter.cell ? "Which cell?" : "Which one?";
  scene.question ??= "What do you do?";
  scene.verdict ??= scene.outcome;
  scene.why ??= "";
  const items = Object.entries(scene.rules.actions ?? {}).map(([name, about]) => [spaced(name), about]);
  scene.rules.sections ??= [{ title: "", paragraphs: [scene.rules.about], items }];
}

export function completePreview(preview) {
  preview.rules ??= [{ title: "", paragraphs: [preview.about], items: [] }];
}
