import { Check } from "lucide-preact";
import { Badge } from "../ui";
import { text } from "../text/staff";

export function SavedMark({ saved }: { saved: boolean }) {
  return (
    <span role="status">
      {saved && (
        <Badge tone="good" icon={Check}>
          {text.saved}
        </Badge>
      )}
    </span>
  );
}
