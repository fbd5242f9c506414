import { Dialog } from "../../shared/controls";

export function KeysWindow({ onClose }: { onClose: () => void }) {
  const control = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : gettext("Ctrl");
  const [shift, space] = [pgettext("key", "Shift"), pgettext("key", "Space")];
  const keys = [
    [`/, ${control}+F`, gettext("Find a card")],
    ["← ↑ → ↓", gettext("Go to the next card that way, or move the selected ones")],
    [`${control}+← ↑ → ↓`, gettext("Go to the next card, and keep the selection")],
    [pgettext("key", "Enter"), gettext("Open the card's form, where it can also be linked")],
    [space, gettext("Select the card")],
    [`${shift}+${space}`, gettext("Add it to the selection, or take it out")],
    [`${control}+A`, gettext("Select everything")],
    [pgettext("key", "Esc"), gettext("Select nothing")],
    [`${control}+C, X, V`, gettext("Copy, cut and paste, also between graphs")],
    [`${control}+D`, gettext("Duplicate")],
    [`${control}+G`, gettext("Make a group")],
    [`${control}+${shift}+G`, gettext("Ungroup")],
    ["N", gettext("New note")],
    [pgettext("key", "Delete"), gettext("Delete the selection")],
    ["+ −", gettext("Zoom in and out")],
    [`${control}+Z, Y, S`, gettext("Undo, redo and save")],
  ];
  return (
    <Dialog title={gettext("Keys and gestures")} onClose={onClose}>
      <dl className="keys">
        {keys.map(([key, does]) => (
          <div key={key}>
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
      <p>{gettext("Hold Shift and click cards, or drag a box around them, to select several.")}</p>
      <p>{gettext("Drag from a port to a card to link them, or to an empty place to add a card there.")}</p>
      <p>{gettext("Drop a card that has no links onto a link to put it in between.")}</p>
    </Dialog>
  );
}
