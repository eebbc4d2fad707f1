import { KeyRound } from "lucide-preact";
import { useResource } from "../net/useResource";
import "../styles/sign-on.css";
import { text } from "../text/signOn";

/** For a student with `joinCode`, and else for staff. Nothing, in a school with no provider. */
export function SignOnButtons({ joinCode }: { joinCode?: string }) {
  const all = useResource("/sign-on").data ?? [];
  const options = all.filter((option) => (joinCode ? option.for_students : option.for_staff));
  if (options.length === 0) return null;
  const purpose: Record<string, string> = joinCode ? { class: joinCode } : { next: location.pathname };
  return (
    <div class="stack">
      {options.map(({ id, name }) => (
        <a
          key={id}
          class="button large"
          href={`/sign-on/start?${new URLSearchParams({ provider: id, ...purpose }).toString()}`}
          target={window.top === window ? "_top" : "_blank"}
        >
          <KeyRound />
          {text.button(name)}
        </a>
      ))}
      <p class="or small muted">{text.or}</p>
    </div>
  );
}
