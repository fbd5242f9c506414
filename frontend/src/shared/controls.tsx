import { type ComponentProps, type ReactNode, useEffect, useId, useRef } from "react";
import { SIGN_IN, sessionEnded } from "./request";

/** The build puts each Lucide icon that the source names into this file, beside the scripts. */
const ICONS = new URL(/* @vite-ignore */ "icons.svg", import.meta.url).pathname;

export function Icon({ icon, className = "" }: { icon: string; className?: string }) {
  return (
    <svg className={`icon ${className}`} aria-hidden="true">
      <use href={`${ICONS}#${icon}`} />
    </svg>
  );
}

export function Button({ className = "", ...rest }: ComponentProps<"button">) {
  return <button type="button" className={`button ${className}`} {...rest} />;
}

export function IconButton({ icon, label, ...rest }: { icon: string; label: string } & ComponentProps<"button">) {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...rest}>
      <Icon icon={icon} />
    </button>
  );
}

export function ErrorNotice({ error }: { error?: string }) {
  return error ? (
    <p className="notice error" role="alert">
      {error}{" "}
      {error === sessionEnded() && (
        <a href={SIGN_IN} target="_blank" rel="noreferrer">
          {gettext("Sign in")}
        </a>
      )}
    </p>
  ) : null;
}

type DialogProps = { title: string; onClose: () => void; wide?: boolean; footer?: ReactNode; children: ReactNode };

export function Dialog({ title, onClose, wide, footer, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => opener?.focus();
  }, []);
  return (
    <dialog ref={dialog} className={`dialog nokey ${wide ? "wide" : ""}`} aria-labelledby={titleId} onClose={onClose}>
      <header className="row nowrap">
        <h2 id={titleId} className="grow">
          {title}
        </h2>
        <IconButton icon="x" label={gettext("Close")} onClick={onClose} />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <div className="dialog-body stack" tabIndex={0}>
        {children}
      </div>
      {footer && <footer className="stack tight">{footer}</footer>}
    </dialog>
  );
}
