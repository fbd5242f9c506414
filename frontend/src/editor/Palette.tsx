import { useState } from "react";
import { Button, Dialog } from "../shared/controls";
import { indexed, search as searchIn } from "../shared/search";
import { useSetting } from "./setting";
import type { CardType, Spot } from "./types";

type Props = { spot: Spot; onPick: (type: CardType) => void; onClose: () => void };

export function Palette({ spot, onPick, onClose }: Props) {
  const [search, setSearch] = useState("");
  const [topic, setTopic] = useState("");
  const { catalogue, topics } = useSetting();
  // No link can lead to a trigger.
  const usable = catalogue.filter((type) => !spot.from || type.category !== "trigger");
  const index = usable
    .filter((type) => !topic || type.topic === topic)
    .map((type) => indexed(type, type.label, type.search_words, type.help));
  const found = searchIn(index, search);
  const [best] = found;
  const offered = topics.filter(({ value }) => usable.some((type) => type.topic === value));
  const groups = { trigger: gettext("When…"), condition: gettext("If…"), action: gettext("Then…") };
  return (
    <Dialog title={gettext("Add a card")} onClose={onClose} wide>
      <input
        type="search"
        ref={(input) => input?.setAttribute("autofocus", "")}
        aria-label={gettext("Search cards")}
        placeholder={gettext("Search cards")}
        value={search}
        onChange={(event) => {
          // A search is of all the cards, or one that is under another topic would seem not to exist.
          setSearch(event.target.value);
          setTopic("");
        }}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !best) return;
          event.preventDefault();
          onPick(best);
        }}
      />
      <div className="row tight">
        {[{ value: "", label: gettext("All cards") }, ...offered].map(({ value, label }) => (
          <Button
            key={value}
            className="small"
            aria-pressed={value === topic}
            onClick={() => {
              setTopic(value);
              setSearch("");
            }}
          >
            {label}
          </Button>
        ))}
      </div>
      {Object.entries(groups).map(([category, heading]) => {
        const types = found.filter((type) => type.category === category);
        return types.length === 0 ? null : (
          <section key={category} className={`palette ${category}`}>
            <h3>{heading}</h3>
            {types.map((type) => (
              <button
                key={type.type}
                type="button"
                className={search && type === best ? "best" : undefined}
                onClick={() => onPick(type)}
              >
                <span className="card-icon" aria-hidden="true">
                  {type.icon}
                </span>
                <span>
                  <strong>{type.label}</strong> <span className="hint">{type.help}</span>
                </span>
              </button>
            ))}
          </section>
        );
      })}
      {!best && <p className="empty">{gettext("No card matches. Try another word.")}</p>}
    </Dialog>
  );
}
