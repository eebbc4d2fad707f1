import { useLocation } from "preact-iso/router";
import { text } from "../../text/staff";
import { ADMIN } from "../sections";

export function AdminNav() {
  const current = useLocation().path;
  return (
    <nav class="admin-nav" aria-label={text.nav.school}>
      {ADMIN.map(({ path, label, icon: Icon }) => (
        <a key={path} href={path} aria-current={path === current && "page"}>
          <Icon />
          {label}
        </a>
      ))}
    </nav>
  );
}
