import { IconButton } from "../shared/controls";

type Props = { text: string; disabled: boolean; onText: (text: string) => void; onSend: () => void };

export function Composer({ text, disabled, onText, onSend }: Props) {
  const canSend = !disabled && text.trim() !== "";
  return (
    <div className="row nowrap tight">
      <textarea
        id="composer"
        rows={2}
        aria-label={gettext("Message to the assistant")}
        placeholder={gettext("Ask for a change, or about this graph")}
        value={text}
        disabled={disabled}
        onChange={(event) => onText(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          if (canSend) onSend();
        }}
      />
      <IconButton icon="send-horizontal" label={gettext("Send")} disabled={!canSend} onClick={onSend} />
    </div>
  );
}
