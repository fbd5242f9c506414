import { api } from "../shared/api";
import type * as Api from "../shared/apiTypes";
import { Button, Dialog, ErrorNotice } from "../shared/controls";
import { fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { usePage } from "./page";

export function RemovalWindow({ value, onClose }: { value: Api.ValueShape; onClose: () => void }) {
  const path = `${usePage().base}${value.id}/`;
  const { run, error, pending } = useAction();
  const graphs = value.used_by.map(({ name }) => name).join(", ");
  const clearAll = value.owner === "message" ? gettext("Clear for every message") : gettext("Clear for every member");
  const remove = (what: string) => run(() => api("DELETE", what).then(onClose));
  return (
    <Dialog title={fill(gettext("Clear or delete %(name)s"), value)} onClose={onClose}>
      <p>
        {gettext("Clearing forgets all that is stored in it. Deleting also removes its name. Neither can be undone.")}
      </p>
      {graphs && (
        <p className="notice">{fill(gettext("It cannot be deleted while it is used in: %(graphs)s."), { graphs })}</p>
      )}
      <ErrorNotice error={error} />
      <div className="row">
        <Button className="danger" disabled={pending || !value.count} onClick={() => remove(`${path}entries/`)}>
          {value.entry ? pgettext("a stored value", "Clear") : clearAll}
        </Button>
        <Button className="danger" disabled={pending || Boolean(graphs)} onClick={() => remove(path)}>
          {gettext("Delete")}
        </Button>
        <Button onClick={onClose}>{gettext("Cancel")}</Button>
      </div>
    </Dialog>
  );
}
