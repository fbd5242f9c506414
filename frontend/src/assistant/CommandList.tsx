import { useEffect, useState } from "react";
import { useSetting } from "../editor/setting";
import { Dialog, Icon } from "../shared/controls";
import { fill } from "../shared/text";
import type { Row } from "./commands";
import type { Skill } from "./types";
import "./commands.css";

/** Rows are drawn as they come near, so that a long list opens as fast as a short one. */
const PAGE = 12;

type Props = {
  rows: Row[];
  active: number;
  hasSkills: boolean;
  onPoint: (index: number) => void;
  onPick: (row: Row) => void;
  onAbout: (skill: Skill) => void;
};

export function CommandList({ rows, active, hasSkills, onPoint, onPick, onAbout }: Props) {
  const { team } = useSetting();
  const [scrolledTo, setScrolledTo] = useState(0);
  const current = rows[active];
  const drawn = rows.slice(0, Math.max(scrolledTo, active - (active % PAGE)) + 2 * PAGE);
  const about = (skill: Skill) => fill(gettext("About the skill “%(name)s”"), skill);

  useEffect(() => {
    if (current) document.getElementById(current.id)?.scrollIntoView({ block: "nearest" });
  }, [current]);

  const option = (row: Row, index: number) => (
    // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the focus and the keys stay in the box
    <div
      key={row.id}
      id={row.id}
      role="option"
      aria-selected={index === active}
      aria-posinset={index + 1}
      aria-setsize={rows.length}
      aria-describedby={index === active ? "command-detail" : undefined}
      onMouseMove={() => onPoint(index)}
      onClick={(event) => (row.skill && (event.target as Element).closest(".about") ? onAbout(row.skill) : onPick(row))}
    >
      <span className="clip">/{row.name}</span>
      <span className="hint clip grow">{row.skill?.name}</span>
      {row.reserved && <span className="badge warning">{gettext("Name reserved")}</span>}
      {row.skill && (
        <span className="about icon-button" title={about(row.skill)} aria-hidden="true">
          <Icon icon="info" />
        </span>
      )}
    </div>
  );

  const group = (label: string, ofSkills: boolean) => {
    const options = drawn.map((row, index) => !!row.skill === ofSkills && option(row, index)).filter(Boolean);
    return options.length === 0 ? null : (
      // biome-ignore lint/a11y/useSemanticElements: a fieldset cannot be inside a listbox
      <div role="group" aria-label={label}>
        <p className="group-name" aria-hidden="true">
          {label}
        </p>
        {options}
      </div>
    );
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: this only keeps the focus in the box
    <div className="command-list" onMouseDown={(event) => event.preventDefault()}>
      <div
        id="command-list"
        role="listbox"
        aria-label={gettext("Commands")}
        tabIndex={-1}
        hidden={!current}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          if (scrollTop + 2 * clientHeight > scrollHeight) setScrolledTo(drawn.length);
        }}
      >
        {group(gettext("Built-in commands"), false)}
        {group(gettext("Skill commands"), true)}
      </div>
      {!hasSkills && (
        <div>
          <p className="group-name">{gettext("Skill commands")}</p>
          <p className="hint">
            {gettext("This agent has no skills yet.")}{" "}
            <a href={`/teams/${team}/agents/`} target="_blank" rel="noopener">
              {gettext("Attach one in the Agent Builder.")}
            </a>
          </p>
        </div>
      )}
      <div className="command-detail">
        <p id="command-detail" role={current ? undefined : "status"}>
          {current?.description ?? gettext("No command has that name.")}
          {current?.reserved && ` ${gettext("A built-in has this name, and runs in its place.")}`}
        </p>
        {current?.skill && (
          <button type="button" className="link clip" onClick={() => current.skill && onAbout(current.skill)}>
            {about(current.skill)}
          </button>
        )}
      </div>
    </div>
  );
}

export function SkillWindow({ skill, onClose }: { skill: Skill; onClose: () => void }) {
  return (
    <Dialog title={skill.name} onClose={onClose}>
      <p>{skill.description}</p>
      <dl className="skill-commands">
        {skill.commands.map((command) => (
          <div key={command.name}>
            <dt>/{command.name}</dt>
            <dd className="muted">{command.description}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
