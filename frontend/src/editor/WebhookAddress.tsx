import { useId, useRef, useState } from "react";
import { api } from "../shared/api";
import type * as Api from "../shared/apiTypes";
import { Button, ErrorNotice } from "../shared/controls";
import { useAction } from "../shared/useAction";
import { useResource } from "../shared/useResource";
import { rowsOf } from "./ports";
import { useSetting } from "./setting";
import type { Card } from "./types";

/** Only a hash of the address is stored, so it is shown once and never kept in the tab's storage. */
export function WebhookAddress({ card, isSaved }: { card: Card; isSaved: boolean }) {
  const path = `graphs/${useSetting().id}/webhooks/${encodeURIComponent(card.id)}/`;
  const found = useResource<Api.WebhookAddress>(isSaved ? path : null);
  const [address, setAddress] = useState("");
  const { run, error, pending } = useAction();
  const exists = Boolean(address || found.data?.has_address);

  function make() {
    if (exists && !confirm(gettext("The present address stops working at once. Replace it?"))) return;
    run(async () => setAddress((await api<Api.WebhookAddress>("POST", path)).address));
  }

  if (!isSaved) return <p className="notice">{gettext("Save the graph, and then make this card's address here.")}</p>;
  return (
    <div className="stack tight">
      {address ? (
        <Made key={address} address={address} keys={rowsOf(card.fields.keys).map(String)} />
      ) : (
        found.data && (
          <p className="hint">
            {exists ? gettext("It has an address, which was shown only once.") : gettext("It has no address yet.")}
          </p>
        )
      )}
      <ErrorNotice error={error || found.error?.message} />
      <Button className={exists ? "small" : "small primary"} disabled={pending || !found.data} onClick={make}>
        {exists ? gettext("Replace the address") : gettext("Make an address")}
      </Button>
    </div>
  );
}

function Made({ address, keys }: { address: string; keys: string[] }) {
  const [id, box] = [useId(), useRef<HTMLInputElement>(null)];
  const [isCopied, setCopied] = useState(false);
  const json = JSON.stringify(Object.fromEntries(keys.filter(Boolean).map((key) => [key, "Hello"])));

  async function copy() {
    box.current?.select();
    // Browsers offer the clipboard only over HTTPS and on localhost. Elsewhere the text is left selected.
    await navigator.clipboard?.writeText(address).then(() => setCopied(true), console.warn);
  }

  return (
    <div className="field webhook-address">
      <label htmlFor={id}>{gettext("Address")}</label>
      <div className="row tight nowrap">
        <input ref={box} id={id} className="grow" readOnly value={address} />
        <Button onClick={copy}>{isCopied ? gettext("Copied") : gettext("Copy")}</Button>
      </div>
      <p className="hint">{gettext("Copy it now: it is not shown again. Anyone who has it can set off this card.")}</p>
      <pre>{`curl -H 'Content-Type: application/json' -d '${json.replaceAll("'", "'\\''")}' ${address}`}</pre>
    </div>
  );
}
