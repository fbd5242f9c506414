import { type ReactNode, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { TemplateInput } from "../editor/TemplateInput";
import { type ApiError, api } from "../shared/api";
import { Button, ErrorNotice, Icon } from "../shared/controls";
import { useAction } from "../shared/useAction";
import { Check, Field, Input, Roles } from "./fields";
import { Options } from "./Options";
import type { Command, Errors, Role } from "./types";

export type FormProps = {
  server: string;
  canEdit: boolean;
  command: Command;
  roles: Role[];
  placeholders: Record<string, string>;
};

export function CommandForm({ server, canEdit, command: saved, roles, placeholders }: FormProps) {
  const [command, setCommand] = useState(saved);
  const [errors, setErrors] = useState<Errors>({});
  const { run, error, pending } = useAction();
  const form = useRef<HTMLFormElement>(null);
  const isUnsaved = useRef(false);
  const list = `servers/${server}/commands/`;

  useEffect(() => {
    const warn = (event: Event) => isUnsaved.current && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, []);

  function set(parts: Partial<Command>) {
    isUnsaved.current = true;
    setCommand({ ...command, ...parts });
  }

  async function save(mode: Command["mode"], opensGraph: boolean) {
    const options = command.options.map((each) => ({ ...each, choices: each.choices.filter((line) => line.trim()) }));
    const body = { ...command, mode, options };
    try {
      const { id } = await api<Command>(saved.id ? "PATCH" : "POST", saved.id ? `${list}${saved.id}/` : list, body);
      isUnsaved.current = false;
      location.assign(opensGraph ? `/${list}${id}/graph/` : `/${list}`);
    } catch (failure) {
      const { body, status } = failure as ApiError;
      flushSync(() => setErrors(status === 400 ? body : {}));
      form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
      throw status === 400 && !body.detail ? new Error(gettext("Nothing was saved. Fix the marked fields.")) : failure;
    }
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
      ref={form}
      className="stack"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        run(() => save(command.mode, false));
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
      <fieldset className="stack" disabled={!canEdit}>
        <section className="panel stack">
          <div className="command-columns">
            <Input
              label={gettext("Name")}
              hint={gettext("Lower case, with no spaces, such as rules.")}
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
          {!saved.graph && (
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
              <Button className="small" disabled={pending} onClick={() => run(() => save("graph", true))}>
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
              defaultValue={saved.cooldown_seconds}
              onText={(seconds) => set({ cooldown_seconds: Number(seconds) })}
            />
          </div>
          {command.cooldown_seconds > 0 && (
            <Check label={gettext("One member's use makes everyone wait")} {...tick("cooldown_is_shared")} />
          )}
        </Section>
      </fieldset>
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
