import { useState } from "react";
import { api } from "../shared/api";
import { ErrorNotice, IconButton } from "../shared/controls";
import { roleEntries } from "../shared/serverEntries";
import { fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { roleChoices, type Settings, usePage } from "./page";
import { Choose, Section } from "./parts";

export function SecretRoles() {
  const { base, settings, server, canEdit } = usePage();
  const [secret, setSecret] = useState(settings.secret_roles);
  const { run, error, pending } = useAction();
  const nameOf = (id: string) =>
    roleChoices(server).find((role) => role.id === id)?.name ?? gettext("Deleted in Discord");

  function save(secret_roles: string[]) {
    const body = { secret_roles, started_from: { secret_roles: secret } };
    run(async () => setSecret((await api<Settings>("PATCH", base, body)).secret_roles));
  }

  return (
    <Section
      title={gettext("Secret roles")}
      about={gettext(
        "/rewards tells members which level roles there are, and what each needs. It never mentions the roles listed here, as a reward or as a condition, and nor does the bot's chat.",
      )}
    >
      <fieldset className="stack tight" disabled={!canEdit}>
        <Choose
          label={gettext("Keep a role secret")}
          entries={roleEntries(server.roles).filter(({ value }) => !secret.includes(value))}
          value=""
          onValue={(id) => id && save([...secret, id])}
        />
        {secret.map((id) => (
          <div key={id} className="row nowrap">
            <span className="grow clip">{nameOf(id)}</span>
            <IconButton
              icon="x"
              label={fill(gettext("Remove %(name)s"), { name: nameOf(id) })}
              disabled={pending}
              onClick={() => save(secret.filter((each) => each !== id))}
            />
          </div>
        ))}
      </fieldset>
      <ErrorNotice error={error} />
    </Section>
  );
}
