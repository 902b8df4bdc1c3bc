import { Check, Copy } from "lucide-react";
import { useEffect, useEffectEvent, useId, useRef, useState, type ReactNode } from "react";
import { createPortal } from "react-dom";
import { useCommand, type Send } from "../api/hooks";
import { useMay, type Right } from "../auth/rights";
import { ErrorNote } from "./states";

export function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return createPortal(
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      {children}
    </dialog>,
    document.body,
  );
}

// Closing the element, and not just unmounting it, hands focus back to what opened it.
const closeParentDialog = (element: Element) => element.closest("dialog")?.close();

interface FormProps {
  /** The words on the button that sends the form. */
  confirm: string;
  danger?: boolean;
  onSubmit: (send: Send, form: FormData) => Promise<unknown>;
  children: ReactNode;
}

function DialogForm({ title, confirm, danger, onSubmit, children }: FormProps & { title: string }) {
  const { run, busy, error, clearError } = useCommand(title);
  const element = useRef<HTMLFormElement>(null);
  // Someone who closes a dialog that shows an error has seen it.
  const onClosing = useEffectEvent(() => clearError());
  useEffect(() => element.current?.closest("dialog")?.addEventListener("close", () => onClosing(), true), []);
  return (
    <form
      ref={element}
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        void run((send) => onSubmit(send, new FormData(form))).then((done) => done && closeParentDialog(form));
      }}
    >
      {children}
      <ErrorNote error={error} />
      <div className="actions">
        <button type="button" onClick={(event) => closeParentDialog(event.currentTarget)}>
          Close
        </button>
        <button className={danger ? "danger" : "primary"} disabled={busy}>
          {confirm}
        </button>
      </div>
    </form>
  );
}

interface ButtonProps extends FormProps {
  label: ReactNode;
  /** The dialog's heading, and the button's name when its label is an icon. */
  title: string;
  className?: string;
  /** Leaves the button out unless the viewer's token has this right. */
  needs?: Right;
  /** Lets the caller remember the form's starting values, because the page may change while it is open. */
  onOpen?: () => void;
}

/** A button that opens a form in a dialog. The dialog stays, with what was typed, until the command succeeds. */
export function DialogButton({ label, title, className, needs, onOpen, ...form }: ButtonProps) {
  const [open, setOpen] = useState(false);
  const name = typeof label === "string" ? undefined : title;
  if (!useMay(needs)) return null;
  return (
    <>
      <button
        type="button"
        className={className}
        aria-label={name}
        title={name}
        onClick={() => {
          onOpen?.();
          setOpen(true);
        }}
      >
        {label}
      </button>
      {open && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          <DialogForm title={title} {...form} />
        </Dialog>
      )}
    </>
  );
}

export function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState(false);
  // Browsers offer the clipboard only over HTTPS and on localhost.
  if (!isSecureContext) return null;
  return (
    <button type="button" onClick={() => void navigator.clipboard.writeText(text).then(() => setCopied(true))}>
      {copied ? <Check /> : <Copy />}
      {copied ? "Copied" : "Copy"}
    </button>
  );
}

interface SecretProps {
  title: string;
  secret: string;
  onClose: () => void;
  children?: ReactNode;
}

export function SecretDialog({ title, secret, onClose, children }: SecretProps) {
  return (
    <Dialog title={title} onClose={onClose}>
      <div className="stack">
        <p>Copy it now. It is shown only once.</p>
        <code className="secret">{secret}</code>
        {children}
        <div className="actions">
          <CopyButton text={secret} />
          <button className="primary" onClick={(event) => closeParentDialog(event.currentTarget)}>
            Done
          </button>
        </div>
      </div>
    </Dialog>
  );
}
