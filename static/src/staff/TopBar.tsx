import { CircleUserRound } from "lucide-preact";
import { useLocation } from "preact-iso/router";
import { text } from "../text/staff";
import { Badge, Logo } from "../ui";
import { TOP } from "./sections";
import { useSession } from "./session";

export function TopBar() {
  const session = useSession();
  const { account, demo } = session;
  const { path } = useLocation();
  const links = TOP.filter(({ shown }) => shown?.(session) ?? true);
  const current = [...links.map((link) => link.path), "/account"].find((href) => `${path}/`.startsWith(`${href}/`));
  const link = (href: string) => ({ href, "aria-current": href === (current ?? "/") });
  return (
    <header class="top-bar">
      <Logo />
      {demo && <Badge tone="amber">{text.nav.demo}</Badge>}
      <nav aria-label={text.nav.label}>
        {links.map(({ path, label }) => (
          <a key={path} {...link(path)}>
            {label}
          </a>
        ))}
        <a {...link("/account")} class="account-link">
          <CircleUserRound />
          <span class="truncate">{account.name}</span>
        </a>
      </nav>
    </header>
  );
}
