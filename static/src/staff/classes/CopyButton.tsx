import { Check, Copy } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { text } from "../../text/staff";
import { Button } from "../../ui";

export function CopyButton({ label, value }: { label: string; value: string }) {
  const [outcome, setOutcome] = useState<"copied" | "copyFailed">();
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(undefined), 2500);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(value);
      setOutcome("copied");
    } catch {
      setOutcome("copyFailed");
    }
  }

  return (
    <Button icon={outcome === "copied" ? Check : Copy} aria-live="polite" onClick={() => void copy()}>
      {outcome ? text.invite[outcome] : label}
    </Button>
  );
}
