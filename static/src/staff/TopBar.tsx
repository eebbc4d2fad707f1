import { CircleUserRound } from "lucide-preact";
import { useLocation } from "preact-iso/router";
import { text } from "../text/staff";
import { Badge } from "../ui/Badge";
import { Logo } from "../ui/Logo";
import { useSession } from "./session";

export function TopBar() {
  const { account, demo } = useSession();
  const { path } = useLocation();
  const others = ["/school", "/teachers", "/account"];
  const link = (href: string) => ({ href, "aria-current": href === (others.includes(path) ? path : "/") });
  return (
    <header class="top-bar">
      <Logo />
      {demo && <Badge tone="amber">{text.nav.demo}</Badge>}
      <nav aria-label={text.nav.label}>
        <a {...link("/")}>{text.nav.classes}</a>
        {account.role === "admin" && (
          <>
            <a {...link("/school")}>{text.nav.school}</a>
            <a {...link("/teachers")}>{text.nav.teachers}</a>
          </>
        )}
        <a {...link("/account")} class="account-link">
          <CircleUserRound />
          <span class="truncate">{account.name}</span>
        </a>
      </nav>
    </header>
  );
}
