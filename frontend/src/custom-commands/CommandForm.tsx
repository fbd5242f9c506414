import type { ReactNode } from "react";
import { TemplateInput } from "../editor/fields/TemplateInput";
import { api } from "../shared/api";
import { Button, ErrorNotice, Icon } from "../shared/controls";
import { Clashes, RestoredNotice } from "../shared/EditNotices";
import { useEdits } from "../shared/useEdits";
import { Check, Field, Input, Roles } from "./fields";
import { Options, toSave } from "./Options";
import type { Command, Role } from "./types";

export type FormProps = {
  server: string;
  canEdit: boolean;
  command: Command;
  roles: Role[];
  placeholders: Record<string, string>;
};

/** A tick has only two values, so it cannot clash. */
const labels = () => ({
  name: gettext("Name"),
  description: gettext("Description"),
  options: gettext("Options"),
  reply: gettext("Reply"),
  embed_title: gettext("Title"),
  embed_color: gettext("Colour"),
  allowed_roles: gettext("Allowed roles"),
  blocked_roles: gettext("Blocked roles"),
  cooldown_seconds: gettext("Cooldown in seconds"),
});

export function CommandForm({ server, canEdit, command: saved, roles, placeholders }: FormProps) {
  const list = `servers/${server}/commands/`;
  const edits = useEdits(`${list}${saved.id}/`, saved);
  const { draft: command, change: set, errors, setErrors, error, pending } = edits;

  function save(asGraph: boolean) {
    function send(edited: Partial<Command>) {
      const cooldown_seconds = edited.cooldown_seconds === "" ? 0 : edited.cooldown_seconds;
      const body = {
        ...edited,
        cooldown_seconds,
        options: edited.options?.map(toSave),
        mode: asGraph ? "graph" : undefined,
      };
      return saved.id
        ? api<Command>("PATCH", `${list}${saved.id}/`, body)
        : api<Command>("POST", list, { name: "", description: "", ...body });
    }
    edits.save(send, ({ id }) => location.assign(asGraph ? `/${list}${id}/graph/` : `/${list}`));
  }

  const text = (name: "name" | "description" | "embed_title" | "embed_color") => ({
    value: command[name],
    errors: errors[name],
    onText: (value: string) => set({ [name]: value }),
  });
  const tick = (name: "enabled" | "embed" | "cooldown_is_shared") => ({
    checked: command[name],
    onTick: (on: boolean) => set({ [name]: on }),
  });
  const gate = (name: "allowed_roles" | "blocked_roles") => ({
    roles,
    chosen: command[name],
    errors: errors[name],
    onChoose: (ids: string[]) => set({ [name]: ids }),
  });
  const filled = Object.fromEntries(
    command.options.filter((each) => each.name).map((each) => [each.name, each.description]),
  );

  return (
    <form
      className="stack"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        save(false);
      }}
    >
      <div className="page-head">
        <h1>{saved.id ? `/${saved.name}` : gettext("New command")}</h1>
        {saved.graph && (
          <a className="button" href="graph/">
            <Icon icon="workflow" />
            {gettext("Open the graph")}
          </a>
        )}
      </div>
      {!canEdit && <p className="notice">{gettext("You can look, but not change this server.")}</p>}
      {saved.warning && <p className="notice warning">{saved.warning}</p>}
      <RestoredNotice {...edits} />
      <fieldset className="stack" disabled={!canEdit}>
        <section className="panel stack">
          <div className="command-columns">
            <Input
              label={gettext("Name")}
              hint={gettext("Lower case, such as rules. Two or three words make a subcommand, such as ticket open.")}
              {...text("name")}
            />
            <Input
              label={gettext("Description")}
              hint={gettext("Discord shows it in its list.")}
              {...text("description")}
            />
          </div>
          <Check label={gettext("Members can use it")} {...tick("enabled")} />
        </section>

        <Section title={gettext("Options")} about={gettext("What a member fills in. Each becomes a placeholder.")}>
          <Options
            options={command.options}
            errors={errors.options}
            onChange={(options, rowsMoved) => {
              set({ options });
              if (rowsMoved) setErrors({ ...errors, options: undefined });
            }}
          />
        </Section>

        <Section title={gettext("Answer")} about={saved.graph ? gettext("The graph's Reply cards give the text.") : ""}>
          {(!saved.graph || command.reply) && (
            <Field label={gettext("Reply")} errors={errors.reply}>
              {(control) => (
                <TemplateInput
                  {...control}
                  value={command.reply}
                  placeholders={{ ...placeholders, ...filled }}
                  onText={(reply) => set({ reply })}
                />
              )}
            </Field>
          )}
          <Check
            label={gettext("Only the member who uses it sees the reply")}
            checked={command.private}
            onTick={(on) => set({ private: on, anonymous: on && command.anonymous })}
          />
          <Check
            label={gettext("Anonymous: keep no record of who uses it or what they type")}
            checked={command.anonymous}
            onTick={(on) => set({ anonymous: on, private: on || command.private })}
          />
          {command.anonymous && (
            <p className="hint">
              {gettext(
                "Saving also makes its earlier uses anonymous. A role or XP that it gives can still be seen on the member.",
              )}
            </p>
          )}
          <Check label={gettext("Show the reply as an embed")} {...tick("embed")} />
          {command.embed && (
            <div className="command-columns">
              <Input label={gettext("Title")} {...text("embed_title")} />
              <Input label={gettext("Colour")} type="color" {...text("embed_color")} />
            </div>
          )}
          {!saved.graph && (
            <div className="notice row">
              <p className="grow">
                {gettext(
                  "For conditions, roles or XP, make it a graph. It keeps this reply, and cannot be turned back.",
                )}
              </p>
              <Button className="small" disabled={pending} onClick={() => save(true)}>
                <Icon icon="workflow" />
                {gettext("Save as a graph")}
              </Button>
            </div>
          )}
        </Section>

        <Section title={gettext("Who, and how often")}>
          <div className="command-columns">
            <Roles
              label={gettext("Allowed roles")}
              hint={gettext("Any one of them is enough. Empty means everyone.")}
              {...gate("allowed_roles")}
            />
            <Roles
              label={gettext("Blocked roles")}
              hint={gettext("These win over allowed roles.")}
              {...gate("blocked_roles")}
            />
          </div>
          <div className="command-columns">
            <Input
              label={gettext("Cooldown in seconds")}
              hint={gettext("3600 is an hour, and 86400 a day.")}
              type="number"
              min={0}
              errors={errors.cooldown_seconds}
              value={command.cooldown_seconds}
              onText={(seconds) => set({ cooldown_seconds: seconds })}
            />
          </div>
          {Number(command.cooldown_seconds) > 0 && (
            <Check label={gettext("One member's use makes everyone wait")} {...tick("cooldown_is_shared")} />
          )}
        </Section>
      </fieldset>
      <Clashes edits={edits} labels={labels()} names={roles} />
      <div className="command-save row">
        {canEdit && (
          <Button type="submit" className="primary" disabled={pending}>
            {gettext("Save")}
          </Button>
        )}
        <a className="button" href={`/${list}`}>
          {gettext("Back to the list")}
        </a>
        <ErrorNotice error={error} />
      </div>
    </form>
  );
}

function Section({ title, about, children }: { title: string; about?: string; children: ReactNode }) {
  return (
    <section className="panel stack">
      <div>
        <h2>{title}</h2>
        {about && <p className="hint">{about}</p>}
      </div>
      {children}
    </section>
  );
}
