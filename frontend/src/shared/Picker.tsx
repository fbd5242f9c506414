import { useCombobox } from "downshift";
import { type ComponentProps, Fragment, type RefObject, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Icon } from "./controls";
import { indexed, search } from "./search";
import "./picker.css";

export type Entry = {
  value: string;
  label: string;
  /** Entries in a row that share it stand under one heading. */
  heading?: string;
  /** Shown beside the label. */
  detail?: string;
  /** Further text by which it is found. */
  words?: string;
  color?: string;
  /** Why it would not work. It can still be chosen, since the cause may be put right afterwards. */
  obstacle?: string;
};

export type PickerProps = Omit<ComponentProps<"input">, "value" | "onChange"> & {
  entries: Entry[];
  /** Without it, the box only searches, and is empty again after each pick. */
  value?: string;
  /** What stands for a `value` that is not among the entries. */
  unlisted?: string;
  noMatch?: string;
  onPick: (value: string) => void;
  /** For entries that come from the server. It is given undefined when the list closes. */
  onSearch?: (text: string | undefined) => void;
};

// More are drawn as the list is scrolled, so that a keystroke costs the same in a list of any length.
const DRAWN_AT_ONCE = 20;
const { InputBlur, InputChange } = useCombobox.stateChangeTypes;

/** A list to choose from, narrowed by typing. */
export function Picker({ entries, value, unlisted, noMatch, onPick, onSearch, ...rest }: PickerProps) {
  const [typed, setTyped] = useState<string>();
  const [drawn, setDrawn] = useState(DRAWN_AT_ONCE);
  const [box, popup] = [useRef<HTMLInputElement>(null), useRef<HTMLDivElement>(null)];
  const isSearching = Boolean(typed?.trim());
  // Made when the box gets the focus, so that the first letter does not wait for it.
  const [hasFocus, setHasFocus] = useState(false);
  const isUsed = hasFocus || isSearching;
  const index = useMemo(() => (isUsed ? entries.map(indexEntry) : []), [entries, isUsed]);
  const found = useMemo(
    () => (isSearching ? search(index, typed ?? "") : entries),
    [entries, index, isSearching, typed],
  );
  const chosen = entries.find((entry) => entry.value === value);
  const text = typed ?? (value ? (chosen?.label ?? unlisted ?? value) : "");

  const { isOpen, highlightedIndex, getInputProps, getMenuProps, getItemProps } = useCombobox({
    items: found,
    inputId: rest.id,
    inputValue: text,
    selectedItem: null,
    itemToString: (entry) => entry?.label ?? "",
    stateReducer(state, { type, changes }) {
      if (type === InputChange) return { ...changes, highlightedIndex: 0 };
      // Tab takes what was searched for, and never an entry that the pointer only rests on.
      if (type === InputBlur && !(isSearching && value !== undefined)) return { ...changes, selectedItem: null };
      const opens = changes.isOpen && !state.isOpen;
      return opens ? { ...changes, highlightedIndex: chosen ? found.indexOf(chosen) : 0 } : changes;
    },
    onSelectedItemChange: ({ selectedItem }) => selectedItem && onPick(selectedItem.value),
    onIsOpenChange({ isOpen }) {
      onSearch?.(isOpen ? (typed ?? "") : undefined);
      if (!isOpen) setDrawn(DRAWN_AT_ONCE);
    },
  });
  // At once, and not in a callback, or a quick next letter would join the old search.
  if (!isOpen && typed !== undefined) setTyped(undefined);
  useBeside(box, popup, isOpen);

  // The next letter starts a new search, instead of joining the chosen name.
  const selectName = () => typed === undefined && document.activeElement === box.current && box.current?.select();
  useLayoutEffect(() => void selectName());

  const inputProps = getInputProps({
    ...rest,
    ref: box,
    "aria-labelledby": undefined,
    onChange({ currentTarget }) {
      setTyped(currentTarget.value);
      setDrawn(DRAWN_AT_ONCE);
      onSearch?.(currentTarget.value);
    },
    onClick: selectName,
    onFocus: () => setHasFocus(true),
    onBlur: () => setHasFocus(false),
    // Escape closes the list if it is open, and otherwise whatever the box is in.
    onKeyDown(event) {
      if (event.key !== "Escape") return;
      if (isOpen) event.stopPropagation();
      else Object.assign(event.nativeEvent, { preventDownshiftDefault: true });
    },
  });
  const shown = isOpen ? found.slice(0, Math.max(drawn, highlightedIndex + DRAWN_AT_ONCE / 2)) : [];
  return (
    <div className="picker">
      {chosen?.color && typed === undefined && <Swatch color={chosen.color} />}
      <input
        {...inputProps}
        className="clip"
        type="text"
        spellCheck={false}
        placeholder={chosen?.label ?? rest.placeholder}
      />
      {value === undefined ? <Icon icon="search" /> : <Icon icon="chevron-down" />}
      <div ref={popup} className="picker-popup" hidden={!isOpen}>
        <div
          {...getMenuProps({ "aria-label": gettext("Suggestions") })}
          role="listbox"
          tabIndex={-1}
          hidden={shown.length === 0}
          onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
            if (scrollTop + 2 * clientHeight > scrollHeight) setDrawn(shown.length + DRAWN_AT_ONCE);
          }}
          onMouseDown={(event) => event.preventDefault()}
        >
          {shown.map((entry, place) => (
            <Fragment key={entry.value}>
              {!isSearching && entry.heading && entry.heading !== shown[place - 1]?.heading && (
                <div className="picker-heading clip" aria-hidden="true">
                  {entry.heading}
                </div>
              )}
              <div {...getItemProps({ item: entry, index: place })} className={entry === chosen ? "chosen" : undefined}>
                <EntryText entry={entry} showsHeading={isSearching} />
              </div>
            </Fragment>
          ))}
        </div>
        <p className="hint" aria-live="polite">
          {isOpen && found.length === 0 && (noMatch ?? gettext("Nothing matches."))}
        </p>
      </div>
    </div>
  );
}

const indexEntry = (entry: Entry) =>
  indexed(entry, entry.label, entry.detail, `${entry.heading ?? ""} ${entry.words ?? ""}`);

export const Swatch = ({ color }: { color: string }) => <span className="swatch" style={{ background: color }} />;

function EntryText({ entry, showsHeading }: { entry: Entry; showsHeading: boolean }) {
  return (
    <>
      {entry.color && <Swatch color={entry.color} />}
      <span className={`picker-label clip ${entry.obstacle ? "muted" : ""}`}>{entry.label}</span>{" "}
      {entry.heading && <span className={showsHeading ? "hint clip" : "unseen"}>{entry.heading}</span>}{" "}
      {entry.detail && <span className="hint clip">{entry.detail}</span>}{" "}
      {entry.obstacle && <span className="picker-obstacle">{entry.obstacle}</span>}
    </>
  );
}

const LIST_HEIGHT = 320;
const LEAST_WIDTH = 260;
const MARGIN = 8;

/** The list is fixed to the window, since a panel that scrolls would cut it off. */
function useBeside(box: RefObject<HTMLElement | null>, popup: RefObject<HTMLElement | null>, isOpen: boolean) {
  useLayoutEffect(() => {
    if (!isOpen) return;
    let frame = 0;
    // On every frame, since no event says that a notice above has pushed the box down.
    function place() {
      frame = requestAnimationFrame(place);
      if (!box.current || !popup.current) return;
      const { top, bottom, left, width: own } = box.current.getBoundingClientRect();
      const below = (visualViewport ? visualViewport.offsetTop + visualViewport.height : innerHeight) - bottom;
      const isAbove = below < LIST_HEIGHT && top > below;
      const width = Math.max(own, LEAST_WIDTH);
      Object.assign(popup.current.style, {
        left: `${Math.max(0, Math.min(left, innerWidth - width - MARGIN))}px`,
        width: `${width}px`,
        top: isAbove ? "auto" : `${bottom}px`,
        bottom: isAbove ? `${innerHeight - top}px` : "auto",
        maxHeight: `${Math.min(LIST_HEIGHT, (isAbove ? top : below) - MARGIN)}px`,
      });
    }
    place();
    return () => cancelAnimationFrame(frame);
  }, [box, popup, isOpen]);
}
